#include <algorithm>
#include <map>
#include <span>

#include "engine/lab/interpreter/program.hpp"

namespace cellglass::lab::detail {
namespace {

/// The predicate, and its value, for which `user` takes any notice of `value`. Nothing if it always does.
std::optional<std::pair<Slot, bool>> condition_for(const Operation& user, Slot value) {
  if (user.selects && user.inputs[2] != value) return {{user.inputs[2], user.inputs[0] == value}};
  if (user.decided_by) return {{user.inputs[user.inputs[0] == value ? 1 : 0], !*user.decided_by}};
  return {};
}

bool have_a_slot_in_common(const std::vector<Slot>& some, const std::vector<Slot>& others) {
  return std::ranges::find_first_of(some, others) != some.end();
}

/// Whether `later` does the same if it comes before `earlier`, which does not feed it.
bool may_overtake(const Operation& later, const Operation& earlier) {
  const Slot result = earlier.outputs[0];
  return !have_a_slot_in_common(later.outputs, earlier.inputs) &&
         !have_a_slot_in_common(later.outputs, earlier.outputs) &&
         !(later.wanted_if && later.wanted_if->first == result);
}

/// `run` starts with a load, and has no label in it. The load and the arithmetic that only it feeds are its chain.
void sink_to_its_condition(std::span<Operation> run, const std::map<std::uint32_t, int>& uses) {
  std::vector<std::size_t> chain{0};
  for (std::size_t k = 1; k < run.size(); ++k) {
    const Operation& operation = run[k];
    const Slot value = run[chain.back()].outputs[0];
    const bool computes = operation.kind == Operation::Kind::arithmetic;
    if (value.bank != Slot::frame || !uses.contains(value.index) || uses.at(value.index) != 1 || operation.is_guarded)
      return;
    if (!computes && (operation.kind != Operation::Kind::load || operation.is_strong)) return;
    if (std::ranges::count(operation.inputs, value) == 0) {
      if (!std::ranges::all_of(chain, [&](std::size_t link) { return may_overtake(operation, run[link]); })) return;
    } else if (const auto condition = condition_for(operation, value)) {
      run[0].wanted_if = condition;
      for (; !chain.empty(); chain.pop_back(), --k) {
        const auto passed = run.subspan(chain.back(), k - chain.back());
        std::ranges::rotate(passed, passed.begin() + 1);
      }
      return;
    } else if (computes && operation.outputs.size() == 1) {
      chain.push_back(k);
    } else {
      return;
    }
  }
}

}  // namespace

void mark_speculative_loads(std::vector<Operation>& function) {
  constexpr std::size_t furthest = 32;
  std::map<std::uint32_t, int> uses;
  std::vector<bool> is_target(function.size());
  for (const Operation& operation : function) {
    for (const Slot input : operation.inputs) uses[input.index] += input.bank == Slot::frame ? 1 : 0;
    if (operation.is_guarded && operation.guard.bank == Slot::frame) ++uses[operation.guard.index];
    is_target[operation.target] = true;
    for (const std::uint32_t target : operation.targets) is_target[target] = true;
  }
  for (std::size_t k = function.size(); k-- > 0;) {
    const Operation& load = function[k];
    if (load.kind != Operation::Kind::load || load.space != ptx::StateSpace::shared || load.is_strong ||
        load.is_guarded || load.elements != 1)
      continue;
    std::size_t end = k + 1;
    while (end < std::min(k + furthest, function.size()) && !is_target[end]) ++end;
    sink_to_its_condition(std::span(function).subspan(k, end - k), uses);
  }
}

}  // namespace cellglass::lab::detail
