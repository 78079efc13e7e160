// The Statement and Marks panels: what an exercise asks for, and how the student's file did.
#include "app/panels/charts/chart.hpp"
#include "app/panels/lab/lab_panels.hpp"
#include "app/panels/layout/workspaces.hpp"

namespace cellglass {
namespace {

/// A statement is wrapped for a terminal. Its paragraphs and indented lines are kept.
std::string unwrapped(std::string text) {
  for (std::size_t at = 1; at + 1 < text.size(); ++at) {
    if (text[at] == '\n' && text[at - 1] != '\n' && text[at + 1] != '\n' && text[at + 1] != ' ') text[at] = ' ';
  }
  return std::string(trimmed(text));
}

void draw_statement(Context& context) {
  if (!context.viewer.bench) return note("An exercise's statement and hints appear here.");
  const lab::Exercise& exercise = *context.viewer.bench->exercise;
  TeachState& teach = context.view.teach;
  if (std::exchange(teach.hinted_exercise, exercise.name) != exercise.name) teach.hints_shown = 0;
  {
    const Type bold(1, true);
    paragraph(exercise.title);
  }
  paragraph(unwrapped(exercise.statement));
  for (std::size_t k = 0; k < std::min(teach.hints_shown, exercise.hints.size()); ++k)
    coloured_paragraph(std::format("Hint {}. {}", k + 1, exercise.hints[k]), context.colours.accent);
  if (teach.hints_shown >= exercise.hints.size() || !context.interactive) return;
  if (button("Show a hint", "Each gives away a little more.")) ++teach.hints_shown;
  remember_place(context, "Show a hint");
}

void draw_failure(Context& context, const BenchStatus::Result& result) {
  const lab::Marking& marking = result.marking;
  const std::optional<lab::FailedCase>& failed = marking.failed_case;
  {
    const Type bold(1, true);
    coloured_paragraph(
        failed ? std::format("It fails case {} of {}: {}.", marking.cases_passed + 1, marking.cases, failed->name)
               : "It does not compile.",
        context.colours.reject);
  }
  draw_findings(context, marking.findings);
  if (failed && failed->wrong) paragraph(failed->wrong->message);
  if (result.race && context.interactive) {
    if (button("See the race", "Two threads' reads and writes, in the order that they ran.", true))
      show_panel(context.view, "interleaving");
    remember_place(context, "See the race");
  }
  if (!failed) return;
  for (const lab::CaseInput& input : failed->inputs) note(std::format("{} = {}", input.name, input.values));
}

void draw_pass(Context& context, const lab::Marking& marking) {
  {
    const Type bold(1, true);
    coloured_paragraph(std::format("It passes all {} cases, and reaches {} of {}.", marking.cases,
                                   marking.goals_reached(), counted(marking.goals.size(), "goal")),
                       context.colours.accent);
  }
  for (const lab::GoalResult& goal : marking.goals) {
    coloured_paragraph(std::format("{}  {}: {:.3g}, for at {} {:g}.", goal.reached ? "Reached." : "Not yet.", goal.text,
                                   goal.measured, goal.is_upper_bound ? "most" : "least", goal.bound),
                       goal.reached ? context.colours.ink : context.colours.reject);
  }
  note(std::format("Counted by the interpreter, on {}: {}.", marking.costs_case, joined(cost_facts(marking.costs))));
}

void draw_marks(Context& context) {
  if (!context.viewer.bench) return note("Your kernel is marked here, each time it changes.");
  const std::shared_ptr<const BenchStatus::Result>& result = context.viewer.bench->result;
  if (!result) return note("Marking…");
  if (!result->failure.empty()) return coloured_paragraph(result->failure, context.colours.reject);
  const lab::Marking& marking = result->marking;
  marking.passed ? draw_pass(context, marking) : draw_failure(context, *result);
  constexpr std::size_t longest = 2000;
  if (!marking.warnings.empty()) note("The compiler warns: " + marking.warnings.substr(0, longest));
  if (!marking.output.empty()) note("It printed:\n" + marking.output.substr(0, longest));
}

}  // namespace

std::vector<std::string> cost_facts(const lab::Costs& costs) {
  std::vector<std::string> facts;
  const auto each = [](std::uint64_t part, std::uint64_t whole) {
    return static_cast<double>(part) / static_cast<double>(whole);
  };
  const auto add_atomics = [&](const char* kind, std::uint64_t atomics, std::uint64_t collisions) {
    if (atomics > 0) facts.push_back(std::format("{}, {} collide", counted(atomics, kind), with_commas(collisions)));
  };
  add_atomics("global atomic", costs.global_atomics, costs.global_atomic_collisions);
  add_atomics("shared atomic", costs.shared_atomics, costs.shared_atomic_collisions);
  if (const std::uint64_t requests = costs.global_load_requests + costs.global_store_requests; requests > 0)
    facts.push_back(std::format("{:.1f} sectors a request",
                                each(costs.global_load_sectors + costs.global_store_sectors, requests)));
  if (const std::uint64_t requests = costs.shared_load_requests + costs.shared_store_requests; requests > 0)
    facts.push_back(std::format("{:.1f} bank conflicts a request",
                                each(costs.shared_load_conflicts + costs.shared_store_conflicts, requests)));
  if (costs.warp_instructions > 0 && (!facts.empty() || costs.lanes_active() < 28))
    facts.push_back(std::format("{:.1f} lanes active", costs.lanes_active()));
  return facts;
}

void draw_findings(Context& context, std::span<const lab::Finding> findings) {
  for (const lab::Finding& finding : findings) {
    paragraph(std::format("{}{}: {}", finding.line > 0 ? std::format("Line {}, ", finding.line) : "",
                          lab::name_of(finding.kind), finding.message));
    if (ImGui::IsItemClicked()) context.view.teach.line_to_show = std::max(finding.line, 3);
  }
}

Panel statement_panel() {
  return {.name = "statement",
          .title = "Statement",
          .help = "What the exercise asks for, and its hints.",
          .draw = draw_statement};
}

Panel marks_panel() {
  return {.name = "marks",
          .title = "Marks",
          .help = "Whether your kernel is right, and what it costs.",
          .draw = draw_marks,
          .draw_title = [](Context& context) {
            if (context.viewer.bench && !context.viewer.bench->is_marked() && room().x > em(5)) muted("marking…");
          }};
}

}  // namespace cellglass
