// The lanes of a warp that share a cell choose a leader, which adds for them all.
__global__ void count(const int* keys, int n, int* counts) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  unsigned int present = __ballot_sync(0xffffffff, i < n);
  if (i >= n) return;
  unsigned int peers = __match_any_sync(present, keys[i]);
  bool leads = threadIdx.x % 32 == __ffs(peers) - 1;
  if (leads) atomicAdd(&counts[keys[i]], __popc(peers));
}
