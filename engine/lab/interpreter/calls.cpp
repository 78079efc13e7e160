// Calls and returns, and the two functions that the driver supplies: printf's and assert's.
#include <algorithm>
#include <bit>
#include <cstdio>
#include <cstring>
#include <format>
#include <functional>

#include "engine/lab/interpreter/machine.hpp"

namespace cellglass::lab::detail {
namespace {

constexpr std::uint32_t deepest_call = 500;
constexpr std::size_t longest_text = 4096;

/// `spec` is such as "%-8.3", with at most three digits in a row.
template <class Value>
std::string printed(const std::string& spec, const char* ending, Value value) {
  std::array<char, 2 * longest_text> text;
  const int length = std::snprintf(text.data(), text.size(), (spec + ending).c_str(), value);
  return {text.data(), std::min<std::size_t>(std::max(length, 0), text.size() - 1)};
}

/// Takes the flags, width and precision from the front of `format`.
std::string take_spec(std::string_view& format, const std::function<std::uint64_t(std::size_t)>& next_value) {
  const auto take_while = [&](std::string_view letters, std::size_t most) {
    const std::string_view taken = format.substr(0, format.find_first_not_of(letters));
    format.remove_prefix(taken.size());
    return std::string(taken.substr(0, most));
  };
  const auto take_number = [&] {
    return take_while("*", 1).empty() ? take_while("0123456789", 3)
                                      : std::to_string(static_cast<std::int32_t>(next_value(4)) % 1000);
  };
  std::string spec = '%' + take_while("-+ #0", 5);
  spec += take_number();
  if (take_while(".", 1).empty()) return spec;
  const std::string precision = take_number();
  return precision.starts_with('-') ? spec : spec + '.' + precision;
}

}  // namespace

void Machine::copy_variables(Warp& warp, int lane, std::uint32_t from_depth, std::span<const std::uint32_t> from,
                             std::uint32_t to_depth, std::span<const std::uint32_t> to) {
  const CallFrame& source = warp.frames[from_depth];
  CallFrame& target = warp.frames[to_depth];
  for (std::size_t k = 0; k < std::min(from.size(), to.size()); ++k) {
    const std::size_t bytes =
        std::min(program_.module->variables[from[k]].bytes, program_.module->variables[to[k]].bytes);
    const std::size_t read = lane * source.bytes_each + program_.stack_offsets[from[k]];
    const std::size_t written = lane * target.bytes_each + program_.stack_offsets[to[k]];
    std::copy_n(source.stack.data() + read, bytes, target.stack.data() + written);
    std::copy_n(source.defined.data() + read, bytes, target.defined.data() + written);
  }
}

void Machine::call(const Group& group, const Operation& operation, std::uint32_t active) {
  Warp& warp = group.warp;
  if (group.depth == deepest_call)
    stop(Finding::Kind::too_long, operation.line,
         std::format("Calls are nested over {} deep here, which would overflow a GPU's stack. Check that the recursion "
                     "has a case that ends it.",
                     deepest_call));
  CallFrame& frame = frame_at(warp, group.depth + 1);
  for (Register& one : frame.registers) one.undefined |= active;
  for_each_lane(active, [&](int lane) {
    const Address function = group[operation.inputs[0]].lanes[lane] ^ function_tag;
    if (function >= program_.starts.size() || program_.starts[function] == Program::unreached ||
        function == program_.kernel)
      stop(Finding::Kind::out_of_bounds, operation.line,
           std::format("In {}, this calls through a pointer that leads to no function.",
                       name_of(thread_of(warp, lane))));
    frame.function[lane] = static_cast<std::uint32_t>(function);
    frame.called_from[lane] = group.counter;
    std::fill_n(frame.defined.data() + lane * frame.bytes_each, frame.bytes_each, 0);
    copy_variables(warp, lane, group.depth, operation.arguments, group.depth + 1,
                   program_.module->functions[function].parameters);
    warp.counters[lane] = program_.starts[function];
    ++warp.depths[lane];
  });
  instructions_ += frame.registers.size() / 64 + frame.bytes_each / 16;
}

void Machine::leave(const Group& group, std::uint32_t active) {
  Warp& warp = group.warp;
  if (group.depth == 0) {
    warp.live &= ~active;
    return;
  }
  const CallFrame& frame = warp.frames[group.depth];
  for_each_lane(active, [&](int lane) {
    const Operation& caller = program_.operations[frame.called_from[lane]];
    copy_variables(warp, lane, group.depth, program_.module->functions[frame.function[lane]].results, group.depth - 1,
                   caller.results);
    warp.counters[lane] = caller.next;
    --warp.depths[lane];
  });
}

std::uint64_t Machine::argument_of(const Group& group, const Operation& operation, int lane, std::size_t which) {
  std::uint64_t value = 0;
  const Location at = locate(program_.addresses[operation.arguments[which]], sizeof value, group.warp, lane);
  if (at.bytes != nullptr) std::memcpy(&value, at.bytes, sizeof value);
  return value;
}

std::string Machine::text_at(Address address, Warp& warp, int lane) {
  if (address == 0) return "(null)";
  std::string text;
  while (text.size() < longest_text) {
    const Location at = locate(address + text.size(), 1, warp, lane);
    if (at.bytes == nullptr || *at.bytes == std::byte{}) break;
    text += static_cast<char>(*at.bytes);
  }
  return text;
}

void Machine::print(const Group& group, const Operation& operation, int lane) {
  Address values = argument_of(group, operation, lane, 1);
  std::int32_t taken = 0;
  const auto next_value = [&](std::size_t width) {
    values = (values + width - 1) / width * width + width;
    std::uint64_t value = 0;
    if (const Location at = locate(values - width, width, group.warp, lane); at.bytes != nullptr)
      std::memcpy(&value, at.bytes, width);
    ++taken;
    return value;
  };
  const std::string whole = text_at(argument_of(group, operation, lane, 0), group.warp, lane);
  std::string& output = report_.output;
  for (std::string_view format = whole; !format.empty() && output.size() <= options_.most_output;) {
    const char letter = format.front();
    format.remove_prefix(1);
    if (letter != '%') {
      output += letter;
      continue;
    }
    const std::string spec = take_spec(format, next_value);
    const std::string_view length = format.substr(0, format.find_first_not_of("hlLzjt"));
    const char kind = length.size() < format.size() ? format[length.size()] : '%';
    format.remove_prefix(std::min(length.size() + 1, format.size()));
    const int bits = length.empty() ? 32 : length == "h" ? 16 : length == "hh" ? 8 : 64;
    const auto integer = [&] { return next_value(bits == 64 ? 8 : 4) << (64 - bits); };
    const std::string ending{'l', 'l', kind};
    const auto is_among = [&](std::string_view kinds) { return kinds.find(kind) != std::string_view::npos; };
    if (is_among("di")) output += printed(spec, ending.c_str(), static_cast<long long>(integer()) >> (64 - bits));
    if (is_among("ouxX"))
      output += printed(spec, ending.c_str(), static_cast<unsigned long long>(integer()) >> (64 - bits));
    if (is_among("eEfFgGaA")) output += printed(spec, &ending[2], std::bit_cast<double>(next_value(8)));
    if (kind == 'c') output += printed(spec, "c", static_cast<int>(next_value(4)));
    if (kind == 's') output += printed(spec, "s", text_at(next_value(8), group.warp, lane).c_str());
    if (kind == 'p') output += std::format("{:#x}", next_value(8));
    if (!is_among("diouxXeEfFgGaAcsp")) output += kind == '%' ? "%" : spec + kind;
  }
  report_.output_is_cut |= output.size() > options_.most_output;
  output.resize(std::min(output.size(), options_.most_output));
  if (operation.results.empty()) return;
  if (const Location result = locate(program_.addresses[operation.results[0]], sizeof taken, group.warp, lane);
      result.bytes != nullptr) {
    std::memcpy(result.bytes, &taken, sizeof taken);
    std::fill_n(result.defined, sizeof taken, 1);
  }
}

void Machine::fail_assertion(const Group& group, const Operation& operation, int lane) {
  const Thread thread = thread_of(group.warp, lane);
  if (is_new(Finding::Kind::failed_assert, operation.line))
    report(std::format("The assertion '{:.200}' is false in {}, which stops the kernel.",
                       text_at(argument_of(group, operation, lane, 0), group.warp, lane), name_of(thread)),
           {thread});
  throw Stop();
}

}  // namespace cellglass::lab::detail
