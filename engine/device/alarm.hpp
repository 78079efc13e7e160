// How a kernel reports trouble without the host waiting: it raises a flag, and every later kernel idles.
#pragma once

#include "engine/device/atomics.hpp"

namespace cellglass {

struct Fault {
  /// In rising order of gravity. If one kernel raises several, the gravest stands.
  enum Kind : std::uint32_t { none, overflow, escape, blow_up };  // NOLINT(performance-enum-size): set atomically

  std::uint32_t kind = none;
  std::uint32_t raised_by = 0;     ///< the launch that raised it, which runs on so that its counts are complete
  const void* buffer = nullptr;    ///< for an overflow, the array that was too small,
  std::uint64_t needed = 0;        ///< and the size that would have been enough
  ParticleId particle = no_index;  ///< for a blow-up, the lowest id involved

  bool overflowed(const void* array) const { return kind == overflow && buffer == array; }
  explicit operator bool() const { return kind != none; }
};

/// Passed as a second argument to any kernel that takes one.
class Alarm {
 public:
  CELLGLASS_HD Alarm(Fault* fault, std::uint32_t launch) : fault_(fault), launch_(launch) {}

  CELLGLASS_HD void overflow(const void* buffer, std::uint64_t needed) const {
    atomic_store(fault_->buffer, buffer);
    atomic_max(fault_->needed, needed);
    raise(Fault::overflow);
  }

  /// A particle has left the part of open space that positions can describe.
  CELLGLASS_HD void escape() const { raise(Fault::escape); }

  CELLGLASS_HD void blow_up(ParticleId particle) const {
    atomic_min(fault_->particle, particle);
    raise(Fault::blow_up);
  }

 private:
  CELLGLASS_HD void raise(Fault::Kind kind) const {
    atomic_max(fault_->kind, kind);
    atomic_store(fault_->raised_by, launch_);
  }

  Fault* fault_;
  std::uint32_t launch_;
};

/// Decides, on the device, whether a launch does its work.
struct Gate {
  /// Stands in Fault::raised_by once a later launch has seen the fault, so that a replay of the first idles too.
  static constexpr std::uint32_t latched = ~0U;

  Fault* fault = nullptr;
  const std::uint32_t* condition = nullptr;  ///< if given, the launch runs only while it is not zero
  std::uint32_t launch = 0;

  CELLGLASS_HD bool admits(bool first_thread) const {
    const std::uint32_t raised_by = fault->raised_by;
    if (raised_by == 0 || raised_by == launch) return condition == nullptr || *condition != 0;
    if (first_thread) fault->raised_by = latched;
    return false;
  }

  CELLGLASS_HD Alarm alarm() const { return {fault, launch}; }
};

}  // namespace cellglass
