// An array of structs: each x has a y, a z and a w after it.
__global__ void read_x(const float4* positions, int n, float* out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  float value = positions[i].x;
  out[i] = 2 * value;
}
