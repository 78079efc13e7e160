#include <algorithm>
#include <map>

#include "engine/lab/interpreter/program.hpp"

namespace cellglass::lab::detail {

void mark_speculative_loads(std::vector<Operation>& function) {
  constexpr std::size_t furthest = 32;
  std::map<std::uint32_t, int> uses;
  std::vector<bool> is_target(function.size());
  for (const Operation& operation : function) {
    for (const Slot input : operation.inputs) uses[input.index] += input.bank == Slot::frame ? 1 : 0;
    is_target[operation.target] = true;
    for (const std::uint32_t target : operation.targets) is_target[target] = true;
  }
  for (std::size_t k = function.size(); k-- > 0;) {
    Operation& load = function[k];
    if (load.kind != Operation::Kind::load || load.space != ptx::StateSpace::shared || load.is_strong ||
        load.is_guarded || load.elements != 1)
      continue;
    const Slot value = load.outputs[0];
    for (std::size_t later = k + 1;
         uses[value.index] == 1 && later < std::min(k + furthest, function.size()) && !is_target[later]; ++later) {
      const Operation& user = function[later];
      const bool is_harmless =
          user.kind == Operation::Kind::arithmetic || (user.kind == Operation::Kind::load && !user.is_strong);
      if (user.selects && (user.inputs[0] == value || user.inputs[1] == value)) {
        load.wanted_if = {user.inputs[2], user.inputs[0] == value};
        const auto range = std::span(function).subspan(k, later - k);
        std::ranges::rotate(range, range.begin() + 1);
        break;
      }
      if (!is_harmless || std::ranges::count(user.inputs, value) + std::ranges::count(user.outputs, value) +
                                  std::ranges::count(user.outputs, load.inputs[0]) >
                              0)
        break;
    }
  }
}

}  // namespace cellglass::lab::detail
