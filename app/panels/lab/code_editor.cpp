// The Editor panel: a student's CUDA, highlighted, with each finding and cost beside its line.
//
// ImGui's text field does the editing, with its own text made invisible, and the coloured text is drawn over it.
#include <imgui_internal.h>
#include <imgui_stdlib.h>

#include "app/panels/charts/chart.hpp"
#include "app/panels/lab/lab_panels.hpp"
#include "app/panels/layout/bars.hpp"
#include "app/panels/links/pointing.hpp"
#include "app/panels/widgets/code.hpp"

namespace cellglass {
namespace {

float code_width(std::string_view code) {
  return ImGui::GetFont()
      ->CalcTextSizeA(ImGui::GetFontSize(), FLT_MAX, 0, std::to_address(code.begin()), std::to_address(code.end()))
      .x;
}

/// A new line starts as far in as the one before it, and further after an opening brace.
int indent_new_line(ImGuiInputTextCallbackData* field) {
  const std::string_view before(field->Buf, field->CursorPos);
  const bool has_entered = ImGui::IsKeyPressed(ImGuiKey_Enter) || ImGui::IsKeyPressed(ImGuiKey_KeypadEnter);
  if (!has_entered || !before.ends_with('\n')) return 0;
  std::string_view line = before.substr(0, before.size() - 1);
  line.remove_prefix(line.rfind('\n') + 1);
  const std::string indent =
      std::string(line.substr(0, line.find_first_not_of(" \t"))) + (line.ends_with('{') ? "  " : "");
  field->InsertChars(field->CursorPos, indent.c_str());
  return 0;
}

void take_editor_keys(Context& context) {
  // ImGui's Escape would throw away all that was typed since the click.
  if (ImGui::IsKeyPressed(ImGuiKey_Escape)) ImGui::ClearActiveID();
  const ImGuiIO& io = ImGui::GetIO();
  if (!io.KeyCtrl) return;
  if (ImGui::IsKeyPressed(ImGuiKey_Z)) context.send(command::UndoKernelEdit{io.KeyShift});
  if (ImGui::IsKeyPressed(ImGuiKey_Y)) context.send(command::UndoKernelEdit{true});
  if (ImGui::IsKeyPressed(ImGuiKey_S, false)) context.send(command::SaveKernel{});
}

/// The field is as large as its text, so that it is the region round it that scrolls.
void edit_invisibly(Context& context, const std::string& text, ImVec2 size) {
  const ImGuiID id = ImGui::GetID("##code");
  ImGuiInputTextState* state = ImGui::GetInputTextState(id);
  if (state != nullptr && ImGui::GetActiveID() == id) {
    if (std::string_view(state->TextA.Data, state->TextLen) != text) state->ReloadUserBufAndKeepSelection();
    take_editor_keys(context);
  }
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  std::string edited = text;
  ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {0, 0});
  for (const ImGuiCol part : {ImGuiCol_Text, ImGuiCol_FrameBg}) ImGui::PushStyleColor(part, ImU32{});
  constexpr ImGuiInputTextFlags flags =
      ImGuiInputTextFlags_AllowTabInput | ImGuiInputTextFlags_NoUndoRedo | ImGuiInputTextFlags_CallbackEdit;
  const bool was_active = ImGui::GetActiveID() == id;
  const int cursor_before = was_active && state != nullptr ? state->GetCursorPos() : -1;
  if (ImGui::InputTextMultiline("##code", &edited, size, flags, indent_new_line) && ImGui::GetActiveID() == id)
    context.send(command::EditKernel{edited});
  ImGui::PopStyleColor(2);
  ImGui::PopStyleVar();
  remember_place(context, "code field");

  if (state == nullptr || !was_active || (state->GetCursorPos() == cursor_before && edited == text)) return;
  const std::string_view before = std::string_view(edited).substr(0, state->GetCursorPos());
  const ImVec2 cursor = corner + ImVec2(code_width(before.substr(before.rfind('\n') + 1)),
                                        ImGui::GetFontSize() * static_cast<float>(std::ranges::count(before, '\n')));
  ImGui::ScrollToRect(ImGui::GetCurrentWindow(),
                      {cursor - ImVec2(em(4), 0), cursor + ImVec2(em(), ImGui::GetFontSize())});
}

/// What is said beside a line: its findings if it has any, and otherwise its costs.
struct Remark {
  std::string brief, whole;
  bool is_finding = false;
};

std::map<int, Remark> remarks_on(const lab::Marking& marking) {
  std::map<int, Remark> remarks;
  for (const auto& [line, costs] : marking.line_costs) {
    if (const std::vector<std::string> facts = cost_facts(costs); !facts.empty())
      remarks[line] = {facts[0], std::format("On {}: {}.", marking.costs_case, joined(facts))};
  }
  for (const lab::Finding& finding : marking.findings) {
    for (const int line : {finding.other_line, finding.line}) {
      if (line == 0 || remarks[line].is_finding) continue;
      remarks[line] = {std::format("{}: {}", lab::name_of(finding.kind), finding.message), finding.message, true};
    }
  }
  return remarks;
}

void draw_remark(const Context& context, const Remark& remark, chart::Area row, float code_end) {
  const glm::vec4 colour = remark.is_finding ? context.colours.reject : context.colours.muted;
  if (remark.is_finding) chart::fill(row, colour, 0.13F);
  const Type small(0.8F);
  const float width = row.high.x - code_end - em(1.3F);
  const std::string words = width > em(3) ? chart::fitted(remark.brief, width) : "";
  const float left = row.high.x - em(0.3F) - chart::width_of(words);
  chart::label({left, row.middle_y()}, {0, 0.5F}, words, colour);
  const bool is_over = ImGui::IsMouseHoveringRect(remark.is_finding ? row.low : ImVec2(left, row.low.y), row.high);
  if (is_over && ImGui::IsWindowHovered(ImGuiHoveredFlags_ChildWindows)) hint(remark.whole);
}

void draw_coloured_code(Context& context, const BenchStatus& bench, ImVec2 origin, float gutter) {
  const std::map<int, Remark> remarks = bench.is_marked() ? remarks_on(bench.result->marking) : std::map<int, Remark>();
  const ImRect visible = ImGui::GetCurrentWindow()->InnerRect;
  const float height = ImGui::GetFontSize();
  LexerState state;
  int number = 0;
  for (const std::string_view line : lines_of_code(bench.text)) {
    const std::vector<CodeToken> tokens = lex_line(line, state);
    const float top = origin.y + height * static_cast<float>(number++);
    if (top + height < visible.Min.y || top > visible.Max.y) continue;
    const auto remark = remarks.find(number);
    if (remark != remarks.end())
      draw_remark(context, remark->second, {{visible.Min.x, top}, {visible.Max.x, top + height}},
                  origin.x + gutter + code_width(line));
    const bool is_wrong = remark != remarks.end() && remark->second.is_finding;
    chart::label({origin.x + gutter - code_cell().x, top}, {1, 0}, std::to_string(number),
                 is_wrong ? context.colours.reject : context.colours.muted);
    for (const CodeToken& token : tokens) {
      ImGui::GetWindowDrawList()->AddText({origin.x + gutter + code_width(line.substr(0, token.begin)), top},
                                          packed(code_colour(token.kind, context.colours)), line.data() + token.begin,
                                          line.data() + token.end);
    }
  }
}

void draw_exercise_list(Context& context) {
  note("Choose an exercise. Your answer is kept as NAME.cu in the working folder, where any editor can change it.");
  for (const CatalogueEntry& exercise : catalogue().exercises) {
    const bool has_passed = context.viewer.progress.exercises.contains(exercise.name);
    if (&exercise != catalogue().exercises.data()) flow(chart::button_width(exercise.title));
    if (button(exercise.title.c_str(), has_passed ? "You have passed this one." : exercise.name + ".cu", has_passed))
      context.send(command::OpenExercise{exercise.name});
    remember_place(context, "exercise " + exercise.name);
  }
}

/// Once for each file, so that the code is in view and not the statement above it.
int line_to_start_at(const BenchStatus& bench) {
  const auto hash = static_cast<int>(ImGui::GetID(bench.path.c_str()));
  if (std::exchange(*ImGui::GetStateStorage()->GetIntRef(ImGui::GetID("file")), hash) == hash) return 0;
  const std::vector<std::string_view> lines = lines_of_code(bench.text);
  const auto code = std::ranges::find_if(lines, [](auto line) { return !line.empty() && !line.starts_with("//"); });
  return static_cast<int>(code - lines.begin()) + 1;
}

void draw_editor(Context& context) {
  if (!context.viewer.bench) return draw_exercise_list(context);
  const BenchStatus& bench = *context.viewer.bench;
  if (!bench.save_failure.empty()) coloured_paragraph("Not saved. " + bench.save_failure, context.colours.reject);
  const CodeType type(1);
  const float gutter = std::round(code_cell().x * 4);
  ImVec2 extent(0, ImGui::GetFontSize() * static_cast<float>(std::ranges::count(bench.text, '\n') + 2));
  for (const std::string_view line : lines_of_code(bench.text)) extent.x = std::max(extent.x, code_width(line) + em(2));
  const ImVec2 spare = room() - ImVec2(gutter, 0) - ImVec2(1, 1) * (ImGui::GetStyle().ScrollbarSize + 1);
  extent = ImMax(extent, spare);

  const int first_line = std::max(line_to_start_at(bench), std::exchange(context.view.teach.line_to_show, 0) - 2);
  if (first_line > 0) ImGui::SetNextWindowScroll({0, ImGui::GetFontSize() * static_cast<float>(first_line - 1)});
  ImGui::SetNextWindowContentSize(extent + ImVec2(gutter, spare.y - 3 * ImGui::GetFontSize()));
  const Region region("text", room(), ImGuiWindowFlags_HorizontalScrollbar);
  const ImVec2 origin = ImGui::GetCursorScreenPos();
  draw_coloured_code(context, bench, origin, gutter);
  ImGui::SetCursorScreenPos(origin + ImVec2(gutter, 0));
  edit_invisibly(context, bench.text, extent + ImVec2(0, spare.y - 3 * ImGui::GetFontSize()));
}

void draw_editor_title(Context& context) {
  if (!context.viewer.bench) return;
  const BenchStatus& bench = *context.viewer.bench;
  const auto offer = [&](const char* label, bool enabled, const std::string& help) {
    if (!context.interactive || room().x < chart::button_width(label)) return false;
    ImGui::BeginDisabled(!enabled);
    const bool pressed = button(label, help);
    ImGui::EndDisabled();
    remember_place(context, label);
    ImGui::SameLine();
    return pressed;
  };
  if (offer("Exercises", true, "Turn to another exercise. This one's file is kept.")) ImGui::OpenPopup("exercises");
  if (offer("Undo", bench.can_undo, "The last edit, made here or in another editor (Ctrl+Z)."))
    context.send(command::UndoKernelEdit{});
  if (offer("Redo", bench.can_redo, "The last edit that was undone (Ctrl+Y)."))
    context.send(command::UndoKernelEdit{true});
  if (!bench.is_on_disk &&
      offer("Make the file", true, "Write " + bench.path.string() + ", for another editor to open."))
    context.send(command::SaveKernel{});
  muted(shortened(bench.path.filename().string(), room().x));
  tooltip(bench.path.string() + ". It is saved as you type, and read again whenever another editor saves it.");
  if (!ImGui::BeginPopup("exercises")) return;
  for (const CatalogueEntry& exercise : catalogue().exercises) {
    const std::string label =
        exercise.title + (context.viewer.progress.exercises.contains(exercise.name) ? " (passed)" : "");
    if (ImGui::Selectable(label.c_str(), exercise.name == bench.exercise->name))
      context.send(command::OpenExercise{exercise.name});
  }
  ImGui::EndPopup();
}

}  // namespace

Panel editor_panel() {
  return {.name = "editor",
          .title = "Editor",
          .help = "Your kernel, with its findings and costs beside their lines.",
          .draw = draw_editor,
          .draw_title = draw_editor_title};
}

}  // namespace cellglass
