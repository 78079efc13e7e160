__global__ void cell_keys(const float4* positions, int n, float cell_size, int side, int* keys) {
  // Find the cell of this thread's particle along each axis, and write its key.
}
