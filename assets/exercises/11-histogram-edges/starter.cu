__global__ void histogram(const float* values, int n, const float* edges, int bins, int* counts) {
  // Find each value's bin by a binary search of the edges, and count it.
}
