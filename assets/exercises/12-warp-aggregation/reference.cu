__global__ void count(const int* keys, int n, int* counts) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  unsigned int present = __ballot_sync(0xffffffff, i < n);
  if (i >= n) return;
  int key = keys[i];
  unsigned int peers = __match_any_sync(present, key);
  int leader = __ffs(peers) - 1;
  if (threadIdx.x % 32 == leader) atomicAdd(&counts[key], __popc(peers));
}
