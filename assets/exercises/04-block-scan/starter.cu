__global__ void block_scan(const int* counts, int n, int* offsets) {
  // Write to offsets[i] the sum of the counts before i in this block.
}
