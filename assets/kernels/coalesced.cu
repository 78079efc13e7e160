// A struct of arrays: the x of adjacent particles are adjacent in memory.
__global__ void read_x(const float* x, int n, float* out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  float value = x[i];
  out[i] = 2 * value;
}
