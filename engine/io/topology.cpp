#include "engine/io/topology.hpp"

#include <algorithm>
#include <format>
#include <numeric>

#include "engine/core/elements.hpp"
#include "engine/core/errors.hpp"
#include "engine/core/text.hpp"
#include "engine/io/column_collector.hpp"
#include "engine/io/line_reader.hpp"
#include "engine/io/outputs.hpp"

namespace cellglass {
namespace {

/// CHARMM's and NAMD's structure file. An atom is its id, segment, residue number and name, name, type, charge and
/// mass.
ParticleData read_psf(const Path& path, const Progress& progress) {
  LineReader lines(path);
  lines.bytes().report_to(progress);
  std::string_view line;
  while (line.find("!NATOM") == std::string_view::npos) line = lines.expect("the line !NATOM");
  const std::size_t count = lines.particle_count(line.substr(0, line.find('!')));
  ColumnCollector columns;
  Frame frame;
  std::vector<std::string_view> words;
  for (std::size_t i = 0; i < count; ++i) {
    split_words(lines.expect("the last of its atoms"), words);
    if (words.size() == 8 && parse_number(words[5]) && words[5].find('.') != std::string_view::npos)
      words.insert(words.begin() + 1, "");  // the segment has no name
    if (words.size() < 8)
      lines.fail(std::format("atom {} of {} has {} columns, and needs 8", i + 1, count, words.size()));
    if (i == 0) {
      for (const auto& [place, name] : {std::pair{0, "id"}, {2, "residue"}, {6, "charge"}, {7, "mass"}})
        columns.watch(place, name);
    }
    columns.add_species(element_of_atom(words[4], words[3]));
    columns.add_row(words);
    frame.points.emplace_back();
  }
  columns.finish(frame);
  return std::move(frame.data);
}

class NamedTrajectory final : public Trajectory {
 public:
  NamedTrajectory(std::unique_ptr<Trajectory> inner, ReadOptions options)
      : Trajectory(inner->path()), inner_(std::move(inner)), options_(std::move(options)) {}

 private:
  std::size_t count_frames(const Progress& progress) override { return inner_->frames(progress); }

  std::optional<Frame> try_read(std::size_t index, const Progress& progress) override {
    Frame frame = named(index, progress);
    if (options_.species.empty()) return frame;
    ParticleData& data = frame.data;
    if (data.species.empty() && data.count > 0)
      throw InputError(path().string() + ": it names no species; --topology takes them from another file");
    std::vector<bool> is_kept(data.species.size());
    for (const std::string& name : options_.species) {
      const auto found = std::ranges::find(data.species, name);
      if (found != data.species.end()) is_kept[found - data.species.begin()] = true;
      // A species may be used up as a run goes on.
      if (found == data.species.end() && (index == 0 || std::ranges::count(first_species(progress), name) == 0))
        throw InputError(std::format("{}: {}", path().string(), unknown_name("species", name, data.species)));
    }
    if (data.find("id") == nullptr) {
      DataColumn& ids = data.columns.emplace_back("id", "id", 1, true, std::vector<double>(data.count));
      std::iota(ids.values.begin(), ids.values.end(), 0.0);
    }
    std::vector<std::uint32_t> kept;
    for (std::uint32_t k = 0; k < data.count; ++k) {
      if (is_kept[data.species_of[k]]) kept.push_back(k);
    }
    frame.select(kept);
    return frame;
  }

  const std::vector<std::string>& first_species(const Progress& progress) {
    if (!first_species_) first_species_ = named(0, progress).data.species;
    return *first_species_;
  }

  Frame named(std::size_t index, const Progress& progress) {
    Frame frame = inner_->read(index, progress);
    const Path& source = options_.topology;
    if (source.empty()) return frame;
    if (!topology_) {
      topology_ = format_extension(source) == ".psf"
                      ? read_psf(source, progress)
                      : open_trajectory(source, {.atom_style = options_.atom_style})->read(0, progress).data;
    }
    if (topology_->species.empty()) throw InputError(source.string() + ": it names no species, so it is no topology");
    if (topology_->count != frame.points.size()) {
      throw InputError(std::format("{}: frame {} has {} particles, but the topology {} has {}", path().string(), index,
                                   with_commas(frame.points.size()), source.string(), with_commas(topology_->count)));
    }
    frame.data.species = topology_->species;
    frame.data.species_of = topology_->species_of;
    for (const char* lasting : {"id", "type", "molecule", "residue", "mass", "charge", "radius", "colour"}) {
      const DataColumn* column = topology_->find(lasting);
      if (column != nullptr && frame.data.find(lasting) == nullptr) frame.data.columns.push_back(*column);
    }
    return frame;
  }

  std::unique_ptr<Trajectory> inner_;
  ReadOptions options_;
  std::optional<ParticleData> topology_;
  std::optional<std::vector<std::string>> first_species_;
};

}  // namespace

std::unique_ptr<Trajectory> with_species(std::unique_ptr<Trajectory> trajectory, const ReadOptions& options) {
  if (options.topology.empty() && options.species.empty()) return trajectory;
  return std::make_unique<NamedTrajectory>(std::move(trajectory), options);
}

}  // namespace cellglass
