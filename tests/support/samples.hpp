// The files of tests/samples, and the twelve particles that each holds.
#pragma once

#include "engine/core/embedded.hpp"
#include "tests/support/support.hpp"

namespace cellglass {

std::span<const EmbeddedFile> embedded_samples();

inline Path sample_in(const Scratch& scratch, const std::string& name) {
  return scratch.write(name, find_embedded(embedded_samples(), name));
}

inline Vec3d sample_point(int k) {
  const int row = k / 4;
  return {0.25 + 0.75 * (k % 4), 0.5 + 1.25 * row, 0.125 + 0.375 * k};
}

}  // namespace cellglass
