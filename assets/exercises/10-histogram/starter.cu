__global__ void histogram(const float* values, int n, float width, int bins, int* counts) {
  // Clear the block's copy, count this block's values into it, and add it to counts.
}
