__global__ void fill(const int* keys, int n, const int* offsets, int* cursors, int* content) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  int key = keys[i];
  int rank = atomicAdd(&cursors[key], 1);
  content[offsets[key] + rank] = i;
}
