__global__ void count_neighbours(const float4* positions, int n, const int* offsets, int side, int* neighbours) {
  // Visit the particles of the cells around this one, and count those that are close enough.
}
