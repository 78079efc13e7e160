// Something wrong with a student's kernel, and where.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "engine/core/vector.hpp"

namespace cellglass::lab {

using Dim3 = Vector3<std::uint32_t>;

constexpr std::uint64_t volume(Dim3 size) { return std::uint64_t{size.x} * size.y * size.z; }

struct ThreadId {
  Dim3 block, thread;
};

struct Finding {
  enum class Kind : std::uint8_t {
    race,
    out_of_bounds,
    misaligned,
    uninitialised,
    divergent_barrier,
    too_long,
    compile_error,
    unsupported,
    failed_assert
  };

  Kind kind = Kind::unsupported;
  int line = 0;        ///< in the student's file, from 1; 0 if there is none
  int other_line = 0;  ///< of the earlier access in a race, or of the other barrier
  std::string message;
  std::string element;            ///< such as "counts[3]"
  std::vector<ThreadId> threads;  ///< that at `line`, and then any at `other_line`
  std::uint64_t times = 1;  ///< that it happened at these lines; the rest describes the first, or the widest of a race
};

/// As reports spell it, such as "out-of-bounds".
constexpr const char* name_of(Finding::Kind kind) {
  constexpr const char* names[] = {"race",     "out-of-bounds", "misaligned",  "uninitialised", "divergent-barrier",
                                   "too-long", "compile-error", "unsupported", "failed-assert"};
  return names[static_cast<int>(kind)];
}

}  // namespace cellglass::lab
