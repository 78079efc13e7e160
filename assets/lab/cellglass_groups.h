// Cooperative groups within a block, for where NVIDIA's header is absent: its licence keeps it out of the archive.
// This follows the interface in the CUDA programming guide, with tiles of up to 32 threads.
#pragma once

namespace cooperative_groups {

class thread_block {
 public:
  __device__ static void sync() { __syncthreads(); }
  __device__ static unsigned thread_rank() { return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x; }
  __device__ static unsigned num_threads() { return blockDim.x * blockDim.y * blockDim.z; }
  __device__ static unsigned size() { return num_threads(); }
  __device__ static dim3 group_index() { return blockIdx; }
  __device__ static dim3 thread_index() { return threadIdx; }
  __device__ static dim3 dim_threads() { return blockDim; }
  __device__ static dim3 group_dim() { return blockDim; }
};

/// Any set of one warp's lanes, ranked in their order.
class coalesced_group {
 public:
  __device__ explicit coalesced_group(unsigned lanes, unsigned rank = 0, unsigned groups = 1)
      : lanes_(lanes), rank_(rank), groups_(groups) {}

  __device__ void sync() const { __syncwarp(lanes_); }
  __device__ unsigned thread_rank() const { return __popc(lanes_ & ((1u << lane()) - 1)); }
  __device__ unsigned num_threads() const { return __popc(lanes_); }
  __device__ unsigned size() const { return num_threads(); }
  __device__ unsigned meta_group_rank() const { return rank_; }
  __device__ unsigned meta_group_size() const { return groups_; }

  template <class T>
  __device__ T shfl(T value, unsigned rank) const {
    const unsigned source = lane_of(rank % size());
    unsigned words[(sizeof(T) + 3) / 4] = {};
    memcpy(words, &value, sizeof value);
    for (unsigned& word : words) word = __shfl_sync(lanes_, word, source);
    memcpy(&value, words, sizeof value);
    return value;
  }
  template <class T>
  __device__ T shfl_up(T value, unsigned delta) const {
    return shfl(value, thread_rank() >= delta ? thread_rank() - delta : thread_rank());
  }
  template <class T>
  __device__ T shfl_down(T value, unsigned delta) const {
    return shfl(value, thread_rank() + delta < size() ? thread_rank() + delta : thread_rank());
  }
  __device__ int any(int predicate) const { return __any_sync(lanes_, predicate); }
  __device__ int all(int predicate) const { return __all_sync(lanes_, predicate); }
  __device__ unsigned ballot(int predicate) const { return as_ranks(__ballot_sync(lanes_, predicate)); }
  template <class T>
  __device__ unsigned match_any(T value) const { return as_ranks(__match_any_sync(lanes_, value)); }
  template <class T>
  __device__ unsigned match_all(T value, int& same) const { return as_ranks(__match_all_sync(lanes_, value, &same)); }

  __device__ unsigned lanes() const { return lanes_; }
  __device__ static unsigned lane() { return thread_block::thread_rank() % 32; }

 private:
  __device__ unsigned lane_of(unsigned rank) const { return __fns(lanes_, 0, rank + 1); }
  __device__ unsigned as_ranks(unsigned chosen) const {
    unsigned ranks = 0;
    for (unsigned rest = lanes_, rank = 0; rest != 0; rest &= rest - 1, ++rank) ranks |= ((chosen & rest & -rest) != 0) << rank;
    return ranks;
  }

  unsigned lanes_, rank_, groups_;
};

template <unsigned threads, class Parent = void>
class thread_block_tile : public coalesced_group {
  static_assert(threads <= 32 && (threads & (threads - 1)) == 0,
                "without NVIDIA's cooperative_groups.h, a tile has 1, 2, 4, 8, 16 or 32 threads");

 public:
  __device__ thread_block_tile(unsigned rank, unsigned groups)
      : coalesced_group(0xffffffffu >> (32 - threads) << (lane() & ~(threads - 1)), rank, groups) {}
  template <class Other>
  __device__ thread_block_tile(const thread_block_tile<threads, Other>& tile) : coalesced_group(tile) {}

  __device__ static constexpr unsigned num_threads() { return threads; }
  __device__ static constexpr unsigned size() { return threads; }
  template <class T>
  __device__ T shfl_xor(T value, unsigned mask) const { return shfl(value, thread_rank() ^ mask); }
};

__device__ inline thread_block this_thread_block() { return {}; }
__device__ inline coalesced_group coalesced_threads() { return coalesced_group(__activemask()); }

template <unsigned threads, class Parent>
__device__ thread_block_tile<threads, Parent> tiled_partition(const Parent& parent) {
  return {parent.thread_rank() / threads, (parent.size() + threads - 1) / threads};
}
template <class Label>
__device__ coalesced_group labeled_partition(const coalesced_group& group, Label label) {
  return coalesced_group(__match_any_sync(group.lanes(), label));
}
__device__ inline coalesced_group binary_partition(const coalesced_group& group, bool side) {
  return coalesced_group(__match_any_sync(group.lanes(), int{side}), side, 2);
}
template <class Group>
__device__ void sync(const Group& group) { group.sync(); }

template <class T> struct plus { __device__ T operator()(T a, T b) const { return a + b; } };
template <class T> struct less { __device__ T operator()(T a, T b) const { return b < a ? b : a; } };
template <class T> struct greater { __device__ T operator()(T a, T b) const { return a < b ? b : a; } };
template <class T> struct bit_and { __device__ T operator()(T a, T b) const { return a & b; } };
template <class T> struct bit_or { __device__ T operator()(T a, T b) const { return a | b; } };
template <class T> struct bit_xor { __device__ T operator()(T a, T b) const { return a ^ b; } };

template <class T, class Operation = plus<T>>
__device__ T inclusive_scan(const coalesced_group& group, T value, Operation operation = {}) {
  for (unsigned delta = 1; delta < group.size(); delta *= 2) {
    const T before = group.shfl_up(value, delta);
    if (group.thread_rank() >= delta) value = operation(before, value);
  }
  return value;
}
template <class T, class Operation = plus<T>>
__device__ T exclusive_scan(const coalesced_group& group, T value, Operation operation = {}) {
  const T before = group.shfl_up(inclusive_scan(group, value, operation), 1);
  return group.thread_rank() == 0 ? T{} : before;
}
template <class T, class Operation>
__device__ T reduce(const coalesced_group& group, T value, Operation operation) {
  return group.shfl(inclusive_scan(group, value, operation), group.size() - 1);
}

}  // namespace cooperative_groups
