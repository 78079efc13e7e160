__global__ void accelerate(const float4* bodies, int n, float softening, float3* accelerations) {
  __shared__ float4 tile[128];
  const float4 nobody = make_float4(0, 0, 0, 0);
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float4 p = i < n ? bodies[i] : nobody;
  float3 a = make_float3(0, 0, 0);
  for (int first = 0; first < n; first += 128) {
    int j = first + threadIdx.x;
    tile[threadIdx.x] = j < n ? bodies[j] : nobody;
    __syncthreads();  // the tile is loaded
    for (int k = 0; k < 128; ++k) {
      float4 q = tile[k];
      float dx = q.x - p.x, dy = q.y - p.y, dz = q.z - p.z;
      float inverse = rsqrtf(dx * dx + dy * dy + dz * dz + softening * softening);
      float scale = q.w * inverse * inverse * inverse;
      a.x += scale * dx;
      a.y += scale * dy;
      a.z += scale * dz;
    }
    __syncthreads();  // everyone has finished with it
  }
  if (i < n) accelerations[i] = a;
}
