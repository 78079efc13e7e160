// Barriers, shuffles, votes, matches, reductions and atomics.
// defaults: grid=4 block=256

#define KERNEL(name) __global__ void name(const unsigned* in, unsigned* out, int n)
#define ID (blockIdx.x * blockDim.x + threadIdx.x)

constexpr unsigned all_lanes = 0xFFFFFFFF;

KERNEL(tree_reduction) {
  __shared__ unsigned sums[256];
  sums[threadIdx.x] = ID < n ? in[ID] : 0;
  for (int half = 128; half > 0; half /= 2) {
    __syncthreads();
    if (threadIdx.x < half) sums[threadIdx.x] += sums[threadIdx.x + half];
  }
  if (threadIdx.x == 0) out[blockIdx.x] = sums[0];
}

KERNEL(reduction_ending_in_one_warp) {  // block=64
  __shared__ unsigned sums[64];
  const int t = threadIdx.x;
  unsigned sum = sums[t] = in[ID];
  __syncthreads();
  if (t >= 32) return;
  for (int half = 32; half > 0; half /= 2) {
    sum += sums[t + half];
    __syncwarp();
    sums[t] = sum;
    __syncwarp();
  }
  if (t == 0) out[blockIdx.x] = sum;
}

KERNEL(double_buffered_scan) {
  __shared__ unsigned sums[2][256];
  const int t = threadIdx.x;
  int from = 0;
  sums[0][t] = in[ID];
  for (int step = 1; step < 256; step *= 2, from ^= 1) {
    __syncthreads();
    sums[from ^ 1][t] = sums[from][t] + (t >= step ? sums[from][t - step] : 0);
  }
  out[ID] = sums[from][t];
}

KERNEL(work_efficient_scan) {  // block=128 shared=1024
  extern __shared__ unsigned tree[];
  const int size = 2 * blockDim.x, t = threadIdx.x;
  for (int k = 0; k < 2; ++k) tree[2 * t + k] = in[2 * ID + k];
  for (int step = 1; step < size; step *= 2) {
    __syncthreads();
    if (const int at = (2 * t + 2) * step - 1; at < size) tree[at] += tree[at - step];
  }
  if (t == 0) tree[size - 1] = 0;
  for (int step = size / 2; step > 0; step /= 2) {
    __syncthreads();
    if (const int at = (2 * t + 2) * step - 1; at < size) {
      const unsigned left = tree[at - step];
      tree[at - step] = tree[at];
      tree[at] += left;
    }
  }
  __syncthreads();
  for (int k = 0; k < 2; ++k) out[2 * ID + k] = tree[2 * t + k];
}

KERNEL(bitonic_sort_in_global) {  // grid=2 block=128
  unsigned* keys = out + blockIdx.x * 128;
  const int t = threadIdx.x;
  keys[t] = in[ID];
  for (int size = 2; size <= 128; size *= 2) {
    for (int step = size / 2; step > 0; step /= 2) {
      __syncthreads();
      if (const int other = t ^ step; other > t && (keys[t] > keys[other]) == ((t & size) == 0)) {
        const unsigned own = keys[t];
        keys[t] = keys[other];
        keys[other] = own;
      }
    }
  }
}

KERNEL(barriers_that_vote) {  // block=100
  const int count = __syncthreads_count(in[ID] & 1);
  const bool all = __syncthreads_and(in[ID] % 200 != 0);
  const bool any = __syncthreads_or(in[ID] % 150 == 0);
  int rounds = 0;
  for (unsigned left = in[ID] % 1000; __syncthreads_or(left > 0); left /= 3) ++rounds;
  out[ID] = count | all << 10 | any << 11 | rounds << 12;
}

__device__ __noinline__ unsigned from_across(unsigned* places, unsigned value) {
  places[threadIdx.x] = value;
  __syncthreads();
  value = places[blockDim.x - 1 - threadIdx.x];
  __syncthreads();
  return value;
}

KERNEL(barriers_in_calls_and_uniform_branches) {
  __shared__ unsigned places[256];
  if (blockIdx.x == 3) return;
  out[ID] = blockIdx.x == 1 ? from_across(places, in[ID]) : from_across(places, from_across(places, ID) * in[ID]);
}

KERNEL(numbered_barriers) {  // block=64
  __shared__ unsigned passed[32];
  if (threadIdx.x < 32) {
    passed[threadIdx.x] = in[ID];
    asm volatile("bar.arrive 1, 64;" ::: "memory");
  } else {
    asm volatile("bar.sync 1, 64;" ::: "memory");
    out[ID] = passed[63 - threadIdx.x];
  }
}

KERNEL(shuffles_of_every_width) {  // grid=1 block=64
  unsigned* own = out + ID * 24;
  for (int width = 1; width <= 32; width *= 2) {
    *own++ = __shfl_sync(all_lanes, in[ID], static_cast<int>(in[ID + 1] % 100) - 30, width);
    *own++ = __shfl_up_sync(all_lanes, in[ID], in[ID + 2] % 9, width);
    *own++ = __shfl_down_sync(all_lanes, in[ID], in[ID + 3] % 9, width);
    *own++ = __shfl_xor_sync(all_lanes, in[ID], in[ID + 4] % 32, width);
  }
}

KERNEL(shuffles_of_wide_values) {
  double sum = in[ID];
  for (int step = 16; step > 0; step /= 2) sum += __shfl_xor_sync(all_lanes, sum, step);
  reinterpret_cast<long long*>(out)[ID] = __shfl_up_sync(all_lanes, static_cast<long long>(sum) * ID, 3);
}

KERNEL(scan_by_shuffles) {
  __shared__ unsigned totals[8];
  const int lane = threadIdx.x % 32, warp = threadIdx.x / 32;
  unsigned sum = in[ID];
  for (int step = 1; step < 32; step *= 2) {
    const unsigned below = __shfl_up_sync(all_lanes, sum, step);
    if (lane >= step) sum += below;
  }
  if (lane == 31) totals[warp] = sum;
  __syncthreads();
  for (int k = 0; k < warp; ++k) sum += totals[k];
  out[ID] = sum;
}

// The upper lanes add values from lanes that take no part, but only lane 0's sum is used.
KERNEL(reduction_in_part_of_a_warp) {
  const unsigned lanes = __ballot_sync(all_lanes, threadIdx.x % 32 < 8);
  if (threadIdx.x % 32 >= 8) return;
  unsigned sum = in[ID];
  for (int step = 4; step > 0; step /= 2) sum += __shfl_down_sync(lanes, sum, step);
  if (threadIdx.x % 32 == 0) out[ID / 32] = sum;
}

KERNEL(shuffles_from_both_arms) {
  if (in[ID] & 1) {
    out[ID] = __shfl_xor_sync(all_lanes, in[ID] / 3, 1);
  } else {
    out[1024 + ID] = __shfl_xor_sync(all_lanes, in[ID + 5] * 5, 1) + 1;
  }
}

KERNEL(halves_of_a_warp_apart) {
  __shared__ unsigned places[256];
  const unsigned half = threadIdx.x & 16 ? 0xFFFF0000 : 0xFFFF;
  unsigned x = in[ID];
  for (int round = 0; round < (threadIdx.x & 16 ? 3 : 1); ++round) {
    places[threadIdx.x] = x;
    __syncwarp(half);
    x = x * 3 + places[threadIdx.x ^ 7];
    __syncwarp(half);
  }
  out[ID] = x;
}

KERNEL(votes) {  // block=80
  const unsigned lanes = threadIdx.x < 64 ? all_lanes : 0xFFFF;
  out[2 * ID] = __ballot_sync(lanes, in[ID] & 2);
  out[2 * ID + 1] = __all_sync(lanes, in[ID] % 40 != 0) | __any_sync(lanes, in[ID] % 40 == 1) << 1 |
                    __uni_sync(lanes, in[ID] % 40 == 2) << 2;
}

KERNEL(matches) {
  int is_same;
  out[4 * ID] = __match_any_sync(all_lanes, in[ID] % 7);
  out[4 * ID + 1] = __match_any_sync(all_lanes, static_cast<unsigned long long>(in[ID] % 3) << 40 | ID % 2);
  out[4 * ID + 2] = __match_all_sync(all_lanes, in[ID] % 50 == 0, &is_same);
  out[4 * ID + 3] = is_same;
}

KERNEL(warp_reductions) {
  const unsigned x = in[ID], peers = __match_any_sync(all_lanes, x % 3);
  unsigned* own = out + 8 * ID;
  own[0] = __reduce_add_sync(all_lanes, x);
  own[1] = __reduce_min_sync(peers, x);
  own[2] = __reduce_max_sync(peers, x);
  own[3] = __reduce_min_sync(all_lanes, static_cast<int>(x));
  own[4] = __reduce_max_sync(peers, static_cast<int>(x));
  own[5] = __reduce_and_sync(peers, x | x >> 1 | x >> 2);
  own[6] = __reduce_or_sync(peers, x & x >> 1 & x >> 2);
  own[7] = __reduce_xor_sync(all_lanes, x);
}

__device__ void update_every_way(unsigned* own, unsigned x) {
  atomicAdd(own, x);
  atomicSub(own + 1, x);
  atomicMax(own + 2, x);
  atomicMin(reinterpret_cast<int*>(own + 3), static_cast<int>(x));
  atomicMax(reinterpret_cast<int*>(own + 4), static_cast<int>(x));
  atomicOr(own + 5, 1U << x % 32 & x);
  atomicXor(own + 6, x);
  atomicInc(own + 7, 10);
  atomicDec(own + 8, 12);
  atomicAdd(reinterpret_cast<float*>(own + 9), static_cast<float>(x % 64) / 4);
  atomicAdd(reinterpret_cast<double*>(own + 10), x);
  atomicAdd(reinterpret_cast<unsigned long long*>(own + 12), x * 977ULL);
  atomicMax(reinterpret_cast<unsigned long long*>(own + 14), x * 0x123456789ULL);
  atomicMin(reinterpret_cast<long long*>(own + 16), static_cast<int>(x) * 1000LL);
  atomicXor(reinterpret_cast<unsigned long long*>(own + 18), x * 0x123456789ULL);
}

KERNEL(global_atomics) { update_every_way(out + in[ID] % 23 * 20, in[ID + 1]); }

KERNEL(shared_atomics) {
  __shared__ __align__(8) unsigned bins[240];
  if (threadIdx.x < 240) bins[threadIdx.x] = 0;
  __syncthreads();
  update_every_way(bins + in[ID] % 12 * 20, in[ID + 1]);
  __syncthreads();
  if (threadIdx.x < 240) out[ID] = bins[threadIdx.x];
}

KERNEL(what_atomics_return) {  // grid=1
  unsigned* own = out + 16 * ID;
  auto* wide = reinterpret_cast<unsigned long long*>(own + 12);
  own[1] = atomicExch(own, in[ID]);
  own[2] = atomicAnd(own, in[ID + 1]);
  own[3] = atomicMin(own, in[ID + 2]);
  own[4] = atomicCAS(own, in[ID + 2], 9);
  own[5] = atomicInc(own, in[ID + 3]);
  own[6] = atomicDec(own, in[ID + 4]);
  own[7] = atomicAdd_block(own, 3) + atomicAdd_system(own, 4);
  own[8] = __float_as_uint(atomicExch(reinterpret_cast<float*>(own), 1e-40F));
  own[9] = __float_as_uint(atomicAdd(reinterpret_cast<float*>(own), 2e-40F));
  own[10] = atomicExch(wide, in[ID] * 99991ULL) + atomicOr(wide, 1ULL << 60) + (atomicAnd(wide, ~0xF0ULL) >> 32);
  own[11] = atomicCAS(wide, *wide ^ ID % 2, 5) + atomicCAS(reinterpret_cast<unsigned short*>(own + 14) + 1, ID % 2, 77);
}

KERNEL(compare_and_swap_loop) {
  unsigned* product = out + in[ID] % 5;
  for (unsigned seen = *product, assumed = ~seen; seen != assumed;) {
    assumed = seen;
    seen = atomicCAS(product, assumed, (assumed + 1) * (in[ID] | 1) - 1);
  }
}

KERNEL(privatised_histogram) {  // block=128
  __shared__ unsigned bins[50];
  if (threadIdx.x < 50) bins[threadIdx.x] = 0;
  __syncthreads();
  for (int i = ID; i < n; i += 512) atomicAdd(&bins[in[i] % 50], 1);
  __syncthreads();
  if (threadIdx.x < 50) atomicAdd(&out[threadIdx.x], bins[threadIdx.x]);
}

// The slots depend on the order of arrival, but the set of them does not.
KERNEL(warp_aggregated_slots) {
  if (ID >= n) return;
  const unsigned cell = in[ID] % 9, peers = __match_any_sync(__activemask(), cell);
  const int lane = threadIdx.x % 32, leader = __ffs(peers) - 1;
  unsigned first;
  if (lane == leader) first = atomicAdd(&out[cell], __popc(peers));
  out[16 + cell * 256 + __shfl_sync(peers, first, leader) + __popc(peers & ((1U << lane) - 1))] = cell + 1;
}

KERNEL(hashed_insertion) {
  const unsigned key = in[ID] % 300 + 1;
  for (unsigned slot = key * 2654435761U >> 23;; slot = (slot + 1) % 512) {
    const unsigned old = atomicCAS(&out[slot], 0, key);
    if (old == 0) atomicAdd(&out[512], 1);
    if (old == 0 || old == key) break;
  }
  __threadfence();
  if (atomicAdd(&out[513], 1) != 1023) return;
  __threadfence();
  for (int slot = 0; slot < 512; ++slot) out[1024 + atomicExch(&out[slot], 0)] = 1;
}

KERNEL(one_flag_from_many_threads) {
  if (in[ID] % 10 == 0) out[0] = 1;
}

KERNEL(last_block_reduction) {  // grid=12 block=64
  __shared__ unsigned sum;
  __shared__ bool is_last;
  if (threadIdx.x == 0) sum = 0;
  __syncthreads();
  atomicAdd(&sum, in[ID]);
  __syncthreads();
  if (threadIdx.x == 0) {
    out[2 + blockIdx.x] = sum;
    __threadfence();
    is_last = atomicInc(&out[0], gridDim.x) == gridDim.x - 1;
    __threadfence();
  }
  __syncthreads();
  if (is_last && threadIdx.x < gridDim.x) atomicAdd(&out[1], out[2 + threadIdx.x]);
}

struct Nearest {
  float distance;
  short which;
};

KERNEL(least_with_its_index) {
  __shared__ Nearest best[256];
  const int t = threadIdx.x;
  best[t] = {static_cast<float>(in[ID] >> 8), static_cast<short>(t)};
  for (int half = 128; half > 0; half /= 2) {
    __syncthreads();
    if (t < half && best[t + half].distance < best[t].distance) best[t] = best[t + half];
  }
  if (t == 0) out[blockIdx.x] = best[0].which + 1;
}

KERNEL(stencil_with_a_halo) {  // grid=2,2 block=16,16
  __shared__ unsigned tile[18][18];
  const int x = blockIdx.x * 16 + threadIdx.x, y = blockIdx.y * 16 + threadIdx.y, i = threadIdx.x + 1,
            j = threadIdx.y + 1;
  tile[j][i] = in[y * 32 + x];
  if (i == 1 && x > 0) tile[j][0] = in[y * 32 + x - 1];
  if (i == 16 && x < 31) tile[j][17] = in[y * 32 + x + 1];
  if (j == 1 && y > 0) tile[0][i] = in[y * 32 + x - 32];
  if (j == 16 && y < 31) tile[17][i] = in[y * 32 + x + 32];
  __syncthreads();
  out[y * 32 + x] = (x > 0 ? tile[j][i - 1] : 0) + (x < 31 ? tile[j][i + 1] : 0) + (y > 0 ? tile[j - 1][i] : 0) +
                    (y < 31 ? tile[j + 1][i] : 0);
}

KERNEL(count_scan_fill_and_search) {  // grid=1
  __shared__ unsigned counts[32], starts[33], members[256];
  const unsigned t = threadIdx.x, x = in[t] % 1024, cell = x / 32;
  if (t < 32) counts[t] = 0;
  __syncthreads();
  const unsigned rank = atomicAdd(&counts[cell], 1);
  __syncthreads();
  if (t == 0) {
    starts[0] = 0;
    for (int k = 0; k < 32; ++k) starts[k + 1] = starts[k] + counts[k];
  }
  __syncthreads();
  members[starts[cell] + rank] = x;
  __syncthreads();
  for (unsigned k = starts[max(cell, 1U) - 1]; k < starts[min(cell + 2, 32U)]; ++k)
    out[t] += __usad(members[k], x, 0) < 32;
}

KERNEL(relaxation_until_nothing_changes) {  // grid=1 block=64
  __shared__ unsigned labels[64];
  __shared__ bool changed;
  const int t = threadIdx.x;
  labels[t] = in[t];
  for (bool again = true; again;) {
    if (t == 0) changed = false;
    __syncthreads();
    const unsigned least = min(labels[t], t % 9 > 0 ? labels[t - 1] : ~0U);
    __syncthreads();
    if (least < labels[t]) {
      labels[t] = least;
      changed = true;
    }
    __syncthreads();
    again = changed;
    __syncthreads();
  }
  out[t] = labels[t];
}

KERNEL(vectors_with_a_member_unset) {
  __shared__ uint4 staged[256];
  staged[threadIdx.x].x = in[ID];
  staged[threadIdx.x].y = in[ID + 1];
  staged[threadIdx.x].z = ID;
  __syncthreads();
  const uint4 other = staged[255 - threadIdx.x];
  out[ID] = other.x * other.y + other.z;
}

// No barrier follows the last step, and the compiler makes every thread load the total that only thread 0 wants.
__device__ const unsigned& total_for_thread_0(const unsigned* in) {
  __shared__ unsigned sums[256];
  sums[threadIdx.x] = in[ID];
  for (int half = 128; half > 0; half /= 2) {
    __syncthreads();
    if (threadIdx.x < half) sums[threadIdx.x] += sums[threadIdx.x + half];
  }
  return sums[0];
}

KERNEL(total_used_in_arithmetic) {
  const unsigned& total = total_for_thread_0(in);
  unsigned result = in[ID];
  if (threadIdx.x == 0) result += total * 3;
  out[ID] = result;
}

KERNEL(total_used_in_a_condition) {
  const unsigned& total = total_for_thread_0(in);
  if (threadIdx.x == 0 && total > 5) out[ID] = 1;
}
