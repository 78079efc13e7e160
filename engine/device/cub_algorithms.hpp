// CUB's scan and sort behind plain functions, so that its headers are compiled once.
#pragma once

#include "engine/device/backend.hpp"

namespace cellglass {

template <class Counter>
void cub_scan(Workspace& workspace, Stream stream, Gate gate, const ScanArrays<Counter>& arrays);

template <class Key>
void cub_sort(Workspace& workspace, Stream stream, const SortArrays<Key>& arrays);

/// Whether this build holds machine code or PTX that the current GPU can run.
bool has_code_for_this_gpu();

}  // namespace cellglass
