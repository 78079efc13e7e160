// Launching a query so that it can be cancelled, and refusing an answer that cannot fit. Include it from .cu files.
#pragma once

#include <chrono>

#include "engine/core/errors.hpp"
#include "engine/core/progress.hpp"
#include "engine/core/text.hpp"
#include "engine/device/launch.hpp"

namespace cellglass::detail {

/// The body adds its member `first` to its index. A CPU reports between parts that take a few hundredths of a second.
template <class Body>
void launch_in_parts(Device& device, const char* label, Index count, Body body, const Progress& progress) {
  if (device.is_gpu() || !progress) return launch(device, {label}, count, body);
  using namespace std::chrono_literals;
  constexpr Index least = 32;
  const Index most = 16384 * device.options().threads;
  for (Index size = 8 * least; body.first < count;) {
    const auto start = std::chrono::steady_clock::now();
    launch(device, {label}, min(size, count - body.first), body);
    body.first += size;
    size = clamped(std::chrono::steady_clock::now() - start < 25ms ? 2 * size : size / 2, least, most);
    if (body.first < count) progress(static_cast<double>(body.first) / count, label);
  }
}

/// Throws CapacityError. Asking a GPU what is free takes a while, so small answers are taken on trust.
inline void check_answer_fits(Device& device, double entries, std::size_t bytes_each, bool is_estimate = false) {
  const double bytes = entries * static_cast<double>(bytes_each);
  if (bytes < 0x1p29) return;
  const auto free = static_cast<double>(device.backend().free_bytes());
  if (bytes <= (is_estimate ? 2 * free : free)) return;
  const std::string number =
      is_estimate ? "about " + significant(entries, 2) : with_commas(static_cast<std::uint64_t>(entries));
  throw CapacityError(concatenated("the answer has ", number, " neighbours and needs ", as_bytes(bytes), ", but ",
                                   as_bytes(free), " is free (", device.backend().name(), ")"));
}

}  // namespace cellglass::detail
