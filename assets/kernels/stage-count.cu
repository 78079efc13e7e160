// keys[i] is the cell of particle i.
__global__ void count(const int* keys, int n, unsigned int* offsets) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  atomicAdd(&offsets[keys[i]], 1);
}
