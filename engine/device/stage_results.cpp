#include "engine/device/stage_results.hpp"

#include <algorithm>
#include <cstring>

#include "engine/core/errors.hpp"
#include "engine/device/buffer.hpp"

namespace cellglass {
namespace {

std::vector<std::uint64_t> download_bounds(Device& device, const void* first, const RowLayout& layout,
                                           std::size_t rows) {
  const auto bytes = download(device, static_cast<const std::byte*>(first), (rows - 1) * layout.step + layout.width);
  std::vector<std::uint64_t> bounds(rows);
  for (std::size_t k = 0; k < rows; ++k) std::memcpy(&bounds[k], &bytes[k * layout.step], layout.width);
  return bounds;
}

std::string_view element_of(const StageOutput& output, std::size_t place) {
  const ArrayInfo& array = output.argument.array;
  return {reinterpret_cast<const char*>(output.bytes.data()) + place * array.stride, array.width};
}

std::vector<std::string_view> sorted_row(const StageOutput& output, std::size_t row) {
  const RowExtent& extent = output.rows[row];
  std::vector<std::string_view> elements(extent.count);
  for (std::size_t k = 0; k < extent.count; ++k) elements[k] = element_of(output, extent.first + k * extent.stride);
  std::ranges::sort(elements);
  return elements;
}

template <class Real>
std::optional<std::size_t> first_beyond_tolerance(const StageOutput& expected, const StageOutput& actual) {
  const ArrayInfo& array = expected.argument.array;
  const auto value = [](const StageOutput& output, std::size_t place, int component) {
    Real real;
    std::memcpy(&real, element_of(output, place).data() + component * sizeof real, sizeof real);
    return static_cast<double>(real);
  };
  std::vector<double> largest(array.components());
  for (std::size_t k = 0; k < array.size; ++k) {
    for (int c = 0; c < array.components(); ++c) largest[c] = std::max(largest[c], std::abs(value(expected, k, c)));
  }
  for (std::size_t k = 0; k < array.size; ++k) {
    for (int c = 0; c < array.components(); ++c) {
      const bool is_close =
          std::abs(value(expected, k, c) - value(actual, k, c)) <= expected.argument.comparison.tolerance * largest[c];
      if (!is_close && element_of(expected, k) != element_of(actual, k)) return k;
    }
  }
  return std::nullopt;
}

std::optional<std::size_t> first_wrong_place(const StageOutput& expected, const StageOutput& actual) {
  const ArrayInfo& array = expected.argument.array;
  const Comparison::Rule rule = expected.argument.comparison.rule;
  if (rule == Comparison::Rule::order_dependent) return std::nullopt;
  if (rule == Comparison::Rule::tolerance && array.scalar == ScalarType::f32)
    return first_beyond_tolerance<float>(expected, actual);
  if (rule == Comparison::Rule::tolerance && array.scalar == ScalarType::f64)
    return first_beyond_tolerance<double>(expected, actual);
  const bool by_row = rule == Comparison::Rule::same_set_in_each_row;
  for (std::size_t k = 0; k < (by_row ? expected.rows.size() : array.size); ++k) {
    if (by_row ? sorted_row(expected, k) != sorted_row(actual, k) : element_of(expected, k) != element_of(actual, k))
      return k;
  }
  return std::nullopt;
}

}  // namespace

std::vector<RowExtent> download_rows(Device& device, const RowLayout& layout, std::size_t elements, std::size_t most) {
  if (layout.rows == 0) return {{0, elements, 1}};
  const std::size_t count = std::min<std::size_t>(layout.rows, most);
  const std::vector<std::uint64_t> ends = download_bounds(device, layout.ends, layout, count);
  const auto begins =
      layout.begins != nullptr ? download_bounds(device, layout.begins, layout, count) : std::vector<std::uint64_t>();
  std::vector<RowExtent> rows(count);
  for (std::size_t k = 0; k < count; ++k) {
    const std::size_t first = begins.empty() ? k * layout.row_stride : begins[k];
    const std::size_t length = begins.empty() ? std::min(ends[k], layout.longest) : ends[k] - std::min(ends[k], first);
    const std::size_t room = first < elements ? (elements - first - 1) / layout.entry_stride + 1 : 0;
    rows[k] = {first, std::min(length, room), layout.entry_stride};
  }
  return rows;
}

std::vector<StageOutput> download_outputs(Device& device, const Stage& stage) {
  std::vector<StageOutput> outputs;
  for (const StageArgument& argument : stage.arguments) {
    if (argument.access == StageArgument::Access::read) continue;
    outputs.push_back({argument, download(device, argument.array.begin(), argument.array.bytes()),
                       download_rows(device, argument.comparison.rows, argument.array.size)});
  }
  return outputs;
}

std::optional<OutputDifference> first_difference(std::span<const StageOutput> expected,
                                                 std::span<const StageOutput> actual) {
  const auto shape = [](const StageOutput& output) { return std::pair(output.bytes.size(), output.rows.size()); };
  if (!std::ranges::equal(expected, actual, {}, shape, shape))
    throw InputError("these outputs are not of the same stage");
  for (std::size_t k = 0; k < expected.size(); ++k) {
    const StageArgument& argument = expected[k].argument;
    if (const auto place = first_wrong_place(expected[k], actual[k]))
      return OutputDifference{argument.array.name, *place,
                              argument.comparison.rule == Comparison::Rule::same_set_in_each_row};
  }
  return std::nullopt;
}

}  // namespace cellglass
