// The sum of the values of this lane and all lower lanes.
__device__ int warp_inclusive_scan(int value) {
  for (int distance = 1; distance < 32; distance *= 2) {
    int lower = __shfl_up_sync(0xffffffff, value, distance);
    if (threadIdx.x % 32 >= distance) value += lower;
  }
  return value;
}

__global__ void block_scan(const int* counts, int n, int* offsets) {
  __shared__ int warp_totals[8];
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int warp = threadIdx.x / 32;
  int own = i < n ? counts[i] : 0;
  int sum = warp_inclusive_scan(own);
  if (threadIdx.x % 32 == 31) warp_totals[warp] = sum;
  __syncthreads();
  for (int lower = 0; lower < warp; ++lower) sum += warp_totals[lower];
  if (i < n) offsets[i] = sum - own;
}
