__device__ int home_slot(int key, int capacity) { return (key * 2654435761u >> 10) % capacity; }

__global__ void insert(const int* keys, int n, int capacity, int* table, int* numbers, int* used) {
  // Probe from the key's home slot. The thread that claims a slot also gives it a number.
}
