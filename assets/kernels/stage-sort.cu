// A stable sort by rank: a key's place is the number of keys that come before it. A radix sort does far less work.
__global__ void sort(const unsigned long long* keys, const int* values, int n, unsigned long long* sorted_keys,
                     int* sorted_values) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  int place = 0;
  for (int j = 0; j < n; ++j) place += keys[j] < keys[i] || (keys[j] == keys[i] && j < i);
  sorted_keys[place] = keys[i];
  sorted_values[place] = values[i];
}
