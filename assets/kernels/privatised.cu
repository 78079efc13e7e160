// A block counts in its own copy, in shared memory, and then adds that to the global counters.
__global__ void count(const int* keys, int n, int cells, int* counts) {
  extern __shared__ int own[];
  for (int c = threadIdx.x; c < cells; c += blockDim.x) own[c] = 0;
  __syncthreads();
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) atomicAdd(&own[keys[i]], 1);
  __syncthreads();
  for (int c = threadIdx.x; c < cells; c += blockDim.x) {
    if (own[c] > 0) atomicAdd(&counts[c], own[c]);
  }
}
