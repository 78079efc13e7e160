// A position is three coordinates and an id. Velocities and the rest are gathered in the same way.
__global__ void reorder(const uint4* next, const int* content, int n, uint4* current) {
  int slot = blockIdx.x * blockDim.x + threadIdx.x;
  if (slot < n) current[slot] = next[content[slot]];
}
