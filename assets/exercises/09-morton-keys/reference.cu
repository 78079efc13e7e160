// Moves bit b to bit 3b, for b from 0 to 9.
__device__ unsigned int spread(unsigned int v) {
  v = (v | v << 16) & 0x030000ff;
  v = (v | v << 8) & 0x0300f00f;
  v = (v | v << 4) & 0x030c30c3;
  v = (v | v << 2) & 0x09249249;
  return v;
}

__global__ void morton_keys(const unsigned int* x, const unsigned int* y, const unsigned int* z, int n,
                            unsigned int* keys) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  keys[i] = spread(x[i]) | spread(y[i]) << 1 | spread(z[i]) << 2;
}
