// Loads, stores and atomics, each checked and counted. One that strays is reported and left out, and the kernel goes
// on.
#include <algorithm>
#include <bit>
#include <cstring>

#include "engine/lab/interpreter/coalescing.hpp"
#include "engine/lab/interpreter/machine.hpp"

namespace cellglass::lab::detail {
namespace {

template <class Unsigned>
std::uint64_t read_as(const void* bytes, bool is_signed) {
  Unsigned value;
  std::memcpy(&value, bytes, sizeof value);
  return is_signed ? static_cast<std::uint64_t>(static_cast<std::make_signed_t<Unsigned>>(value)) : value;
}

std::uint64_t read_value(const void* bytes, int width, bool is_signed = false) {
  if (width == 4) return read_as<std::uint32_t>(bytes, is_signed);
  if (width == 8) return read_as<std::uint64_t>(bytes, is_signed);
  return width == 1 ? read_as<std::uint8_t>(bytes, is_signed) : read_as<std::uint16_t>(bytes, is_signed);
}

/// Whether that changed it.
bool write_value(void* bytes, int width, std::uint64_t value) {
  const std::uint64_t old = read_value(bytes, width);
  if (width == 4) {
    std::memcpy(bytes, &value, 4);
  } else {
    std::memcpy(bytes, &value, width);
  }
  return read_value(bytes, width) != old;
}

/// A struct's padding may be loaded with its members, so a value is undefined only if all of it is.
bool is_undefined(const std::uint8_t* defined, int width) {
  return defined != nullptr && read_value(defined, width) == 0;
}

constexpr std::uint64_t all_defined = 0x0101010101010101;

bool is_writable(const Region& region) {
  return region.space == ptx::StateSpace::global || region.space == ptx::StateSpace::shared;
}

}  // namespace

Location Machine::locate(Address address, std::size_t width, Warp& warp, int lane) {
  const auto fits = [&](std::int64_t offset, std::size_t size) {
    return offset >= 0 && static_cast<std::size_t>(offset) + width <= size;
  };
  if (is_on_stack(address)) {
    const std::uint32_t level = address >> depth_shift & 511;
    const std::uint32_t depth = level == 0 ? warp.depths[lane] : level - 1;
    const Address within = address & ((Address{1} << depth_shift) - 1);
    const auto variable = static_cast<std::uint32_t>(within >> window_bits) - 1;
    if (depth > warp.depths[lane] || variable >= program_.addresses.size() ||
        !is_on_stack(program_.addresses[variable]))
      return {};
    CallFrame& frame = warp.frames[depth];
    const ptx::Variable& declared = program_.module->variables[variable];
    if (declared.function != frame.function[lane]) return {};
    const auto offset = static_cast<std::int64_t>(within - start_of_window(variable));
    if (!fits(offset, declared.bytes)) return {.variable = variable, .offset = offset};
    const std::size_t at = lane * frame.bytes_each + program_.stack_offsets[variable] + offset;
    return {&frame.stack[at], &frame.defined[at], nullptr, variable, offset};
  }
  const int bits = is_shared(address) ? shared_window_bits : window_bits;
  const std::vector<Region*>& windows = is_shared(address) ? shared_windows_ : windows_;
  if (is_shared(address)) address -= shared_tag;
  const Address window = (address >> bits) - 1;
  Region* region = window < windows.size() ? windows[window] : nullptr;
  if (region == nullptr) return {};
  const auto offset = static_cast<std::int64_t>(address - start_of_window(static_cast<std::uint32_t>(window), bits));
  if (!fits(offset, region->bytes.size())) return {.region = region, .offset = offset};
  return {&region->bytes[offset], region->defined.empty() ? nullptr : &region->defined[offset], region, no_index,
          offset};
}

/// Fills addresses_ and locations_, and returns the lanes whose access is sound.
std::uint32_t Machine::resolve(const Group& group, const Operation& operation, std::uint32_t active) {
  const Register& base = group[operation.inputs[0]];
  check_defined(group, base, active, "is used in an address");
  const std::size_t width = std::size_t{operation.width} * operation.elements;
  const bool is_of_shared = operation.space == ptx::StateSpace::shared;
  for (int lane = 0; lane < 32; ++lane) {
    const Address address = base.lanes[lane] + operation.offset;
    addresses_[lane] = is_of_shared ? shared_tag + static_cast<std::uint32_t>(address) : address;
  }
  // As a rule every lane is within the first one's array.
  std::uint32_t sound = 0;
  const Location first = locate(addresses_[std::countr_zero(active)], width, group.warp, std::countr_zero(active));
  if (first.bytes != nullptr && first.region != nullptr && is_writable(*first.region)) {
    const Address start = addresses_[std::countr_zero(active)] - first.offset;
    const std::size_t last = first.region->bytes.size() - width;
    std::byte* bytes = first.region->bytes.data();
    std::uint8_t* defined = first.defined != nullptr ? first.region->defined.data() : nullptr;
    for_each_lane(active, [&](int lane) {
      const Address offset = addresses_[lane] - start;
      if (offset > last || (offset & (width - 1)) != 0) return;
      locations_[lane] = {bytes + offset, defined != nullptr ? defined + offset : nullptr, first.region, no_index,
                          static_cast<std::int64_t>(offset)};
      sound |= 1U << lane;
    });
  }
  only_region_ = sound == active ? first.region : nullptr;
  for_each_lane(active & ~sound, [&](int lane) {
    const Address address = addresses_[lane];
    const Location& at = locations_[lane] = locate(address, width, group.warp, lane);
    const bool is_allowed = operation.kind == Operation::Kind::load || at.region == nullptr || is_writable(*at.region);
    if (at.bytes != nullptr && (address & (width - 1)) == 0 && is_allowed) {
      sound |= 1U << lane;
    } else if ((base.undefined >> lane & 1) == 0) {
      explain_bad_access(group, operation, lane);
    }
  });
  if (operation.space != ptx::StateSpace::parameter) count_access(group, operation, sound);
  return sound;
}

void Machine::count_access(const Group& group, const Operation& operation, std::uint32_t lanes) {
  std::uint32_t global = 0;
  std::uint32_t shared = 0;
  if (only_region_ != nullptr) (only_region_->space == ptx::StateSpace::global ? global : shared) = lanes;
  for_each_lane(only_region_ != nullptr ? 0 : lanes, [&](int lane) {
    const Region* region = locations_[lane].region;
    if (region != nullptr && is_writable(*region))
      (region->space == ptx::StateSpace::global ? global : shared) |= 1U << lane;
  });
  Costs& costs = costs_[group.counter];
  if (operation.kind == Operation::Kind::atomic) {
    costs.global_atomics += std::popcount(global);
    costs.global_atomic_collisions += collisions_of(addresses_, global);
    costs.shared_atomics += std::popcount(shared);
    costs.shared_atomic_collisions += collisions_of(addresses_, shared);
    return;
  }
  const bool loads = operation.kind == Operation::Kind::load;
  if (global != 0) {
    ++(loads ? costs.global_load_requests : costs.global_store_requests);
    (loads ? costs.global_load_sectors : costs.global_store_sectors) += sectors_of(addresses_, global);
  }
  if (shared != 0) {
    ++(loads ? costs.shared_load_requests : costs.shared_store_requests);
    (loads ? costs.shared_load_conflicts : costs.shared_store_conflicts) +=
        bank_conflicts_of(addresses_, shared, operation.width * operation.elements, loads);
  }
}

// `volatile` orders nothing. In global memory it marks a flag that is meant to be polled, but in shared memory it is
// the old way of leaving out __syncwarp, which is a race unless a fence or an atomic is involved.
void Machine::check_race(const Group& group, const Operation& operation, int lane, int element, AccessKind kind,
                         bool changes) {
  Location at = locations_[lane];
  if (at.region == nullptr || !is_writable(*at.region)) return;
  const Thread thread = thread_of(group.warp, lane);
  const bool is_atomic =
      operation.is_strong && (!operation.is_volatile || at.region->space == ptx::StateSpace::global ||
                              ordering_.has_fenced() || kind == AccessKind::atomic_write);
  if (operation.is_strong && (kind == AccessKind::read || operation.kind == Operation::Kind::atomic))
    ordering_.acquire(thread, addresses_[lane]);
  if (is_atomic) kind = kind == AccessKind::read ? AccessKind::atomic_read : AccessKind::atomic_write;
  at.offset += element * operation.width;
  const AccessRecord access{thread, ordering_.now(), group.counter};
  // A plain read is the usual first guess of a compare-and-swap, which checks it.
  const AccessRecord rival = at.region->history.add(
      at.offset, operation.width, operation.compares ? AccessKind::atomic_read : kind, changes, access, ordering_);

  if (rival.time != 0) explain_race(rival, access, at);
  if (kind == AccessKind::atomic_write) ordering_.publish(thread, addresses_[lane]);
}

/// The same for many lanes, quickly where they are in one array and no fence is involved.
template <AccessKind kind>
void Machine::check_races(const Group& group, const Operation& operation, std::uint32_t lanes, int element,
                          std::uint32_t changed) {
  if (only_region_ == nullptr ||
      (operation.is_strong && (kind != AccessKind::atomic_write || operation.compares || ordering_.has_any_fence()))) {
    for_each_lane(lanes,
                  [&](int lane) { check_race(group, operation, lane, element, kind, (changed >> lane & 1) != 0); });
  } else {
    AccessHistory& history = only_region_->history;
    const Thread first_thread = thread_of(group.warp, 0);
    const std::size_t width = operation.width;
    const std::uint32_t now = ordering_.now();
    const std::uint32_t counter = group.counter;
    for (; lanes != 0; lanes &= lanes - 1) {
      const int lane = std::countr_zero(lanes);
      const auto offset = static_cast<std::int64_t>(locations_[lane].offset + element * width);
      const AccessRecord access{first_thread + lane, now, counter};
      if (const AccessRecord rival = history.add(offset, width, kind, (changed >> lane & 1) != 0, access, ordering_);
          rival.time != 0) [[unlikely]]
        explain_race(rival, access, {.region = only_region_, .offset = offset});
    }
  }
  instructions_ += ordering_.take_work();
}

std::uint32_t Machine::origin_of(const Group& group, std::uint32_t lanes, const ptx::Lanes& places) {
  constexpr std::size_t most_origins = 1 << 16;
  if (const auto stored = stored_origins_.find(places[std::countr_zero(lanes)]); stored != stored_origins_.end())
    return stored->second;
  if (origins_.size() == most_origins) origins_.pop_back();
  origins_.push_back({group.counter, lanes, thread_of(group.warp, 0), places});
  return static_cast<std::uint32_t>(origins_.size() - 1);
}

void Machine::load(const Group& group, const Operation& operation, std::uint32_t active) {
  // Every lane reads a kernel's parameter alike.
  const bool is_uniform = operation.inputs[0].bank == Slot::constants &&
                          operation.space == ptx::StateSpace::parameter &&
                          !is_on_stack(group[operation.inputs[0]].lanes[0]);
  const std::uint32_t sound = resolve(group, operation, is_uniform ? active & (0 - active) : active);
  for (int element = 0; element < operation.elements; ++element) {
    Register& output = group[operation.outputs[element]];
    const int skipped = element * operation.width;
    std::uint32_t undefined = 0;
    if (sound != active && (!is_uniform || sound == 0))
      for_each_lane(active, [&](int lane) { output.lanes[lane] = 0; });
    for_each_lane(sound, [&](int lane) {
      const Location& at = locations_[lane];
      output.lanes[lane] = read_value(at.bytes + skipped, operation.width, operation.is_signed);
      if (at.defined != nullptr && is_undefined(at.defined + skipped, operation.width)) undefined |= 1U << lane;
    });
    if (operation.is_strong) for_each_lane(sound, [&](int lane) { polled_ += addresses_[lane]; });
    const std::uint32_t wanted = !operation.wanted_if ? ~0U
                                                      : lanes_where(group[operation.wanted_if->first].lanes) ^
                                                            (operation.wanted_if->second ? 0 : ~0U);
    check_races<AccessKind::read>(group, operation, sound & wanted, element, 0);
    if (is_uniform)
      for_each_lane(active,
                    [&, value = output.lanes[std::countr_zero(active)]](int lane) { output.lanes[lane] = value; });
    output.undefined = (output.undefined & ~active) | undefined;
    if (undefined == 0) continue;
    ptx::Lanes places = addresses_;
    for (Address& place : places) place += skipped;
    output.origin = origin_of(group, undefined, places);
  }
}

void Machine::store(const Group& group, const Operation& operation, std::uint32_t active) {
  const std::uint32_t sound = resolve(group, operation, active);
  if (operation.releases) ordering_.fence(group.warp.index, active, operation.is_block_scope);
  // A vector may carry padding, or a member that was never set, such as the w of a float4.
  std::uint32_t all_undefined = sound;
  for (const Slot value : std::span(operation.inputs).subspan(1)) all_undefined &= group[value].undefined;
  for (int element = 0; element < operation.elements; ++element) {
    const Register& value = group[operation.inputs[1 + element]];
    const int skipped = element * operation.width;
    std::uint32_t changed = 0;
    for_each_lane(sound, [&](int lane) {
      const Location& at = locations_[lane];
      const bool is_global = at.region != nullptr && at.region->space == ptx::StateSpace::global;
      const bool undefined = (value.undefined >> lane & 1) != 0;
      if (is_global && element == 0 && (all_undefined >> lane & 1) != 0)
        explain_undefined(group, value.origin, lane, "is stored in global memory");
      if (undefined && !is_global) stored_origins_[addresses_[lane] + skipped] = value.origin;
      const bool changes = write_value(at.bytes + skipped, operation.width, value.lanes[lane]);
      if (at.defined != nullptr) write_value(at.defined + skipped, operation.width, undefined ? 0 : all_defined);
      if (changes && at.region != nullptr) idle_turns_ = idle_loops_ = 0;
      changed |= (changes ? 1U : 0U) << lane;
    });
    check_races<AccessKind::write>(group, operation, sound, element, changed);
  }
}

void Machine::update_atomically(const Group& group, const Operation& operation, std::uint32_t active) {
  const std::uint32_t sound = resolve(group, operation, active);
  if (operation.releases) ordering_.fence(group.warp.index, active, operation.is_block_scope);
  const Register& b = group[operation.inputs[1]];
  const Register& c = group[operation.inputs[2]];
  for (const Register* value : {&b, &c}) check_defined(group, *value, sound, "is given to an atomic");
  Register& output = group[operation.outputs[0]];
  for_each_lane(sound, [&](int lane) {
    const Location& at = locations_[lane];
    if (!operation.replaces && is_undefined(at.defined, operation.width))
      explain_undefined(group, origin_of(group, 1U << lane, addresses_), lane, "is changed by an atomic");
    const std::uint64_t old = read_value(at.bytes, operation.width, operation.is_signed);
    if (write_value(at.bytes, operation.width, operation.combine(old, b.lanes[lane], c.lanes[lane]))) {
      idle_turns_ = idle_loops_ = 0;
    } else {
      polled_ += addresses_[lane];
    }
    if (at.defined != nullptr) write_value(at.defined, operation.width, all_defined);
    output.lanes[lane] = old;
  });
  check_races<AccessKind::atomic_write>(group, operation, sound, 0, ~0U);
  for_each_lane(active & ~sound, [&](int lane) { output.lanes[lane] = 0; });
  output.undefined &= ~active;
}

}  // namespace cellglass::lab::detail
