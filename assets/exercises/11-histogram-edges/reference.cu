__global__ void histogram(const float* values, int n, const float* edges, int bins, int* counts) {
  extern __shared__ int own[];
  float* own_edges = (float*)(own + bins);
  for (int b = threadIdx.x; b < bins; b += blockDim.x) own[b] = 0;
  for (int b = threadIdx.x; b <= bins; b += blockDim.x) own_edges[b] = edges[b];
  __syncthreads();  // the copies are ready

  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
    float value = values[i];
    if (value < own_edges[0] || value >= own_edges[bins]) continue;
    int low = 0, high = bins;  // own_edges[low] <= value < own_edges[high]
    while (high - low > 1) {
      int middle = (low + high) / 2;
      if (own_edges[middle] <= value) {
        low = middle;
      } else {
        high = middle;
      }
    }
    atomicAdd(&own[low], 1);
  }
  __syncthreads();  // all are counted

  for (int b = threadIdx.x; b < bins; b += blockDim.x) {
    if (own[b] > 0) atomicAdd(&counts[b], own[b]);
  }
}
