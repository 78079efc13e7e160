// What students typically get wrong, or do slowly, in each built-in exercise, as edits of its reference.
#pragma once

#include <string_view>

namespace cellglass::lab {

struct Mistake {
  std::string_view exercise, before, after;
  std::string_view kind;  ///< of a finding; or "wrong" for a wrong element, or "slow" for a missed goal
  std::string_view sign;  ///< part of the finding's line, of the wrong element's message, or of the goal
};

// clang-format off
inline constexpr Mistake typical_mistakes[] = {
    {"move", "if (i >= n) return;", "", "out-of-bounds", "moved[i] ="},
    {"move", "blockIdx.x * blockDim.x + threadIdx.x", "threadIdx.x", "wrong", "moved[256] is never written"},
    {"move", "i >= n", "i >= n - 1", "wrong", "moved[0] is never written"},
    {"move", "moved[i] = x[i] + v[i] * dt;", "if (i == 0) for (; i < n; ++i) moved[i] = x[i] + v[i] * dt;", "slow", "lanes busy"},

    {"cell-keys", "min(max(cell, 0), side - 1)", "min(max(cell, 0), side)", "wrong", "keys["},
    {"cell-keys", "(cz * side + cy) * side + cx", "(cx * side + cy) * side + cz", "wrong", "keys[0] is"},
    {"cell-keys", "i >= n", "i > n", "out-of-bounds", "float4 p ="},
    {"cell-keys", "float4 p = positions[i];", "const float* f = (const float*)positions + 4 * i; float3 p = {f[0], f[1], f[2]};", "slow", "one load"},

    {"count", "atomicAdd(&counts[keys[i]], 1);", "counts[keys[i]]++;", "race", "counts[keys[i]]++"},
    {"count", "counts[keys[i]]", "counts[i]", "wrong", "counts[0] is 1, and should be 0."},
    {"count", "if (i >= n) return;", "", "out-of-bounds", "atomicAdd("},

    {"block-scan", "  __syncthreads();\n", "", "race", "warp_totals["},
    {"block-scan", "int own = i < n ? counts[i] : 0;", "if (i >= n) return;\nint own = counts[i];", "divergent-barrier", "__syncthreads"},
    {"block-scan", "sum - own", "sum", "wrong", ", and should be 0."},
    {"block-scan", "offsets[i] = sum - own;", "{ sum = 0; for (int j = i - threadIdx.x; j < i; ++j) sum += counts[j]; offsets[i] = sum; }", "slow", "each count once"},

    {"grid-scan", "carry += total;", "", "wrong", "offsets[16384] is"},
    {"grid-scan", "__syncthreads();  // the next", "// the next", "race", "warp_totals["},
    {"grid-scan", "totals[blockIdx.x] = total;", "totals[blockIdx.x] += total;", "uninitialised", "+= total;"},
    {"grid-scan", "int sum = warp_inclusive_scan(own);", "__shared__ int s[128]; int t = threadIdx.x; s[t] = own; for (int d = 1; d < 128; d *= 2) { __syncthreads(); int v = t >= d ? s[t - d] : 0; __syncthreads(); s[t] += v; } __syncthreads(); total = s[127]; return s[t] - own; int sum = 0;", "slow", "in registers"},

    {"fill", "atomicAdd(&cursors[key], 1);", "cursors[key]++;", "race", "cursors[key]++"},
    {"fill", "rank] = i;", "rank] = threadIdx.x;", "wrong", "may be in any order"},
    {"fill", "offsets[key] + rank", "offsets[key + 1] + rank", "out-of-bounds", "content[offsets"},

    {"reorder", "positions[sources[i]]", "positions[destinations[i]]", "wrong", "sorted[0] is ("},
    {"reorder", "sorted[i] = positions[sources[i]];", "sorted[i].x = positions[sources[i]].x;", "wrong", "sorted[0] is never written"},
    {"reorder", "sorted[i] = positions[sources[i]];", "((float4*)positions)[i] = sorted[i] = make_float4(0, 0, 0, 0);", "wrong", "positions[0] was changed"},
    {"reorder", "sorted[i] = positions[sources[i]];", "sorted[destinations[i]] = positions[i];", "slow", "Fill every sector"},

    {"slot-table", "if (slot < capacity) ", "", "out-of-bounds", "table[slot"},
    {"slot-table", "slot * cells + key", "key * capacity + slot", "wrong", "should be -1"},
    {"slot-table", "key] = i;", "key] = key;", "wrong", "a particle in this slot's cell"},

    {"morton-keys", "spread(y[i]) << 1 | spread(z[i]) << 2", "spread(z[i]) << 1 | spread(y[i]) << 2", "wrong", "keys[0] is"},
    {"morton-keys", "0x030000ff", "0x000000ff", "wrong", "keys[0] is"},
    {"morton-keys", "const unsigned int* x", "const int* x", "compile-error", "void morton_keys"},
    {"morton-keys", "  v = (v | v << 16)", "unsigned s = 0; for (int b = 0; b < 10; ++b) s |= (v >> b & 1) << 3 * b; return s;\nv = (v | v << 16)", "slow", "several bits"},

    {"histogram", "own[b] = 0;", ";", "uninitialised", "own[b]"},
    {"histogram", "__syncthreads();  // all are counted", "", "race", "own["},
    {"histogram", "(int)floorf(values[i] / width)", "(int)(values[i] / width)", "wrong", "counts[0] is 3, and should be 2."},
    {"histogram", "atomicAdd(&own[bin], 1)", "atomicAdd(&counts[bin], 1)", "slow", "out of global memory"},

    {"histogram-edges", "own_edges[middle] <= value", "own_edges[middle] < value", "wrong", "counts[0] is 2, and should be 1."},
    {"histogram-edges", "high - low > 1", "high > low", "too-long", ""},
    {"histogram-edges", "b <= bins;", "b < bins;", "uninitialised", "own_edges[bins]"},
    {"histogram-edges", "(low + high) / 2", "low + 1", "slow", "halving"},

    {"warp-aggregation", "if (threadIdx.x % 32 == leader) ", "", "wrong", "counts[0] is"},
    {"warp-aggregation", "threadIdx.x % 32 == leader", "threadIdx.x == leader", "wrong", "counts[0] is 16, and should be 20."},
    {"warp-aggregation", "atomicAdd(&counts[key], __popc(peers));", "counts[key] += __popc(peers);", "race", "counts[key] +="},
    {"warp-aggregation", "if (threadIdx.x % 32 == leader) atomicAdd(&counts[key], __popc(peers));", "atomicAdd(&counts[key], 1);", "slow", "Halve"},

    {"neighbours", " && j != i", "", "wrong", "neighbours[0] is 1, and should be 0."},
    {"neighbours", "< 1.0f", "<= 1.0f", "wrong", "neighbours[1] is 22, and should be 21."},
    {"neighbours", "min(cz + 1, side - 1)", "cz + 1", "out-of-bounds", "= offsets["},
    {"neighbours", "for (int j = begin; j < end; ++j)", "for (int j = 0; j < n && y == cy && z == cz; ++j)", "slow", "nearby cells"},
    {"neighbours", "for (int j = begin; j < end; ++j)", "for (int x = max(cx - 1, 0); x <= min(cx + 1, side - 1); ++x) for (int j = offsets[row + x]; j < offsets[row + x + 1]; ++j)", "slow", "one range"},

    {"all-pairs", "__syncthreads();  // everyone", "// everyone", "race", "tile["},
    {"all-pairs", "float4 p = i < n ? bodies[i] : nobody;", "if (i >= n) return;\nfloat4 p = bodies[i];", "divergent-barrier", "__syncthreads"},
    {"all-pairs", "softening * softening", "softening", "wrong", "accelerations[0] is ("},
    {"all-pairs", "float4 q = tile[k];", "float4 q = bodies[min(first + k, n - 1)]; if (first + k >= n) break;", "slow", "tile once"},

    {"block-map", "int before = atomicCAS(&table[slot], -1, key);", "int before = table[slot]; if (before == -1) table[slot] = key;", "race", "table[slot]"},
    {"block-map", "(slot + 1) % capacity", "slot + 1", "out-of-bounds", "atomicCAS"},
    {"block-map", "home_slot(key, capacity);;", "key % capacity;;", "wrong", "that probing can reach"},
    {"block-map", "if (threadIdx.x % 32 != leader) return;", "", "slow", "Insert once"},
};
// clang-format on

}  // namespace cellglass::lab
