__global__ void reorder(const float4* positions, const int* sources, const int* destinations, int n, float4* sorted) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  sorted[i] = positions[sources[i]];
}
