__device__ int cell_along(float coordinate, float cell_size, int side) {
  int cell = (int)floorf(coordinate / cell_size);
  return min(max(cell, 0), side - 1);
}

__global__ void cell_keys(const float4* positions, int n, float cell_size, int side, int* keys) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  float4 p = positions[i];
  int cx = cell_along(p.x, cell_size, side);
  int cy = cell_along(p.y, cell_size, side);
  int cz = cell_along(p.z, cell_size, side);
  keys[i] = (cz * side + cy) * side + cx;
}
