__global__ void scan_blocks(const int* counts, int n, int* offsets, int* totals) {
  // Scan this block's counts into offsets, and write their sum to totals[blockIdx.x].
}

__global__ void scan_totals(int* totals, int blocks) {
  // Replace the totals by their exclusive scan.
}

__global__ void add_totals(const int* totals, int n, int* offsets) {
  // Add the sum of all the earlier blocks to this thread's offset.
}
