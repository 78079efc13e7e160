__global__ void keep_positive(const float* values, int n, int* used, float* kept) {}
