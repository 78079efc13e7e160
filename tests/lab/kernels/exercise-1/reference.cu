__global__ void keep_positive(const float* values, int n, int* used, float* kept) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n && values[i] > 0) kept[atomicAdd(used, 1)] = values[i];
}
