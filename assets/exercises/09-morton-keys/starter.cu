__global__ void morton_keys(const unsigned int* x, const unsigned int* y, const unsigned int* z, int n,
                            unsigned int* keys) {
  // Interleave the bits of x[i], y[i] and z[i] into keys[i].
}
