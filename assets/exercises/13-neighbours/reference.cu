__global__ void count_neighbours(const float4* positions, int n, const int* offsets, int side, int* neighbours) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  float4 p = positions[i];
  int cx = (int)p.x, cy = (int)p.y, cz = (int)p.z;
  int found = 0;
  for (int z = max(cz - 1, 0); z <= min(cz + 1, side - 1); ++z) {
    for (int y = max(cy - 1, 0); y <= min(cy + 1, side - 1); ++y) {
      int row = (z * side + y) * side;
      int begin = offsets[row + max(cx - 1, 0)];
      int end = offsets[row + min(cx + 1, side - 1) + 1];
      for (int j = begin; j < end; ++j) {
        float4 q = positions[j];
        float dx = q.x - p.x, dy = q.y - p.y, dz = q.z - p.z;
        if (dx * dx + dy * dy + dz * dz < 1.0f && j != i) ++found;
      }
    }
  }
  neighbours[i] = found;
}
