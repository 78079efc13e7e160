// Cooperative groups within a block.
// defaults: grid=2 block=128
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>

#define KERNEL(name) __global__ void name(const unsigned* in, unsigned* out, int n)
#define ID (blockIdx.x * blockDim.x + threadIdx.x)

namespace cg = cooperative_groups;

KERNEL(block_group) {  // block=8,4,3
  __shared__ unsigned places[96];
  const cg::thread_block block = cg::this_thread_block();
  places[block.thread_rank()] = in[cg::this_grid().thread_rank()];
  block.sync();
  out[block.group_index().x * block.size() + block.thread_rank()] = places[95 - block.thread_rank()];
}

KERNEL(tiles_of_eight) {
  const auto tile = cg::tiled_partition<8>(cg::this_thread_block());
  out[3 * ID] = tile.shfl(in[ID], 3) + tile.shfl_down(in[ID], 2) * 3 + tile.shfl_xor(in[ID], 5) * 5;
  out[3 * ID + 1] = tile.ballot(in[ID] & 1) | tile.any(in[ID] % 9 == 0) << 8 | tile.meta_group_rank() << 9;
  out[3 * ID + 2] = tile.match_any(in[ID] % 3);
}

KERNEL(tile_reduce_and_scan) {
  const auto warp = cg::tiled_partition<32>(cg::this_thread_block());
  const auto half = cg::tiled_partition<16>(warp);
  out[3 * ID] = cg::reduce(warp, in[ID], cg::plus<unsigned>());
  out[3 * ID + 1] = cg::reduce(half, static_cast<float>(in[ID] >> 8), cg::greater<float>());
  out[3 * ID + 2] = cg::exclusive_scan(half, in[ID]) + cg::inclusive_scan(warp, in[ID]);
}

KERNEL(tiles_of_two_warps) {
  const auto tile = cg::tiled_partition<64>(cg::this_thread_block());
  out[ID] = cg::reduce(tile, in[ID], cg::plus<unsigned>());
}

KERNEL(labelled_partition) {
  const auto warp = cg::tiled_partition<32>(cg::this_thread_block());
  const cg::coalesced_group peers = cg::labeled_partition(warp, in[ID] % 4);
  out[2 * ID] = peers.size() << 8 | peers.thread_rank();
  out[2 * ID + 1] =
      peers.shfl(in[ID], 0) + cg::reduce(peers, in[ID], cg::bit_xor<unsigned>()) + cg::inclusive_scan(peers, in[ID]);
}

KERNEL(coalesced_slots) {
  if (in[ID] % 3 != 0) return;
  const cg::coalesced_group active = cg::coalesced_threads();
  unsigned first = 0;
  if (active.thread_rank() == 0) first = atomicAdd(out, active.size());
  out[1 + active.shfl(first, 0) + active.thread_rank()] = 1;
}
