__global__ void move(const float* x, const float* v, int n, float dt, float* moved) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  moved[i] = x[i] + v[i] * dt;
}
