#include "engine/device/stage.hpp"

#include <algorithm>

namespace cellglass {

KernelInfo::KernelInfo(StageRole role, const char* name, std::source_location where) : role_(role), name_(name) {
  const std::string_view path = where.file_name();
  source_ = {path.substr(path.rfind('/') + 1), where.line()};
}

void KernelInfo::add_one(const StageArgument& argument) {
  const auto is_same = [&](const StageArgument& other) { return other.array.data == argument.array.data; };
  if (argument.access != StageArgument::Access::read || std::ranges::none_of(arguments_, is_same))
    arguments_.push_back(argument);
}

KernelInfo& KernelInfo::only_first(std::size_t elements) {
  for (StageArgument& argument : std::span(arguments_).subspan(latest_)) argument.array.size = elements;
  return *this;
}

KernelInfo& KernelInfo::compared(const Comparison& comparison) {
  for (StageArgument& argument : std::span(arguments_).subspan(latest_)) argument.comparison = comparison;
  return *this;
}

const StageArgument* Stage::output_to(const ArrayInfo& array) const {
  const auto found = std::ranges::find_if(arguments, [&](const StageArgument& argument) {
    return argument.access != StageArgument::Access::read && argument.array.overlaps(array);
  });
  return found == arguments.end() ? nullptr : &*found;
}

void name_arguments(Stages& stages, std::span<const ArrayInfo> arrays) {
  for (Stage& stage : stages) {
    for (StageArgument& argument : stage.arguments) {
      const ArrayInfo part = argument.array;
      const auto whole = std::ranges::find_if(arrays, [&](const ArrayInfo& array) { return array.holds(part.data); });
      if (whole == arrays.end()) continue;
      argument.array = *whole;
      argument.array.data = part.data;
      argument.array.size = std::min(part.bytes() / whole->stride, whole->size);
    }
  }
}

}  // namespace cellglass
