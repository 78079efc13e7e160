// Thread i moves particle i. The last block may have threads to spare.
__global__ void move(const float* x, int n, float* out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  out[i] = x[i] + 0.01f;
}
