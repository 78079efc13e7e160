// The caption, with a lesson's question and its buttons.
#include "app/panels/layout/bars.hpp"
#include "app/panels/widgets/widgets.hpp"

namespace cellglass {
namespace {

/// A paragraph, or a row of controls.
struct CaptionPart {
  enum class Kind : std::uint8_t { words, choice, answer_row };
  Kind kind;
  std::string words;
  float size;  ///< in ems
  glm::vec4 colour;
  int number = 0;  ///< of a choice, from 1
};

void add_question_parts(std::vector<CaptionPart>& parts, const Context& context, const QuestionStatus& question,
                        float size) {
  using enum CaptionPart::Kind;
  const Palette& colours = context.colours;
  const bool is_settled = question.verdict && question.verdict->is_settled;
  parts.push_back({words, (question.predicts ? "Predict: " : "") + question.ask, size,
                   is_settled ? colours.muted : colours.accent});
  for (int k = 0; !is_settled && k < std::ssize(question.choices); ++k)
    parts.push_back({choice, question.choices[k], size, colours.ink, k + 1});
  if (!is_settled && context.interactive) parts.push_back({answer_row, "", 1, colours.ink});
  if (question.verdict)
    parts.push_back({words, question.verdict->words, size, is_settled ? colours.accent : colours.reject});
}

/// With `widest`, each figure is a stand-in, so that the band's height does not change as the figures do.
std::vector<CaptionPart> caption_parts(const Context& context, bool widest, float width, const std::string& fallback) {
  using enum CaptionPart::Kind;
  const std::optional<LessonStatus>& lesson = context.viewer.lesson;
  const bool asks = lesson && lesson->question;
  // Over the whole width, the lines would otherwise be too long to follow.
  const float large = (asks ? 1.12F : 1.3F) + (width > em(50) ? 0.15F : 0);
  const auto& [caption, task] =
      !lesson  ? LessonStatus::Words{context.view.caption.empty() ? fallback : context.view.caption}
      : widest ? lesson->widest
               : lesson->words;
  std::vector<CaptionPart> parts;
  if (context.view.hides_caption) return parts;
  if (!caption.empty()) parts.push_back({words, caption, large, context.colours.ink});
  if (!task.empty()) parts.push_back({words, "Try: " + task, large - 0.2F + (asks ? 0.1F : 0), context.colours.accent});
  if (asks) add_question_parts(parts, context, *lesson->question, large - 0.06F);
  return parts;
}

float part_height(const CaptionPart& part, float width) {
  if (part.kind == CaptionPart::Kind::answer_row) return ImGui::GetFrameHeight();
  const ImVec2 padding = part.kind == CaptionPart::Kind::choice ? ImGui::GetStyle().FramePadding * 2 : ImVec2();
  const Type type(part.size);
  return ImGui::CalcTextSize(part.words.c_str(), nullptr, false, std::max(width - padding.x, 1.0F)).y + padding.y;
}

void draw_choice(Context& context, const CaptionPart& part) {
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const ImVec2 padding = ImGui::GetStyle().FramePadding;
  const float width = room().x;
  const std::string name = std::format("choice {}", part.number);
  if (ImGui::Button(("###" + name).c_str(), {width, part_height(part, width)}))
    context.send(command::Answer{std::to_string(part.number)});
  remember_place(context, name);
  tooltip("Give this answer.");
  const Type type(part.size);
  ImGui::GetWindowDrawList()->AddText(nullptr, 0, corner + padding, packed(part.colour),
                                      shaped(part.words, width - 2 * padding.x).c_str(), nullptr,
                                      width - 2 * padding.x);
}

void draw_answer_row(Context& context, Question::Kind kind) {
  if (kind != Question::Kind::choice) {
    std::string& typed = context.view.teach.answer;
    const bool is_cell = kind == Question::Kind::cell;
    ImGui::SetNextItemWidth(std::min(em(8), room().x / 3));
    const bool entered = text_field(
        "##answer", typed, is_cell ? "click a cell" : "a number",
        is_cell ? "Click a cell in the scene or a panel, or type its number." : "Type a number, and press Enter.");
    remember_place(context, "answer");
    ImGui::SameLine();
    if (button("Check", "Have this answer marked.", true) || entered) context.send(command::Answer{typed});
    remember_place(context, "Check");
    ImGui::SameLine();
  }
  if (button("Show me", "Give up, and see the answer.")) context.send(command::ShowAnswer{});
  remember_place(context, "Show me");
}

void draw_lesson_buttons(Context& context, const LessonStatus& lesson) {
  if (button("Back", "The step before (Page Up).")) context.send(command::TurnLessonPage{-1});
  ImGui::SameLine();
  if (button("Next", "The next step (Page Down).", lesson.index + 1 < lesson.steps))
    context.send(command::TurnLessonPage{1});
  remember_place(context, "Next");
  ImGui::SameLine();
  if (button("Leave", "Leave the lesson, and keep its scene.")) context.send(command::LeaveLesson());
  remember_place(context, "Leave");
  ImGui::SameLine();
  ImGui::AlignTextToFramePadding();
  muted(shortened(std::format("{} of {}   {}", lesson.index + 1, lesson.steps, lesson.title), room().x));
}

}  // namespace

float caption_height(const Context& context, float width, const std::string& fallback) {
  const std::vector<CaptionPart> parts = caption_parts(context, true, width, fallback);
  const bool has_buttons = context.viewer.lesson && context.interactive;
  if (parts.empty() && !has_buttons) return 0;
  const ImGuiStyle& style = ImGui::GetStyle();
  float height =
      2 * style.WindowPadding.y + (has_buttons ? ImGui::GetFrameHeightWithSpacing() : 0) + 1 - style.ItemSpacing.y;
  for (const CaptionPart& part : parts)
    height += part_height(part, width - 2 * style.WindowPadding.x) + style.ItemSpacing.y;
  return std::ceil(height);
}

void draw_caption(Context& context, const std::string& fallback) {
  for (const CaptionPart& part : caption_parts(context, false, ImGui::GetWindowWidth(), fallback)) {
    if (part.kind == CaptionPart::Kind::choice) {
      draw_choice(context, part);
    } else if (part.kind == CaptionPart::Kind::answer_row) {
      draw_answer_row(context, context.viewer.lesson->question->kind);
    } else {
      const Type type(part.size);
      coloured_paragraph(part.words, part.colour);
    }
  }
  if (!context.viewer.lesson || !context.interactive) return;
  // At the foot, so that they stay under the mouse from step to step.
  ImGui::SetCursorPosY(ImGui::GetCursorPosY() + std::max(room().y - ImGui::GetFrameHeight(), 0.0F));
  draw_lesson_buttons(context, *context.viewer.lesson);
}

}  // namespace cellglass
