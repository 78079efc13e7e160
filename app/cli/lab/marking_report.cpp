#include "app/cli/lab/marking_report.hpp"

#include <format>
#include <iostream>

#include "app/text/wording.hpp"

namespace cellglass {
namespace {

Json failed_case_json(const lab::FailedCase& failed) {
  Json result{{"name", failed.name}, {"inputs", Json::object()}, {"wrong", nullptr}};
  for (const lab::CaseInput& input : failed.inputs) result["inputs"][input.name] = input.values;
  if (const auto& wrong = failed.wrong) {
    result["wrong"] = {{"element", wrong->element},
                       {"expected", wrong->expected},
                       {"actual", wrong->actual},
                       {"message", wrong->message}};
  }
  return result;
}

void print_failed_case(const lab::FailedCase& failed) {
  std::cout << "The smallest input that fails is '" << printable(failed.name) << "':\n";
  for (const lab::CaseInput& input : failed.inputs) print_item("    " + input.name + " = ", input.values);
  std::cout << '\n';
}

void print_goals(std::span<const lab::GoalResult> goals) {
  if (goals.empty()) return;
  std::cout << "Goals:\n";
  for (const lab::GoalResult& goal : goals) {
    print_item(goal.reached ? "  [x] " : "  [ ] ",
               std::format("{} (yours: {:.4g}; goal: at {} {:.4g})", goal.text, goal.measured,
                           goal.is_upper_bound ? "most" : "least", goal.bound));
  }
  std::cout << '\n';
}

void print_native_time(const lab::NativeTime& time) {
  std::cout << printable(
      std::format("On the {}, '{}' takes {}", time.device, time.case_name, as_time(time.microseconds)));
  if (time.reference_microseconds) std::cout << ", and the reference " << as_time(*time.reference_microseconds);
  std::cout << ".\n";
}

}  // namespace

Json marking_json(const lab::Marking& marking) {
  Json result{{"passed", marking.passed},
              {"findings", findings_json(marking.findings)},
              {"failed_case", marking.failed_case ? failed_case_json(*marking.failed_case) : Json()},
              {"cases_passed", marking.cases_passed},
              {"cases", marking.cases},
              {"goals", Json::array()},
              {"costs_case", marking.costs_case},
              {"costs", costs_json(marking.costs)},
              {"line_costs", line_costs_json(marking.line_costs)},
              {"output", marking.output},
              {"warnings", marking.warnings},
              {"gpu", nullptr}};
  for (const lab::GoalResult& goal : marking.goals) {
    result["goals"].push_back({{"text", goal.text},
                               {"measured", goal.measured},
                               {goal.is_upper_bound ? "at_most" : "at_least", goal.bound},
                               {"reached", goal.reached}});
  }
  if (const auto& time = marking.native) {
    result["gpu"] = {
        {"device", time->device},
        {"case", time->case_name},
        {"microseconds", time->microseconds},
        {"reference_microseconds", time->reference_microseconds ? Json(*time->reference_microseconds) : Json()}};
  }
  return result;
}

void print_marking(const Listing& listing, const lab::Marking& marking) {
  print_quoted("The compiler warns", marking.warnings);
  print_quoted("The kernel printed", marking.output);
  if (marking.passed) {
    std::cout << "Costs of the input '" << printable(marking.costs_case) << "':\n";
    listing.print_costs(marking.costs, marking.line_costs);
    print_goals(marking.goals);
    if (marking.native) print_native_time(*marking.native);
    std::cout << std::format("Passed: right on {} of {} inputs, with no findings", marking.cases_passed, marking.cases);
    if (!marking.goals.empty())
      std::cout << std::format(", and {} of {} goals reached", marking.goals_reached(), marking.goals.size());
    std::cout << ".\n";
    return;
  }
  const auto& failed = marking.failed_case;
  if (failed) print_failed_case(*failed);
  listing.print_findings(marking.findings);
  const bool is_wrong = failed && failed->wrong;
  if (is_wrong) print_item("Wrong answer: ", failed->wrong->message);
  std::cout << std::format("{}Not passed: {}{}{}.\n", is_wrong ? "\n" : "",
                           marking.findings.empty() ? "" : count_of_findings(marking.findings.size()),
                           is_wrong && !marking.findings.empty() ? " and " : "", is_wrong ? "a wrong answer" : "");
}

}  // namespace cellglass
