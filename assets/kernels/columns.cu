// The words of a column are 32 apart, so all lie in one bank.
__global__ void read_tile(const float* x, int n, float* out) {
  __shared__ float tile[32][32];
  int lane = threadIdx.x;
  int i = blockIdx.x * 32 + lane;
  tile[lane][0] = i < n ? x[i] : 0;
  __syncthreads();
  out[i] = tile[31 - lane][0];
}
