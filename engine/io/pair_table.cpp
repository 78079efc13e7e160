#include "engine/io/pair_table.hpp"

#include <algorithm>
#include <format>
#include <numeric>

#include "engine/io/export.hpp"
#include "engine/io/npz_writer.hpp"
#include "engine/io/outputs.hpp"

namespace cellglass {
namespace {

void write_pairs_as_npz(ByteWriter file, const PairTable& table) {
  NpzWriter archive(std::move(file));
  const std::size_t count = table.pairs.size();
  const auto add_side = [&](const char* name, int side, const std::vector<std::size_t>& shape) {
    std::vector<Index> indices(count);
    std::ranges::transform(table.pairs, indices.begin(), [&](const Pair& pair) { return pair[side]; });
    archive.add(name, "i4", shape, std::as_bytes(std::span(indices)));
  };
  const std::vector shape =
      table.nearest > 0 ? std::vector<std::size_t>{count / table.nearest, table.nearest} : std::vector{count};
  if (table.nearest > 0) {
    add_side("indices", 1, shape);
  } else {
    add_side("i", 0, shape);
    add_side("j", 1, shape);
    archive.add("shifts", "i4", {count, 3}, std::as_bytes(std::span(table.shifts)));
  }
  archive.add("distances", "f8", shape, std::as_bytes(std::span(table.distances)));
  const std::int32_t version = 1;
  archive.add("version", "i4", {}, std::as_bytes(std::span(&version, 1)));
  archive.commit();
}

}  // namespace

PairTable PairTable::of(std::vector<Pair> pairs, std::span<const Vec3d> points, const Lattice& lattice) {
  PairTable table{std::move(pairs)};
  for (const auto& [i, j] : table.pairs) {
    const Vec3d f = lattice.fractions(points[i] - points[j]);
    table.shifts.push_back(Vec3d{std::round(f.x), std::round(f.y), std::round(f.z)}.as<std::int32_t>());
    table.distances.push_back(length(lattice.shifted(points[j] - points[i], table.shifts.back())));
  }
  return table;
}

PairTable PairTable::of(const NeighbourLists& lists) {
  const std::vector<std::uint64_t> offsets = lists.offsets.download();
  const std::vector<Index> indices = lists.indices.download();
  const std::vector<double> distances = lists.distances.download();
  const std::vector<Shift> shifts =
      lists.shifts.size() > 0 ? lists.shifts.download() : std::vector<Shift>(indices.size());
  PairTable table;
  std::vector<std::size_t> order;
  for (Index row = 0; row + 1 < offsets.size(); ++row) {
    order.resize(offsets[row + 1] - offsets[row]);
    std::iota(order.begin(), order.end(), offsets[row]);
    std::ranges::sort(order, {},
                      [&](std::size_t k) { return std::tuple(indices[k], shifts[k].x, shifts[k].y, shifts[k].z); });
    for (const std::size_t k : order) {
      table.pairs.push_back({row, indices[k]});
      table.shifts.push_back(shifts[k]);
      table.distances.push_back(distances[k]);
    }
  }
  return table;
}

PairTable PairTable::of(const NearestLists& lists, Index k) {
  PairTable table{.distances = lists.distances.download(), .nearest = k};
  for (const Index index : lists.indices.download())
    table.pairs.push_back({static_cast<Index>(table.pairs.size() / k), index});
  return table;
}

void write_pair_table(ByteWriter file, const PairTable& table, const Progress& progress) {
  const std::string extension = format_extension(file.path());
  if (extension == ".npz") return write_pairs_as_npz(std::move(file), table);
  if (extension == ".npy") return write_pairs(std::move(file), table.pairs, progress);
  file.write(table.nearest > 0 ? "i,j,distance\n" : "i,j,shift_a,shift_b,shift_c,distance\n");
  write_rows(file, table.pairs.size(), progress, [&](auto out, std::size_t k) {
    std::format_to(out, "{},{},", table.pairs[k][0], table.pairs[k][1]);
    if (table.nearest == 0) std::format_to(out, "{},{},{},", table.shifts[k].x, table.shifts[k].y, table.shifts[k].z);
    std::format_to(out, "{}\n", table.distances[k]);
  });
  file.commit();
}

}  // namespace cellglass
