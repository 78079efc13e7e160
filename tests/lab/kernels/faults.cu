// Kernels with one planted fault each. "finds" marks the line and kind of the finding, and "other" its other line.
// Only those that name a tool of compute-sanitizer are harmless enough to run on a GPU, and only under that tool.
// "missed" marks a limit of the interpreter that docs/lab-evidence.md states.
// defaults: grid=1 block=64 n=8200
#include <cassert>

#define KERNEL(name) __global__ void name(const unsigned* in, unsigned* out, int n)
#define ID (blockIdx.x * blockDim.x + threadIdx.x)

KERNEL(missing_barrier) {  // tool=racecheck
  __shared__ unsigned tile[64];
  tile[ID] = in[ID];        // other
  out[ID] = tile[63 - ID];  // finds race
}

KERNEL(missing_second_barrier) {  // tool=racecheck
  __shared__ unsigned tile[64];
  for (int round = 0; round < n % 7; ++round) {
    tile[ID] = in[ID + round];  // other
    __syncthreads();
    out[ID] += tile[63 - ID];  // finds race
  }
}

KERNEL(scan_in_place) {  // tool=racecheck
  __shared__ unsigned sums[64];
  sums[ID] = in[ID];
  for (int step = 1; step < 64; step *= 2) {
    __syncthreads();
    if (ID >= step) sums[ID] += sums[ID - step];  // finds race other
  }
  out[ID] = sums[ID];
}

KERNEL(lockstep_assumed) {  // block=32 tool=racecheck
  __shared__ volatile unsigned tile[32];
  tile[ID] = in[ID];       // other
  out[ID] = tile[ID ^ 1];  // finds race
}

KERNEL(warp_barrier_between_warps) {  // tool=racecheck
  __shared__ unsigned tile[64];
  tile[ID] = in[ID];  // other
  __syncwarp();
  out[ID] = tile[ID % 32];  // finds race
}

KERNEL(shuffle_taken_for_a_barrier) {  // block=32 tool=racecheck
  __shared__ volatile unsigned tile[32];
  tile[ID] = in[ID];  // other
  const unsigned first = __shfl_sync(0xFFFFFFFF, in[ID], 0);
  out[ID] = first + tile[ID ^ 1];  // finds race
}

KERNEL(shared_count_without_atomic) {  // tool=racecheck
  __shared__ unsigned bins[64];
  bins[ID] = 0;
  __syncthreads();
  ++bins[in[ID] % 8];  // finds race other
  __syncthreads();
  out[ID] = bins[ID];
}

KERNEL(two_writers) {  // tool=racecheck
  __shared__ unsigned winner;
  if (ID % 32 == 0) winner = in[ID];  // finds race other
  __syncthreads();
  out[ID] = winner;
}

KERNEL(read_during_atomics) {  // tool=racecheck
  __shared__ unsigned total;
  if (ID == 0) total = 0;
  __syncthreads();
  atomicAdd(&total, in[ID]);     // other
  if (ID == 63) out[0] = total;  // finds race
}

KERNEL(byte_within_a_word) {  // tool=racecheck
  __shared__ unsigned words[2];
  if (ID == 0) words[n % 2] = in[0];                                      // other
  if (ID == 32) out[0] = reinterpret_cast<unsigned char*>(words)[n % 7];  // finds race
}

KERNEL(global_count_without_atomic) {  // tool=racecheck
  ++out[in[ID] % 8];                   // finds race other
}

KERNEL(race_between_blocks) {  // grid=2 tool=racecheck
  out[ID] = in[ID];            // other
  __syncthreads();
  out[128 + ID] = out[threadIdx.x];  // finds race
}

KERNEL(cleared_by_the_first_block) {  // grid=2 tool=racecheck
  if (ID == 0) out[0] = 0;            // other
  __syncthreads();
  atomicAdd(out, in[ID]);  // finds race
}

KERNEL(last_block_without_fence) {              // grid=4 block=1 tool=racecheck
  out[2 + ID] = in[ID];                         // other
  if (atomicAdd(out, 1) == 3) out[1] = out[2];  // finds race
}

KERNEL(fence_for_the_block_only) {  // grid=4 block=1 tool=racecheck
  out[2 + ID] = in[ID];             // other
  __threadfence_block();
  if (atomicAdd(out, 1) == 3) out[1] = out[2];  // finds race
}

KERNEL(write_after_the_fence) {  // grid=4 block=1 tool=racecheck
  __threadfence();
  out[2 + ID] = in[ID];                         // other
  if (atomicAdd(out, 1) == 3) out[1] = out[2];  // finds race
}

KERNEL(one_reader_left_out) {  // missed=1 block=32 tool=racecheck
  __shared__ unsigned value;
  if (ID == 0) value = in[0];
  __syncwarp();
  out[ID] = value;  // other
  if (ID != 5) __syncwarp(~(1U << 5));
  if (ID == 0) *static_cast<volatile unsigned*>(&value) = 1;  // finds race
}

KERNEL(block_atomics_between_blocks) {  // missed=1 grid=2 tool=racecheck
  atomicAdd_block(out, in[ID]);         // finds race other
}

KERNEL(write_past_the_end) {  // tool=memcheck
  out[n - 63 + ID] = 1;       // finds out-of-bounds
}

KERNEL(read_past_the_end) {   // tool=memcheck
  out[ID] = in[n - 62 + ID];  // finds out-of-bounds
}

KERNEL(atomic_past_the_end) {  // tool=memcheck
  atomicAdd(&out[n - ID], 1);  // finds out-of-bounds
}

KERNEL(past_a_shared_array) {  // block=40 tool=memcheck
  __shared__ unsigned tile[40];
  tile[ID] = in[ID];
  __syncthreads();
  out[ID] = tile[ID + 1];  // finds out-of-bounds
}

KERNEL(into_the_next_shared_array) {  // tool=memcheck
  __shared__ unsigned first[64], second[64];
  first[ID] = in[ID];
  second[ID] = in[ID + 64];
  __syncthreads();
  out[ID] = second[63 - ID];
  out[64 + ID] = first[ID + 1];  // finds out-of-bounds
}

KERNEL(too_little_dynamic_shared) {  // block=42 shared=160 tool=memcheck
  extern __shared__ unsigned room[];
  room[ID] = in[ID];  // finds out-of-bounds
}

KERNEL(read_before_the_start) {
  out[ID] = in[static_cast<int>(ID) - 1];  // finds out-of-bounds
}

KERNEL(unsigned_index_wraps_round) {
  out[ID] = in[ID - 1];  // finds out-of-bounds
}

KERNEL(past_a_local_array) {
  unsigned own[8];
  for (int k = 0; k < 8; ++k) own[k] = in[k];
  out[ID] = own[ID % 9];  // finds out-of-bounds
}

__constant__ unsigned table[4] = {1, 2, 3, 4};

KERNEL(past_a_constant_array) {
  out[ID] = table[ID % 5];  // finds out-of-bounds
}

KERNEL(null_pointer) {
  *reinterpret_cast<unsigned**>(out)[ID] = 1;  // finds out-of-bounds
}

KERNEL(misaligned_vector_load) {                                  // tool=memcheck
  const uint4 four = reinterpret_cast<const uint4*>(in + 1)[ID];  // finds misaligned
  out[ID] = four.x + four.y + four.z + four.w;
}

KERNEL(misaligned_store) {                                                    // tool=memcheck
  reinterpret_cast<unsigned*>(reinterpret_cast<char*>(out) + n % 3)[ID] = 1;  // finds misaligned
}

KERNEL(misaligned_shared_double) {  // shared=1024 tool=memcheck
  extern __shared__ unsigned room[];
  reinterpret_cast<double*>(room + n % 3)[ID] = in[ID];  // finds misaligned
}

KERNEL(sum_into_unset_global) {  // unset=1 tool=initcheck
  out[ID] += in[ID];             // finds uninitialised
}

KERNEL(atomic_on_unset_global) {   // unset=1 tool=initcheck
  atomicAdd(&out[in[ID] % 8], 1);  // finds uninitialised
}

KERNEL(bins_never_cleared) {  // tool=initcheck
  __shared__ unsigned bins[64];
  atomicAdd(&bins[ID], 1);  // finds uninitialised
  __syncthreads();
  out[ID] = bins[63 - ID];
}

KERNEL(tile_partly_filled) {  // tool=initcheck
  __shared__ unsigned tile[64];
  if (ID < 50) tile[ID] = in[ID];
  __syncthreads();
  const unsigned value = tile[63 - ID];  // finds uninitialised
  out[ID] = value * 3;                   // other
}

KERNEL(local_array_partly_set) {  // tool=initcheck
  unsigned own[8];
  for (int k = 0; k < n % 7; ++k) own[k] = in[k];
  out[ID] = own[ID % 8];  // finds uninitialised
}

KERNEL(sum_never_zeroed) {  // tool=initcheck
  float sum;
  for (int k = 0; k < n % 7; ++k) sum += in[ID + k];
  reinterpret_cast<float*>(out)[ID] = sum;  // finds uninitialised
}

KERNEL(shuffle_from_an_absent_lane) {                          // block=32 tool=synccheck
  if (ID < 16) out[ID] = __shfl_down_sync(0xFFFF, in[ID], 4);  // finds uninitialised
}

KERNEL(warp_returns_before_barrier) {  // tool=synccheck
  if (ID >= 32) return;
  out[ID] = in[ID];
  __syncthreads();  // finds divergent-barrier
  out[64 + ID] = out[31 - ID];
}

KERNEL(lanes_return_before_barrier) {  // tool=synccheck
  if (ID >= 50) return;
  out[ID] = in[ID];
  __syncthreads();  // finds divergent-barrier
  out[64 + ID] = out[49 - ID];
}

KERNEL(barrier_in_each_arm) {
  if (ID < 32) {
    out[ID] = in[ID];
    __syncthreads();  // finds divergent-barrier
    out[64 + ID] = 1;
  } else {
    atomicAdd(out + 200, 1);
    __syncthreads();  // other
    atomicAdd(out + 201, 1);
  }
}

KERNEL(barrier_in_an_uneven_loop) {
  for (int i = ID; i < n % 8100; i += 64) {
    out[i] = in[i];
    __syncthreads();  // finds divergent-barrier
  }
}

KERNEL(lane_outside_its_own_mask) {
  out[ID] = __ballot_sync(0xFFFF, in[ID] & 1);  // finds divergent-barrier
}

KERNEL(full_mask_in_a_branch) {
  if (ID % 32 < 16) out[ID] = __shfl_xor_sync(0xFFFFFFFF, in[ID], 1);  // finds divergent-barrier
  __syncthreads();                                                     // other
}

KERNEL(endless_loop) {
  for (unsigned i = 2 * ID; i != n + 1; i += 2) out[ID] += in[i % 64];  // finds too-long
}

KERNEL(lock_never_released) {
  while (atomicCAS(out, 0, 1) != 0) continue;  // finds too-long
}

KERNEL(waiting_for_a_later_block) {  // grid=2 block=1
  atomicAdd(out, 1);
  while (atomicAdd(out, 0) < gridDim.x) continue;  // finds too-long
}

__device__ __noinline__ unsigned bottomless(const unsigned* in, unsigned k);

KERNEL(endless_recursion) {  // block=1
  out[ID] = bottomless(in, 2 * n);
}

__device__ unsigned bottomless(const unsigned* in, unsigned k) {
  return k == 1 ? 0 : in[bottomless(in, k + 2) % 64];  // finds too-long
}

KERNEL(texture_fetch) {
  out[ID] = tex1Dfetch<unsigned>(in[0], ID);  // finds unsupported
}

KERNEL(heap_allocation) {
  reinterpret_cast<void**>(out)[ID] = malloc(16);  // finds unsupported
}

KERNEL(false_assertion) {
  assert(ID < 63);  // finds failed-assert
}

KERNEL(read_by_the_wrong_thread_in_a_condition) {
  __shared__ unsigned value;
  if (ID == 0) value = 9;
  __syncthreads();
  if (ID == 0) value = in[0];  // other
  out[64 + ID] = in[ID] / n;
  asm volatile("" ::: "memory");
  if (ID == 40 && value > 5) out[0] = 1;  // finds race
}
