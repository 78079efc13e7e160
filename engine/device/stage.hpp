// A stage is one launch of a step, with all that can be said of it without running it.
#pragma once

#include <functional>
#include <source_location>
#include <string>
#include <tuple>
#include <vector>

#include "engine/device/array_info.hpp"
#include "engine/device/timings.hpp"

namespace cellglass {

enum class StageRole : std::uint8_t {
  other,
  move,
  clear,
  keys,
  count,
  scan,
  fill,
  sort,
  bounds,
  reorder,
  check,
  interact,
  partition,
  clock
};

/// How an array is grouped into rows. The bounds are in device memory, and are read after the stage has run.
struct RowLayout {
  Index rows = 0;                ///< with none, the whole array is one row
  const void* begins = nullptr;  ///< null in a table, whose rows are evenly spaced
  const void* ends = nullptr;    ///< or, in a table, the rows' lengths
  std::size_t width = 4;         ///< of a bound, in bytes
  std::size_t step = width;      ///< from one row's bound to the next row's, in bytes
  std::size_t row_stride = 0, entry_stride = 1, longest = SIZE_MAX;  ///< in a table

  /// Compressed sparse rows: row k runs from offsets[k] to offsets[k + 1].
  template <class Counter>
  static RowLayout from_offsets(const Counter* offsets, Index rows) {
    return {rows, offsets, offsets + 1, sizeof(Counter)};
  }
};

/// When two results of a stage count as the same.
struct Comparison {
  enum class Rule : std::uint8_t {
    exact,
    same_set_in_each_row,  ///< atomics choose the order within a row
    tolerance,             ///< floats may differ by this share of the largest magnitude in their component
    order_dependent        ///< atomics choose the values, so only a later stage's results can be compared
  };

  Rule rule = Rule::exact;
  RowLayout rows;
  double tolerance = 0;
};

struct StageArgument {
  enum class Access : std::uint8_t {
    read,
    write,   ///< stores some or all of the elements, and reads none
    update,  ///< rewrites the elements in place or, given rows, those of every row with more than one
    atomic
  };

  ArrayInfo array;
  Access access = Access::read;
  Comparison comparison;
};

struct LaunchShape {
  std::size_t items = 0;
  Index blocks = 0, threads_per_block = 0;  ///< on a GPU; zero where a library chooses them
};

/// A line within the kernel's definition.
struct KernelLocation {
  std::string_view file;  ///< without its folder; empty if the kernel does not describe itself
  std::uint32_t line = 0;
};

/// What a kernel's `describe()` returns. Each array is given as a pointer, which is left out if it is null, or as
/// a view whose `arrays()` returns a tuple of those.
class KernelInfo {
 public:
  KernelInfo() = default;
  /// `name` ends the stage's id, in place of its label.
  explicit KernelInfo(StageRole role, const char* name = nullptr,
                      std::source_location where = std::source_location::current());

  template <class... Arrays>
  KernelInfo& reads(const Arrays&... arrays) {
    return add_all(StageArgument::Access::read, arrays...);
  }
  template <class... Arrays>
  KernelInfo& writes(const Arrays&... arrays) {
    return add_all(StageArgument::Access::write, arrays...);
  }
  template <class... Arrays>
  KernelInfo& updates(const Arrays&... arrays) {
    return add_all(StageArgument::Access::update, arrays...);
  }
  template <class... Arrays>
  KernelInfo& updates_atomically(const Arrays&... arrays) {
    return add_all(StageArgument::Access::atomic, arrays...);
  }

  // These qualify the arrays of the call just before.

  KernelInfo& only_first(std::size_t elements);
  KernelInfo& compared(const Comparison& comparison);
  KernelInfo& as_sets(const RowLayout& rows = {}) { return compared({Comparison::Rule::same_set_in_each_row, rows}); }
  KernelInfo& within(double tolerance) { return compared({Comparison::Rule::tolerance, {}, tolerance}); }
  KernelInfo& order_dependent() { return compared({Comparison::Rule::order_dependent}); }

 private:
  friend class Device;

  template <class... Arrays>
  KernelInfo& add_all(StageArgument::Access access, const Arrays&... arrays) {
    latest_ = arguments_.size();
    (add(access, arrays), ...);
    return *this;
  }

  template <class Arrays>
  void add(StageArgument::Access access, const Arrays& arrays) {
    if constexpr (std::is_pointer_v<Arrays>) {
      if (arrays != nullptr) add_one({ArrayInfo::of("", arrays, SIZE_MAX), access});
    } else if constexpr (requires { arrays.arrays(); }) {
      add(access, arrays.arrays());
    } else if constexpr (requires { std::tuple_size<Arrays>::value; }) {
      std::apply([&](const auto&... each) { (add(access, each), ...); }, arrays);
    }
  }
  void add_one(const StageArgument& argument);

  StageRole role_ = StageRole::other;
  const char* name_ = nullptr;
  KernelLocation source_;
  std::vector<StageArgument> arguments_;
  std::size_t latest_ = 0;
};

struct Stage {
  Label label;
  std::function<void()> enqueue;  ///< with its arguments bound

  std::string id;  ///< such as "counting.count"; it differs from every other in the step
  StageRole role = StageRole::other;
  std::vector<StageArgument> arguments;
  LaunchShape shape;
  std::string_view condition;  ///< in words; empty if it always does its work
  KernelLocation source;

  /// The argument through which it changes some of this array, or null.
  const StageArgument* output_to(const ArrayInfo& array) const;
};
using Stages = std::vector<Stage>;

/// Gives each argument the name, type and meanings of the array that it lies in.
void name_arguments(Stages& stages, std::span<const ArrayInfo> arrays);

}  // namespace cellglass
