__global__ void accelerate(const float4* bodies, int n, float softening, float3* accelerations) {
  // Sum the pull of every body on this thread's body, one tile at a time.
}
