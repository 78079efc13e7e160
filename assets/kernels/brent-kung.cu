// An inclusive scan of 16 counts. Sums are gathered up a tree, and then handed down to the elements between.
__global__ void scan(const int* counts, int n, int* sums) {
  __shared__ int tile[16];
  int t = threadIdx.x, i = blockIdx.x * 16 + t;
  tile[t] = i < n ? counts[i] : 0;
  for (int distance = 1; distance < 16; distance *= 2) {
    __syncthreads();
    if ((t + 1) % (2 * distance) == 0) tile[t] += tile[t - distance];
  }
  for (int distance = 4; distance > 0; distance /= 2) {
    __syncthreads();
    if ((t + 1) % (2 * distance) == distance && t > distance) tile[t] += tile[t - distance];
  }
  sums[i] = tile[t];
}
