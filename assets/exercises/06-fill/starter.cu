__global__ void fill(const int* keys, int n, const int* offsets, int* cursors, int* content) {
  // Claim an element among those of this particle's cell, and write the particle's index there.
}
