__global__ void count(const int* keys, int n, int* counts) {
  // Find the lanes that have this lane's key, and let one of them add their number to its count.
}
