__global__ void move(const float* x, const float* v, int n, float dt, float* moved) {
  // Find this thread's index i, return if there is no such particle, and then write moved[i].
}
