// A row of the tile is 32 words in a row, one in each bank.
__global__ void read_tile(const float* x, int n, float* out) {
  __shared__ float tile[32][32];
  int lane = threadIdx.x;
  int i = blockIdx.x * 32 + lane;
  tile[0][lane] = i < n ? x[i] : 0;
  __syncthreads();
  out[i] = tile[0][31 - lane];
}
