__global__ void histogram(const float* values, int n, float width, int bins, int* counts) {
  extern __shared__ int own[];
  for (int b = threadIdx.x; b < bins; b += blockDim.x) own[b] = 0;
  __syncthreads();  // all are clear

  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
    int bin = (int)floorf(values[i] / width);
    if (bin >= 0 && bin < bins) atomicAdd(&own[bin], 1);
  }
  __syncthreads();  // all are counted

  for (int b = threadIdx.x; b < bins; b += blockDim.x) {
    if (own[b] > 0) atomicAdd(&counts[b], own[b]);
  }
}
