#include "app/lab/scene_copy.hpp"

#include <algorithm>
#include <cmath>
#include <format>
#include <numeric>

#include "engine/core/text.hpp"
#include "engine/search/search.hpp"

namespace cellglass {
namespace {

using Float4 = std::array<float, 4>;

void add_ints(LiveInputs& inputs, const char* name, const std::vector<int>& elements) {
  inputs.values.push_back(case_value(name, int_type, elements));
}

void add_int(LiveInputs& inputs, const char* name, std::size_t number) {
  add_ints(inputs, name, {static_cast<int>(number)});
}

void count_and_scan_keys(LiveInputs& inputs, std::size_t cells) {
  inputs.counts.resize(cells);
  for (const int key : inputs.keys) ++inputs.counts[key];
  inputs.offsets.resize(cells + 1);
  std::inclusive_scan(inputs.counts.begin(), inputs.counts.end(), inputs.offsets.begin() + 1);
}

void check_cell_count(double cells, const InputLimits& limits) {
  if (cells <= static_cast<double>(limits.most_cells)) return;
  throw InputError(std::format("this scene would give the kernel {:.3g} cells, and the limit here is {}", cells,
                               with_commas(limits.most_cells)));
}

void bin_in_scene_cells(LiveInputs& inputs, const SceneCopy& copy, const InputLimits& limits) {
  const Grid& grid = copy.grid;
  const bool renumbers = limits.renumbers && grid.cell_count() > limits.most_cells;
  if (!renumbers) check_cell_count(static_cast<double>(grid.cell_count()), limits);
  std::map<std::tuple<int, int, int>, int> numbers;
  for (const Position& position : copy.positions) {
    const Cell cell = grid.cell_of(position);
    if (renumbers && numbers.emplace(std::tuple(cell.x, cell.y, cell.z), numbers.size()).second)
      inputs.cells.push_back(cell);
    inputs.keys.push_back(renumbers ? numbers[{cell.x, cell.y, cell.z}] : static_cast<int>(grid.index_of(cell)));
  }
  count_and_scan_keys(inputs, renumbers ? numbers.size() : grid.cell_count());
}

/// The width is a power of two, so that dividing by it and multiplying by its inverse give the same bin.
void add_histogram_inputs(LiveInputs& inputs, const SceneCopy& copy) {
  constexpr int bins = 64;
  std::vector<float> values = copy.speeds;
  for (Index i = values.size(); i < copy.positions.size(); ++i)
    values.push_back(static_cast<float>(std::max(copy.point(i).x - copy.box.origin.x, 0.0)));
  float largest = 1e-20F;
  for (float& value : values) largest = std::max(largest, value = std::isfinite(value) ? value : 0);
  inputs.bin_width = std::ldexp(1.0F, std::ilogb(largest / bins) + 1);
  for (const float value : values) inputs.keys.push_back(static_cast<int>(value / inputs.bin_width));
  count_and_scan_keys(inputs, bins);
  add_int(inputs, "n", values.size());
  add_int(inputs, "bins", bins);
  inputs.values.push_back(case_value("width", float_type, std::vector{inputs.bin_width}));
  inputs.values.push_back(case_value("values", float_type, values));
}

/// Each particle and, if asked, every periodic image that lies within a cutoff of the box.
std::vector<std::pair<LiveInputs::Site, Vec3d>> sites_of(const SceneCopy& copy, bool has_images) {
  std::vector<std::pair<LiveInputs::Site, Vec3d>> sites;
  const Vec3d widths = copy.box.widths();
  for (Index i = 0; i < copy.positions.size(); ++i) {
    const std::size_t first = sites.size();
    sites.emplace_back(LiveInputs::Site{i, false}, copy.point(i));
    const Vec3d shares = copy.box.fractions(copy.point(i));
    for (int axis = 0; axis < 3; ++axis) {
      const double depth = std::min(shares[axis], 1 - shares[axis]) * widths[axis];
      if (!has_images || !copy.box.is_periodic(axis) || depth > 1.001 * copy.cutoff) continue;
      Vec3d shift;
      shift[axis] = shares[axis] < 0.5 ? 1 : -1;
      for (std::size_t k = first, end = sites.size(); k < end; ++k)
        sites.emplace_back(LiveInputs::Site{i, true}, sites[k].second + copy.box.along_edges(shift));
    }
  }
  return sites;
}

int key_of_site(Vec3 at, int side) {
  return (static_cast<int>(at.z) * side + static_cast<int>(at.y)) * side + static_cast<int>(at.x);
}

void add_neighbour_inputs(LiveInputs& inputs, const SceneCopy& copy, const InputLimits& limits) {
  auto sites = sites_of(copy, limits.has_images);
  Vec3d low{INFINITY, INFINITY, INFINITY};
  for (const auto& [site, point] : sites) {
    for (int axis = 0; axis < 3; ++axis) low[axis] = std::min(low[axis], point[axis]);
  }
  double farthest = 0;
  for (auto& [site, point] : sites) {
    site.at = ((point - low) / copy.cutoff).as<float>();
    farthest = std::max<double>({farthest, site.at.x, site.at.y, site.at.z});
  }
  check_cell_count(std::pow(std::floor(farthest) + 1, 3), limits);
  const int side = inputs.side = static_cast<int>(farthest) + 1;
  for (const auto& [site, point] : sites) inputs.keys.push_back(key_of_site(site.at, side));
  count_and_scan_keys(inputs, static_cast<std::size_t>(side) * side * side);

  std::vector<int> cursors = inputs.offsets;
  std::vector<Float4> positions(sites.size());
  inputs.sites.resize(sites.size());
  for (std::size_t k = 0; k < sites.size(); ++k) {
    const int place = cursors[inputs.keys[k]]++;
    const Vec3 at = (inputs.sites[place] = sites[k].first).at;
    positions[place] = {at.x, at.y, at.z, 0};
  }
  add_int(inputs, "n", sites.size());
  add_int(inputs, "side", side);
  add_ints(inputs, "offsets", inputs.offsets);
  inputs.values.push_back(case_value("positions", float4_type, positions));
  // The exercise makes its own cases from these, and no kernel is given them.
  add_ints(inputs, "keys", {});
  inputs.values.push_back(case_value("unsorted", float4_type, std::vector<Float4>()));
}

}  // namespace

std::optional<LabTask> task_of_exercise(std::string_view exercise) {
  constexpr std::pair<std::string_view, LabTask> tasks[] = {
      {"count", LabTask::count}, {"warp-aggregation", LabTask::count}, {"grid-scan", LabTask::scan},
      {"fill", LabTask::fill},   {"histogram", LabTask::histogram},    {"neighbours", LabTask::neighbours}};
  for (const auto& [name, task] : tasks) {
    if (name == exercise) return task;
  }
  return std::nullopt;
}

SceneCopy copy_scene(const Search& search, Index most, bool next) {
  const Particles& particles = search.particles();
  const Index count = std::min(particles.size(), most);
  const double cutoff = search.options().cutoff;
  SceneCopy copy{particles.box(), search.describe().has_cells ? search.grid() : Grid(particles.box(), cutoff, cutoff),
                 cutoff, particles.size()};
  const Carried<Position> positions = particles.positions();
  copy.positions = download(particles.device(), next ? positions.next : positions.current, count);
  if (const Float4* velocities = next ? nullptr : particles.find<Float4>("velocity")) {
    for (const Float4& v : download(particles.device(), velocities, count))
      copy.speeds.push_back(std::sqrt(v[0] * v[0] + v[1] * v[1] + v[2] * v[2]));
  }
  return copy;
}

std::vector<Index> LiveInputs::sites_near(Index site, double reach) const {
  const Vec3 own = sites[site].at;
  const Cell cell = own.as<int>();
  std::vector<Index> near;
  for (int z = std::max(cell.z - 1, 0); z <= std::min(cell.z + 1, side - 1); ++z) {
    for (int y = std::max(cell.y - 1, 0); y <= std::min(cell.y + 1, side - 1); ++y) {
      const int row = (z * side + y) * side;
      const auto end = static_cast<Index>(offsets[row + std::min(cell.x + 2, side)]);
      for (Index j = offsets[row + std::max(cell.x - 1, 0)]; j < end; ++j) {
        if (j != site && length(sites[j].at.as<double>() - own.as<double>()) < reach) near.push_back(j);
      }
    }
  }
  return near;
}

LiveInputs live_inputs(LabTask task, const SceneCopy& copy, const InputLimits& limits) {
  LiveInputs inputs;
  if (task == LabTask::histogram) {
    add_histogram_inputs(inputs, copy);
  } else if (task == LabTask::neighbours) {
    add_neighbour_inputs(inputs, copy, limits);
  } else if (bin_in_scene_cells(inputs, copy, limits); task == LabTask::scan) {
    add_int(inputs, "n", inputs.counts.size());
    add_ints(inputs, "counts", inputs.counts);
  } else {
    add_int(inputs, "n", inputs.keys.size());
    add_int(inputs, "cells", inputs.counts.size());
    add_ints(inputs, "keys", inputs.keys);
    if (task == LabTask::fill) add_ints(inputs, "offsets", inputs.offsets);
  }
  return inputs;
}

const lab::CaseValue* value_named(const lab::CaseValues& values, std::string_view name) {
  const auto found = std::ranges::find(values, name, [](const lab::CaseValue& value) { return value.array.name; });
  return found == values.end() ? nullptr : &*found;
}

}  // namespace cellglass
