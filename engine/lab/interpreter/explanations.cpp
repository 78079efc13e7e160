// Findings, in sentences that a student can act on.
#include <bit>
#include <format>

#include "engine/core/text.hpp"
#include "engine/lab/interpreter/machine.hpp"

namespace cellglass::lab::detail {
namespace {

constexpr std::size_t most_findings = 50;

std::string coordinates(Dim3 place, Dim3 size) {
  if (size.z > 1) return std::format("({}, {}, {})", place.x, place.y, place.z);
  return size.y > 1 ? std::format("({}, {})", place.x, place.y) : std::to_string(place.x);
}

const char* verb_of(const Operation& operation) {
  return operation.kind == Operation::Kind::load    ? "reads"
         : operation.kind == Operation::Kind::store ? "writes"
                                                    : "atomically updates";
}

std::string capitalised(std::string text) {
  text[0] = static_cast<char>(std::toupper(text[0]));
  return text;
}

const char* remedy_for_race(const Operation& earlier, const Operation& later, bool is_same_block, bool is_same_warp,
                            bool is_shared) {
  const bool both_write = earlier.kind == Operation::Kind::store && later.kind == Operation::Kind::store;
  if (both_write)
    return "Either value could be the one that stays. Give each thread an element of its own, or use an atomic.";
  if (earlier.kind == Operation::Kind::atomic || later.kind == Operation::Kind::atomic) {
    return is_same_block ? "An atomic protects an element only from other atomics. Use the value that it returns, or "
                           "put a __syncthreads() between the two."
                         : "An atomic protects an element only from other atomics. Use the value that it returns, or "
                           "make the other access in another kernel.";
  }
  if (earlier.line == later.line && !is_shared)
    return "If several threads update one element, use an atomic such as atomicAdd. If each reads another's element, "
           "write to a second array.";
  if (earlier.line == later.line)
    return "If several threads update one element, use an atomic such as atomicAdd. If each reads another's element, "
           "read it into a variable, and call __syncthreads() before writing.";
  if (is_same_warp)
    return "The lanes of a warp need not run in lockstep. Put a __syncthreads() or a __syncwarp() between the two, or "
           "use an atomic.";
  return is_same_block ? "Put a __syncthreads() between the two, or use an atomic."
                       : "Blocks run in any order, and no barrier joins them. Use an atomic, or a second kernel.";
}

}  // namespace

bool Machine::is_new(Finding::Kind kind, int line, int other_line, int variant) {
  const std::tuple key(kind, std::min(line, other_line), std::max(line, other_line), variant);
  if (const auto known = reported_.find(key); known != reported_.end()) {
    latest_ = known->second;
    ++report_.findings[latest_].times;
    return false;
  }
  latest_ = report_.findings.size();
  if (report_.findings.size() >= most_findings && kind < Finding::Kind::divergent_barrier) return false;
  reported_[key] = report_.findings.size();
  report_.findings.push_back({.kind = kind, .line = line, .other_line = other_line});
  return true;
}

void Machine::report(std::string message, std::initializer_list<Thread> threads, std::string element) {
  Finding& finding = report_.findings[latest_];
  finding.threads.clear();
  finding.message = std::move(message);
  finding.element = std::move(element);
  for (const Thread thread : threads) finding.threads.push_back(id_of(thread));
}

void Machine::stop(Finding::Kind kind, int line, std::string message) {
  report_.findings.push_back({.kind = kind, .line = line, .message = std::move(message)});
  throw Stop();
}

std::string Machine::name_of(Thread thread) const {
  const ThreadId id = id_of(thread);
  return std::format("thread {} of block {}", coordinates(id.thread, call_.block), coordinates(id.block, call_.grid));
}

std::string Machine::element_at(const Location& location, std::size_t width) const {
  if (location.region == nullptr) return std::format("byte {} of the thread's local variables", location.offset);
  const auto size =
      static_cast<std::int64_t>(location.region->element_bytes != 0 ? location.region->element_bytes : width);
  if (location.offset == 0 && location.region->element_bytes == 0 && location.region->bytes.size() == width)
    return location.region->name;
  return std::format("{}[{}]", location.region->name, location.offset / size - (location.offset % size < 0 ? 1 : 0));
}

void Machine::explain_bad_access(const Group& group, const Operation& operation, int lane) {
  const Location& at = locations_[lane];
  const std::size_t width = std::size_t{operation.width} * operation.elements;
  const bool is_misaligned = at.bytes != nullptr && addresses_[lane] % width != 0;
  const int variant = at.region != nullptr ? static_cast<int>((addresses_[lane] - at.offset) >> shared_window_bits) : 0;
  if (!is_new(is_misaligned ? Finding::Kind::misaligned : Finding::Kind::out_of_bounds, operation.line, 0, variant))
    return;
  const Thread thread = thread_of(group.warp, lane);
  const std::string who = capitalised(name_of(thread)) + ' ' + verb_of(operation);
  if (at.region == nullptr && at.variable == no_index) {
    return report(std::format("{} address {:#x}, which is {}.", who, addresses_[lane],
                              addresses_[lane] < 1 << 20 ? "a null pointer, or close to one"
                                                         : "in no array. Check the index and the pointer"),
                  {thread});
  }
  const std::string element = element_at(at, width);
  std::string message;
  if (is_misaligned) {
    message =
        std::format("{} {} bytes at once from {}, at byte {}. A GPU needs such an access to start at a multiple of {}.",
                    who, width, element, at.offset, width);
  } else if (at.bytes != nullptr) {
    message = std::format("{} {}, which is read-only.", who, element);
  } else if (at.region == nullptr) {
    message = std::format("{} {}, which take only {} bytes. Check the index into a local array.", who, element,
                          program_.module->variables[at.variable].bytes);
  } else {
    const std::size_t count =
        at.region->bytes.size() / (at.region->element_bytes != 0 ? at.region->element_bytes : width);
    const char* remedy = at.region == shared_windows_[dynamic_window]
                             ? "Check the index, and the bytes of dynamic shared memory that the launch asks for."
                         : at.offset < 0 ? "Check that the index cannot go below 0."
                                         : "Compare the index with the array's length before using it.";
    message = std::format("{} {}, but {} has {} element{}. {}", who, element, at.region->name, with_commas(count),
                          count == 1 ? "" : "s", remedy);
  }
  report(message, {thread}, element);
}

void Machine::explain_race(const AccessRecord& earlier, const AccessRecord& later, const Location& location) {
  const Operation& first = program_.operations[earlier.operation];
  const Operation& second = program_.operations[later.operation];

  const bool is_same_block = block_of(earlier.thread) == block_of(later.thread);
  const bool is_same_warp = earlier.thread / 32 == later.thread / 32;
  // The widest instance of a race is the one to tell of, since the remedy for a narrower one would not cure it.
  const bool is_first = is_new(Finding::Kind::race, second.line, first.line);
  if (latest_ == report_.findings.size()) return;
  const int reach = is_same_warp ? 0 : is_same_block ? 1 : 2;
  if (!is_first && reach <= reaches_[latest_]) return;
  reaches_[latest_] = reach;
  report_.findings[latest_].line = second.line;
  report_.findings[latest_].other_line = first.line;
  const bool is_shared = location.region->space == ptx::StateSpace::shared;
  const std::string element = element_at(location, second.width);
  report(std::format(
             "A race in {} memory, {}: {} {} {} on line {}, and {} {} it on line {}, with nothing to order the two. {}",
             is_shared ? "shared" : "global",
             is_same_warp    ? "within a warp"
             : is_same_block ? "between warps"
                             : "between blocks",
             name_of(later.thread), verb_of(second), element, second.line, name_of(earlier.thread), verb_of(first),
             first.line, remedy_for_race(first, second, is_same_block, is_same_warp, is_shared)),
         {later.thread, earlier.thread}, element);
}

void Machine::explain_undefined(const Group& group, std::uint32_t origin, int lane, const char* use) {
  const int line = program_.operations[group.counter].line;
  const Thread user = thread_of(group.warp, lane);
  if (origin == 0) {
    if (is_new(Finding::Kind::uninitialised, line))
      report(std::format("In {}, a value that {} here comes from a variable that was never given one. Give each "
                         "variable a value where it is declared.",
                         name_of(user), use),
             {user});
    return;
  }
  const Origin& source = origins_[origin];
  const Operation& operation = program_.operations[source.operation];
  if (!is_new(Finding::Kind::uninitialised, operation.line)) return;
  report_.findings.back().other_line = line != operation.line ? line : 0;
  if ((source.lanes >> lane & 1) == 0) lane = std::countr_zero(source.lanes);
  const Thread thread = source.first_thread + lane;
  const Address place = source.places[lane];
  if (operation.kind == Operation::Kind::collective) {
    return report(std::format("{} shuffles from lane {}, which is not taking part, and that value {} on line {}. Keep "
                              "every lane in the shuffle, and give those with no data a neutral value.",
                              capitalised(name_of(thread)), place, use, line),
                  {thread});
  }
  const Location at = is_on_stack(place) ? Location() : locate(place, operation.width, group.warp, lane);
  const std::string element = at.region != nullptr ? element_at(at, operation.width) : "a local variable";
  const char* remedy = is_shared(place) ? "Shared memory does not start at zero. Write it first, and call "
                                          "__syncthreads() if another thread is to read it."
                                        : "Write it before reading it.";
  report(std::format("{} reads {} before anything has written it, and that value {} on line {}. {}",
                     capitalised(name_of(thread)), element, use, line, remedy),
         {thread}, at.region != nullptr ? element : "");
}

}  // namespace cellglass::lab::detail
