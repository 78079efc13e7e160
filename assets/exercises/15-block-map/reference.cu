__device__ int home_slot(int key, int capacity) { return (key * 2654435761u >> 10) % capacity; }

__global__ void insert(const int* keys, int n, int capacity, int* table, int* numbers, int* used) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  unsigned int present = __ballot_sync(0xffffffff, i < n);
  if (i >= n) return;
  int key = keys[i];
  unsigned int peers = __match_any_sync(present, key);
  int leader = __ffs(peers) - 1;
  if (threadIdx.x % 32 != leader) return;

  for (int slot = home_slot(key, capacity);; slot = (slot + 1) % capacity) {
    int before = atomicCAS(&table[slot], -1, key);
    if (before == -1) numbers[slot] = atomicAdd(used, 1);
    if (before == -1 || before == key) return;
  }
}
