// atomicSub returns the old value, so each particle of a cell gets a slot of its own.
__global__ void fill(const int* keys, int n, unsigned int* offsets, int* content) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  unsigned int slot = atomicSub(&offsets[keys[i]], 1) - 1;
  content[slot] = i;
}
