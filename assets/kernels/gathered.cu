// The particles are visited in a shuffled order.
__global__ void read_x(const float* x, const int* order, int n, float* out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  int j = order[i];
  float value = x[j];
  out[i] = 2 * value;
}
