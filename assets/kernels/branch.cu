// Particles in odd cells take one path, and the rest another.
__global__ void branch(const int* keys, const float* x, int n, float* out, int* sums) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  float value = x[i];
  if (keys[i] % 2 == 1) {
    value = (value * value + 1) * (value * value - 2) * (value + 3);
    out[i] = value * value + 4;
  } else {
    int whole = (int)value;
    sums[i] = (whole * whole + 1) * (whole + 2) * (whole - 3);
  }
  out[i] += 1;
}
