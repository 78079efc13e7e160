__global__ void insert(const int* keys, int n, int cells, int capacity, int* counts, int* table) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  int key = keys[i];
  int slot = atomicAdd(&counts[key], 1);
  if (slot < capacity) table[slot * cells + key] = i;
}
