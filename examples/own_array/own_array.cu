// Counts neighbours in an array that this program owns, on a CUDA stream that it owns. With no GPU it uses the CPU.
#include <algorithm>
#include <cstdio>
#include <memory>
#include <vector>

#include "engine/search/neighbour_pass.hpp"
#include "engine/space/load_points.hpp"

namespace {

struct Atom {
  float x, y, z;
  int neighbours;
};

/// The engine reorders its own copy of the positions, so an atom's place in our array is its id.
struct CountNeighbours {
  Atom* atoms;

  template <class Neighbours>
  CELLGLASS_HD void operator()(cellglass::Index i, const Neighbours& neighbours) const {
    int count = 0;
    neighbours.for_each(i, [&](cellglass::Index /*j*/, cellglass::Vec3 /*separation*/, float /*squared*/) { ++count; });
    atoms[neighbours.positions[i].id].neighbours = count;
  }
};

constexpr int side = 24;

/// `atoms` is in the device's memory. All work is queued on the device's stream.
void count_neighbours(cellglass::Device& device, Atom* atoms, std::size_t count) {
  using namespace cellglass;
  Particles particles(device, Box::with(Boundary::periodic, {side, side, side}), count);
  Search search(particles, {.cutoff = 1.5});
  load_points(particles, reinterpret_cast<const float*>(atoms), sizeof(Atom) / sizeof(float));
  search.build();
  launch_over_neighbours(search, "count", sizeof(int), CountNeighbours{atoms});
}

/// False if there is no GPU that the engine can use.
bool count_on_gpu([[maybe_unused]] std::vector<Atom>& atoms) {
#ifdef __CUDACC__
  using cellglass::check_cuda;
  cudaStream_t stream = nullptr;
  if (cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking) != cudaSuccess) return false;
  const std::shared_ptr<void> stream_owner(stream, cudaStreamDestroy);
  cellglass::Device device({.stream = stream});
  if (!device.is_gpu()) return false;

  const std::size_t bytes = atoms.size() * sizeof(Atom);
  Atom* on_gpu = nullptr;
  check_cuda(cudaMalloc(&on_gpu, bytes), "allocate the atoms");
  const std::shared_ptr<void> array_owner(on_gpu, cudaFree);

  check_cuda(cudaMemcpyAsync(on_gpu, atoms.data(), bytes, cudaMemcpyHostToDevice, stream), "upload the atoms");
  count_neighbours(device, on_gpu, atoms.size());
  check_cuda(cudaMemcpyAsync(atoms.data(), on_gpu, bytes, cudaMemcpyDeviceToHost, stream), "download the atoms");
  check_cuda(cudaStreamSynchronize(stream), "wait for the stream");
  return true;
#else
  return false;
#endif
}

}  // namespace

int main() {
  // A cubic lattice with its top layer missing. Within 1.5, an atom has 8 neighbours in its own layer and 5 in each
  // layer beside it.
  std::vector<Atom> atoms;
  for (int k = 0; k < side * side * (side - 1); ++k) {
    const int x = k % side, y = k / side % side, z = k / (side * side);
    atoms.push_back({static_cast<float>(x), static_cast<float>(y), static_cast<float>(z), 0});
  }

  const bool on_gpu = count_on_gpu(atoms);
  if (!on_gpu) {
    cellglass::Device device({.backend = cellglass::BackendChoice::cpu});
    count_neighbours(device, atoms.data(), atoms.size());
  }

  const auto right = std::count_if(atoms.begin(), atoms.end(), [](const Atom& atom) {
    return atom.neighbours == (atom.z == 0 || atom.z == side - 2 ? 13 : 18);
  });
  std::printf("on the %s, %td of %zu atoms have the right count\n", on_gpu ? "GPU" : "CPU", right, atoms.size());
  return right == std::ssize(atoms) ? 0 : 1;
}
