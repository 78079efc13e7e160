// One block of 256 threads, which takes 256 values at a time.
__global__ void scan(unsigned int* values, int n) {
  __shared__ unsigned int tile[256];
  int t = threadIdx.x;
  unsigned int carry = 0;
  for (int first = 0; first < n; first += 256) {
    tile[t] = first + t < n ? values[first + t] : 0;
    for (int distance = 1; distance < 256; distance *= 2) {
      __syncthreads();
      unsigned int earlier = t >= distance ? tile[t - distance] : 0;
      __syncthreads();
      tile[t] += earlier;
    }
    __syncthreads();
    if (first + t < n) values[first + t] = carry + tile[t];
    carry += tile[255];
    __syncthreads();
  }
}
