#include "app/panels/teach/step_form.hpp"

#include <imgui_stdlib.h>

#include "app/panels/panels.hpp"
#include "app/panels/widgets/widgets.hpp"

namespace cellglass {
namespace {

/// Each works as it stands, and shows how one of its kind is written.
std::vector<std::pair<const char*, Question>> ready_made_questions() {
  using enum Question::Kind;
  return {{"A number: the hit rate",
           {number,
            "What percentage of the distance tests find a neighbour?",
            "hit_rate",
            0.1,
            false,
            {{"100 - hit_rate", "That is the share that fail."}},
            "Divide the hits by the tests.",
            "It is {hits} hits in {tests} tests."}},
          {"A number: the selected particle's neighbours",
           {number,
            "How many neighbours has the selected particle?",
            "selected_neighbours",
            0,
            false,
            {{"selected_candidates", "That is all that it tested."}},
            "Count the blue particles.",
            "It tested {selected_candidates} to find them."}},
          {"A click: the selected particle's cell",
           {cell,
            "Click the cell that holds the selected particle.",
            "selected_cell",
            0,
            false,
            {},
            "Look where its centre lies.",
            ""}},
          {"A choice: hits or misses",
           {choice,
            "Do most distance tests find a neighbour?",
            "hit_rate > 50 ? 1 : 2",
            0,
            false,
            {{"Yes", "Only {hit_rate} do."}, {"No", "{hit_rate} of them do."}},
            "",
            "The hit rate is {hit_rate}."}}};
}

/// A button that opens a list. The place of the entry that was chosen, if one was.
std::optional<std::size_t> menu_button(Context& context, const char* label, const char* help,
                                       const std::vector<std::string>& entries) {
  if (button(label, help)) ImGui::OpenPopup(label);
  remember_place(context, label);
  std::optional<std::size_t> chosen;
  ImGui::SetNextWindowSizeConstraints({0, 0}, {FLT_MAX, em(24)});
  if (!ImGui::BeginPopup(label)) return chosen;
  for (std::size_t k = 0; k < entries.size(); ++k) {
    if (ImGui::Selectable(entries[k].c_str())) chosen = k;
    remember_place(context, entries[k]);
  }
  ImGui::EndPopup();
  return chosen;
}

bool draw_options(Context& context, Question& question) {
  const bool is_choice = question.kind == Question::Kind::choice;
  bool is_typed = false;
  for (std::size_t k = 0; k < question.options.size(); ++k) {
    ImGui::PushID(static_cast<int>(k));
    is_typed |= paragraph_field(
        context, std::format("{} {}", is_choice ? "choice" : "usual mistake", k + 1).c_str(), question.options[k].text,
        is_choice ? "What the student may choose." : "A formula for a wrong answer that students give.");
    is_typed |=
        paragraph_field(context, "why it is wrong", question.options[k].reason, "Shown to a student who gives it.");
    if (button("Remove it", "Take this one out of the question."))
      question.options.erase(question.options.begin() + static_cast<std::ptrdiff_t>(k));
    ImGui::PopID();
  }
  if (button(is_choice ? "Add a choice" : "Add a mistake", "With its own reason.")) question.options.emplace_back();
  return is_typed;
}

bool draw_question_form(Context& context, Question& question, bool is_first) {
  int kind = static_cast<int>(question.kind);
  ImGui::SetNextItemWidth(em(6));
  if (choose("##kind", kind, {"a number", "a choice", "a cell"},
             "What the student gives: a typed number, one of your choices, or a click on a cell."))
    question.kind = static_cast<Question::Kind>(kind);
  ImGui::SameLine();
  ImGui::BeginDisabled(is_first && !question.predicts);
  checkbox("prediction", question.predicts,
           "Ask while the step before is still on show, and show this one after the answer.");
  remember_place(context, "prediction");
  ImGui::EndDisabled();
  bool is_typed = paragraph_field(context, "question", question.ask, "It may quote live figures in braces.");
  is_typed |=
      paragraph_field(context, "answer", question.answer,
                      "A formula of the live values, such as ceil(particles / 256). For a choice, its number from 1.");
  if (question.kind == Question::Kind::number) {
    double percent = 100 * question.within;
    ImGui::SetNextItemWidth(room().x);
    const bool is_dragged =
        slider("##within", percent, {{0, 50}, "right within %.0f%%"}, "How close an answer must be.");
    if (is_dragged) question.within = percent / 100;
    is_typed |= is_dragged;
  }
  is_typed |= paragraph_field(context, "explanation", question.explanation,
                              "Shown with the right answer, which {answer} quotes.");
  is_typed |=
      paragraph_field(context, "hint", question.hint, "Shown for any wrong answer that has no reason of its own.");
  return draw_options(context, question) || is_typed;
}

}  // namespace

bool paragraph_field(Context& context, const char* name, std::string& value, const char* help) {
  note(name);
  const ImGuiStyle& style = ImGui::GetStyle();
  const float inner = room().x - 2 * style.FramePadding.x - style.ScrollbarSize;
  const float height =
      ImGui::CalcTextSize((value + "m").c_str(), nullptr, false, inner).y + 2 * style.FramePadding.y + 1;
  const bool is_typed = ImGui::InputTextMultiline(std::format("##{}", name).c_str(), &value, {room().x, height},
                                                  ImGuiInputTextFlags_WordWrap);
  remember_place(context, std::string("field ") + name);
  tooltip(help);
  return is_typed;
}

bool draw_step_form(Context& context, StepText& step, bool is_first) {
  bool is_typed =
      paragraph_field(context, "caption", step.caption, "Shown beside the scene. A name in braces is a live figure.");
  std::vector<std::string> figures = catalogue().figures;
  std::erase(figures, "time:KERNEL");
  if (const auto figure = menu_button(context, "Quote a figure", "Add a live figure to the caption.", figures))
    step.caption +=
        std::format("{}{{{}}}", step.caption.empty() || step.caption.ends_with(' ') ? "" : " ", figures[*figure]);
  is_typed |= paragraph_field(context, "something to try", step.task, "Shown under the caption.");

  const float half = (room().x - ImGui::GetStyle().ItemSpacing.x) / 2;
  ImGui::SetNextItemWidth(half);
  is_typed |= slider("##hold", step.hold, {{1, 60}, "hold %.0f s"}, "How long the step lasts in a recording.");
  ImGui::SameLine();
  std::vector<std::string> exercises{"no exercise"};
  for (const CatalogueEntry& exercise : catalogue().exercises) exercises.push_back(exercise.name);
  auto exercise =
      static_cast<int>((std::ranges::find(exercises, step.exercise) - exercises.begin()) % std::ssize(exercises));
  ImGui::SetNextItemWidth(half);
  if (choose("##exercise", exercise, exercises, "An exercise for this step to open, in the Lab workspace.")) {
    step.exercise = exercise > 0 ? exercises[exercise] : "";
    if (exercise > 0) static_cast<StepLayout&>(step) = {.workspace = "lab", .panel = "marks"};
  }
  remember_place(context, "step's exercise");

  if (step.question) {
    ImGui::Separator();
    is_typed |= draw_question_form(context, *step.question, is_first);
    flow(em(10));
    if (button("Remove the question", "Undo brings it back.")) step.question.reset();
    return is_typed;
  }
  const auto questions = ready_made_questions();
  std::vector<std::string> titles(questions.size());
  std::ranges::transform(questions, titles.begin(), [](const auto& one) { return one.first; });
  if (const auto chosen =
          menu_button(context, "Add a question", "Start from one of these, and change what you like.", titles))
    step.question = questions[*chosen].second;
  return is_typed;
}

}  // namespace cellglass
