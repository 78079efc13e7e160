// An inclusive scan of 16 counts. At each level, every element adds the one that is `distance` before it.
__global__ void scan(const int* counts, int n, int* sums) {
  __shared__ int tile[16];
  int t = threadIdx.x, i = blockIdx.x * 16 + t;
  tile[t] = i < n ? counts[i] : 0;
  for (int distance = 1; distance < 16; distance *= 2) {
    __syncthreads();  // the last level is written
    int sum = t >= distance ? tile[t] + tile[t - distance] : 0;
    __syncthreads();  // everyone has read it
    if (t >= distance) tile[t] = sum;
  }
  sums[i] = tile[t];
}
