__global__ void reorder(const float4* positions, const int* sources, const int* destinations, int n, float4* sorted) {
  // Copy one position to its place in sorted.
}
