// Access patterns, each of which is both loaded and stored. A name says which memory it tests.
// defaults: grid=1 block=32

#define KERNEL(name) __global__ void name(const unsigned* in, unsigned* out, int n)
#define ID (blockIdx.x * blockDim.x + threadIdx.x)

__device__ unsigned scattered(unsigned k, unsigned range) {
  return ((k * k * 40503 + k + 7) * 2654435761U >> 16) % range;
}

template <class T>
__device__ void copy(const unsigned* in, unsigned* out, unsigned at, bool takes_part = true) {
  if (takes_part) reinterpret_cast<T*>(out)[at] = reinterpret_cast<const T*>(in)[at];
}

template <class T>
__device__ void stage(unsigned* out, unsigned at, bool takes_part = true) {
  __shared__ T tile[1056];
  if (takes_part) tile[at] = T{};
  __syncthreads();
  if (takes_part) reinterpret_cast<T*>(out)[ID] = tile[at];
}

KERNEL(global_coalesced) { copy<unsigned>(in, out, ID); }
KERNEL(global_offset_by_one) { copy<unsigned>(in, out, ID + 1); }
KERNEL(global_reversed) { copy<unsigned>(in, out, 31 - ID); }
KERNEL(global_stride_2) { copy<unsigned>(in, out, 2 * ID); }
KERNEL(global_stride_3) { copy<unsigned>(in, out, 3 * ID); }
KERNEL(global_stride_8) { copy<unsigned>(in, out, 8 * ID); }
KERNEL(global_stride_32) { copy<unsigned>(in, out, 32 * ID); }
KERNEL(global_gathered) { copy<unsigned>(in, out, scattered(ID, 256)); }
KERNEL(global_broadcast) { copy<unsigned>(in, out, ID / 32); }
KERNEL(global_odd_lanes) { copy<unsigned>(in, out, ID, ID % 2 == 1); }
KERNEL(global_five_lanes) { copy<unsigned>(in, out, ID, ID < 5); }
KERNEL(global_1_byte) { copy<unsigned char>(in, out, ID); }
KERNEL(global_2_bytes) { copy<unsigned short>(in, out, ID + 3); }
KERNEL(global_8_bytes) { copy<uint2>(in, out, ID); }
KERNEL(global_8_bytes_broadcast) { copy<uint2>(in, out, ID / 32); }
KERNEL(global_8_bytes_gathered) { copy<uint2>(in, out, scattered(ID, 64)); }
KERNEL(global_16_bytes) { copy<uint4>(in, out, ID); }
KERNEL(global_16_bytes_offset) { copy<uint4>(in, out, ID + 1); }
KERNEL(global_16_bytes_broadcast) { copy<uint4>(in, out, ID / 32); }
KERNEL(global_16_bytes_gathered) { copy<uint4>(in, out, scattered(ID, 32)); }
KERNEL(global_12_byte_structs) { copy<uint3>(in, out, ID); }
KERNEL(global_interleaved_lines) { copy<unsigned>(in, out, ID % 8 * 32 + ID / 8); }

KERNEL(global_many_blocks) {  // grid=11 block=100
  if (ID < n) out[ID] = in[ID];
}

KERNEL(global_two_dimensions) {  // block=4,16
  out[threadIdx.x * 16 + threadIdx.y] = in[threadIdx.y * 64 + threadIdx.x];
}

KERNEL(global_uneven_loop) {
  unsigned sum = 0;
#pragma unroll 1
  for (unsigned k = 0; k < scattered(ID, 9); ++k) sum += in[k * 32 + ID];
  out[ID] = sum;
}

KERNEL(global_divergent_arms) {
  if (ID % 3 == 0) {
    out[ID] = in[ID] / n;
  } else {
    out[2 * ID + 64] = in[4 * ID] + in[4 * ID + 256];
  }
}

KERNEL(global_neighbouring_words) { out[ID] = in[2 * ID] + in[2 * ID + 1]; }

KERNEL(global_short_branch) { out[ID] = ID % 8 == 0 ? in[8 * ID] : n; }

// The machine code loads the two members apart, so "ptx" gives what the PTX's own accesses cost.
KERNEL(global_part_of_a_vector) {  // ptx=1,16,1,4,0,0,0,0
  const uint4 four = reinterpret_cast<const uint4*>(in)[ID];
  out[ID] = four.x + four.w;
}

KERNEL(shared_consecutive) { stage<unsigned>(out, ID); }
KERNEL(shared_stride_2) { stage<unsigned>(out, 2 * ID); }
KERNEL(shared_stride_3) { stage<unsigned>(out, 3 * ID); }
KERNEL(shared_stride_8) { stage<unsigned>(out, 8 * ID); }
KERNEL(shared_column_unpadded) { stage<unsigned>(out, 32 * ID); }
KERNEL(shared_column_padded) { stage<unsigned>(out, 33 * ID); }
KERNEL(shared_broadcast) { stage<unsigned>(out, ID / 32); }
KERNEL(shared_four_broadcasts_in_a_bank) { stage<unsigned>(out, ID % 4 * 32); }
KERNEL(shared_gathered) { stage<unsigned>(out, scattered(ID, 256)); }
KERNEL(shared_five_lanes) { stage<unsigned>(out, 32 * ID, ID < 5); }
KERNEL(shared_1_byte) { stage<unsigned char>(out, ID); }
KERNEL(shared_1_byte_stride_32) { stage<unsigned char>(out, 32 * ID); }
KERNEL(shared_2_bytes_stride_4) { stage<unsigned short>(out, 4 * ID); }
KERNEL(shared_8_bytes) { stage<uint2>(out, ID); }
KERNEL(shared_8_bytes_stride_2) { stage<uint2>(out, 2 * ID); }
KERNEL(shared_8_bytes_one_bank) { stage<uint2>(out, 16 * ID); }
KERNEL(shared_8_bytes_broadcast) { stage<uint2>(out, ID / 32); }
KERNEL(shared_8_bytes_in_pairs) { stage<uint2>(out, ID / 2); }
KERNEL(shared_8_bytes_in_pairs_stride_2) { stage<uint2>(out, ID / 2 * 2); }
KERNEL(shared_8_bytes_in_pairs_one_bank) { stage<uint2>(out, ID / 2 * 16); }
KERNEL(shared_8_bytes_two_addresses) { stage<uint2>(out, ID % 2 * 16); }
KERNEL(shared_8_bytes_four_addresses) { stage<uint2>(out, ID % 4 * 16); }
KERNEL(shared_8_bytes_repeated_halves) { stage<uint2>(out, ID % 16); }
KERNEL(shared_8_bytes_halves_apart) { stage<uint2>(out, ID / 16 * 16); }
KERNEL(shared_8_bytes_quarters_apart) { stage<uint2>(out, ID / 8 * 16); }
KERNEL(shared_8_bytes_transposed) { stage<uint2>(out, ID % 4 * 8 + ID / 4); }
KERNEL(shared_8_bytes_gathered) { stage<uint2>(out, scattered(ID, 64)); }
KERNEL(shared_8_bytes_even_lanes) { stage<uint2>(out, ID, ID % 2 == 0); }
KERNEL(shared_8_bytes_five_lanes) { stage<uint2>(out, 16 * ID, ID < 5); }
KERNEL(shared_8_bytes_two_lanes) { stage<uint2>(out, ID, ID % 16 == 0); }
KERNEL(shared_8_bytes_mixed_pairs) { stage<uint2>(out, 16 * (ID < 16 ? ID / 2 : ID / 4 * 2 + ID % 2)); }
KERNEL(shared_16_bytes) { stage<uint4>(out, ID); }
KERNEL(shared_16_bytes_stride_2) { stage<uint4>(out, 2 * ID); }
KERNEL(shared_16_bytes_one_bank) { stage<uint4>(out, 16 * ID); }
KERNEL(shared_16_bytes_broadcast) { stage<uint4>(out, ID / 32); }
KERNEL(shared_16_bytes_in_pairs) { stage<uint4>(out, ID / 2); }
KERNEL(shared_16_bytes_in_pairs_stride_2) { stage<uint4>(out, ID / 2 * 2); }
KERNEL(shared_16_bytes_in_pairs_one_bank) { stage<uint4>(out, ID / 2 * 16); }
KERNEL(shared_16_bytes_two_addresses) { stage<uint4>(out, ID % 2 * 16); }
KERNEL(shared_16_bytes_four_addresses) { stage<uint4>(out, ID % 4 * 16); }
KERNEL(shared_16_bytes_repeated_halves) { stage<uint4>(out, ID % 16); }
KERNEL(shared_16_bytes_halves_apart) { stage<uint4>(out, ID / 16 * 16); }
KERNEL(shared_16_bytes_quarters_apart) { stage<uint4>(out, ID / 8 * 16); }
KERNEL(shared_16_bytes_transposed) { stage<uint4>(out, ID % 4 * 8 + ID / 4); }
KERNEL(shared_16_bytes_gathered) { stage<uint4>(out, scattered(ID, 64)); }
KERNEL(shared_16_bytes_even_lanes) { stage<uint4>(out, ID, ID % 2 == 0); }
KERNEL(shared_16_bytes_five_lanes) { stage<uint4>(out, 16 * ID, ID < 5); }
KERNEL(shared_16_bytes_two_lanes) { stage<uint4>(out, ID, ID % 16 == 0); }
KERNEL(shared_16_bytes_mixed_pairs) { stage<uint4>(out, 16 * (ID < 16 ? ID / 2 : ID / 4 * 2 + ID % 2)); }

// Many random requests in one kernel. Lanes share an address if they differ only in the bits of `alike`.
template <class T>
__device__ void stage_at_random(const unsigned* in, unsigned* out) {
#pragma unroll 1
  for (int round = 0; round < 100; ++round) {
    const unsigned* drawn = in + 70 * round;
    const unsigned alike = drawn[64] % 2 == 0 ? drawn[65] % 4 : drawn[65] % 32;
    const unsigned lanes = drawn[66] % 3 == 0   ? ~0U
                           : drawn[66] % 3 == 1 ? drawn[67]
                                                : drawn[67] & drawn[68] & drawn[69];
    stage<T>(out, drawn[ID & ~alike] % 96, lanes >> ID & 1);
    __syncthreads();
  }
}

KERNEL(shared_2_bytes_at_random) { stage_at_random<unsigned short>(in, out); }
KERNEL(shared_4_bytes_at_random) { stage_at_random<unsigned>(in, out); }
KERNEL(shared_8_bytes_at_random) { stage_at_random<uint2>(in, out); }
KERNEL(shared_16_bytes_at_random) { stage_at_random<uint4>(in, out); }

// The machine code merges the four stores into one.
KERNEL(shared_neighbouring_words) {  // ptx=0,0,1,4,4,12,4,12
  __shared__ unsigned tile[128];
  for (int k = 0; k < 4; ++k) tile[4 * ID + k] = ID + k;
  __syncthreads();
  unsigned sum = 0;
  for (int k = 0; k < 4; ++k) sum += tile[4 * (31 - ID) + k];
  out[ID] = sum;
}

KERNEL(shared_interleaved_reduction) {  // block=128
  __shared__ unsigned sums[128];
  sums[ID] = ID;
  for (unsigned step = 1; step < blockDim.x; step *= 2) {
    __syncthreads();
    if (2 * step * ID < blockDim.x) sums[2 * step * ID] += sums[2 * step * ID + step];
  }
  if (ID == 0) out[0] = sums[0];
}
