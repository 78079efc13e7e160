__global__ void count(const int* keys, int n, int* counts) {
  // Add one to the count of the cell that holds this thread's particle.
}
