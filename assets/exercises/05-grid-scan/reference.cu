// The sum of the values of this lane and all lower lanes.
__device__ int warp_inclusive_scan(int value) {
  for (int distance = 1; distance < 32; distance *= 2) {
    int lower = __shfl_up_sync(0xffffffff, value, distance);
    if (threadIdx.x % 32 >= distance) value += lower;
  }
  return value;
}

// The sum of the values of all lower threads. Every thread of the block must call it, and each is told the total.
__device__ int block_exclusive_scan(int own, int& total) {
  __shared__ int warp_totals[4];
  int sum = warp_inclusive_scan(own);
  if (threadIdx.x % 32 == 31) warp_totals[threadIdx.x / 32] = sum;
  __syncthreads();
  total = 0;
  for (int warp = 0; warp < 4; ++warp) {
    if (warp == threadIdx.x / 32) sum += total;
    total += warp_totals[warp];
  }
  return sum - own;
}

__global__ void scan_blocks(const int* counts, int n, int* offsets, int* totals) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int total;
  int offset = block_exclusive_scan(i < n ? counts[i] : 0, total);
  if (i < n) offsets[i] = offset;
  if (threadIdx.x == 0) totals[blockIdx.x] = total;
}

__global__ void scan_totals(int* totals, int blocks) {
  int carry = 0;
  for (int first = 0; first < blocks; first += blockDim.x) {
    int b = first + threadIdx.x;
    int total;
    int offset = block_exclusive_scan(b < blocks ? totals[b] : 0, total);
    if (b < blocks) totals[b] = carry + offset;
    carry += total;
    __syncthreads();  // the next round writes warp_totals again
  }
}

__global__ void add_totals(const int* totals, int n, int* offsets) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) offsets[i] += totals[blockIdx.x];
}
