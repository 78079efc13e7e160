__global__ void insert(const int* keys, int n, int cells, int capacity, int* counts, int* table) {
  // Count this thread's particle, and put its index in a slot of its cell if one is free.
}
