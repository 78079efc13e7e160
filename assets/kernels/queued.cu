// Each particle adds one to its cell's counter in global memory.
__global__ void count(const int* keys, int n, int* counts) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  atomicAdd(&counts[keys[i]], 1);
}
