// Cells are one cutoff wide, and the box is not periodic.
__global__ void interact(const float4* positions, int n, const int* offsets, int side, float* out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  float4 p = positions[i];
  int cx = (int)p.x, cy = (int)p.y, cz = (int)p.z;
  float energy = 0;
  for (int z = max(cz - 1, 0); z <= min(cz + 1, side - 1); ++z) {
    for (int y = max(cy - 1, 0); y <= min(cy + 1, side - 1); ++y) {
      int row = (z * side + y) * side;
      int end = offsets[row + min(cx + 2, side)];
#pragma unroll 1
      for (int j = offsets[row + max(cx - 1, 0)]; j < end; ++j) {
        float4 q = positions[j];
        float dx = q.x - p.x, dy = q.y - p.y, dz = q.z - p.z;
        float squared = dx * dx + dy * dy + dz * dz;
        if (squared < 1 && j != i) {
          float sixth = 1 / (squared * squared * squared);
          energy += 4 * sixth * (sixth - 1);
        }
      }
    }
  }
  out[i] = energy;
}
