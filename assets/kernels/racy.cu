// Wrong: an increment is a load, an addition and a store, and another thread can come between them.
__global__ void count(const int* keys, int n, int* counts) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  int key = keys[i];
  int old = counts[key];
  counts[key] = old + 1;
}
