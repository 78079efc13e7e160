// HOOMD-blue's GSD files, versions 1 and 2. What a frame leaves out comes from frame 0, or else is the schema's
// default.
#include "engine/io/gsd.hpp"

#include <zlib.h>

#include <format>

#include "engine/core/errors.hpp"
#include "engine/io/binary_file.hpp"
#include "engine/io/column_collector.hpp"

namespace cellglass {
namespace {

class Gsd final : public Trajectory {
 public:
  explicit Gsd(const Path& path) : Trajectory(path), file_(path) { file_.set_order(std::endian::little); }

 private:
  using Chunks = std::map<std::string, gsd::Chunk>;

  std::size_t count_frames(const Progress& progress) override {
    file_.report_to(progress);
    if (!has_index_) file_.naming("", [&] { read_index(); });
    return index_.empty() ? 0 : index_.back().frame + 1;
  }

  void go_to(std::uint64_t location) {
    file_.go_to(0);
    file_.skip(static_cast<double>(location), 1);
  }

  void read_index() {
    file_.start("GSD");
    file_.go_to(0);
    if (file_.size() < 8 || file_.take<std::uint64_t>() != gsd::magic)
      throw InputError("it does not start as GSD files do");
    file_.go_to(0);
    const auto header = file_.take<gsd::Header>();
    const std::uint32_t version = header.gsd_version >> 16;
    if (version > 2)
      throw InputError(std::format("it is in GSD version {}, and this Cellglass reads up to 2", version));
    if (std::string_view(header.schema.begin(), std::ranges::find(header.schema, '\0')) != "hoomd")
      throw InputError("its schema is not hoomd");

    go_to(header.names_location);
    file_.skip(static_cast<double>(header.name_entries), gsd::name_size);
    go_to(header.names_location);
    std::string_view list = file_.take_bytes(header.name_entries * gsd::name_size);
    names_.clear();
    while (!list.empty() && list[0] != '\0') {
      names_.emplace_back(list.substr(0, list.find('\0')));
      list.remove_prefix(std::min(list.size(), version < 2 ? gsd::name_size : names_.back().size() + 1));
    }

    go_to(header.index_location);
    index_.clear();
    while (index_.size() < header.index_entries) {
      const auto chunk = file_.take<gsd::Chunk>();
      if (chunk.location == 0) break;
      if (chunk.name >= names_.size() || chunk.type < 1 || chunk.type > gsd::types.size() ||
          chunk.frame >= header.index_entries || chunk.frame > static_cast<std::uint64_t>(file_.size()) ||
          (!index_.empty() && chunk.frame < index_.back().frame))
        throw InputError("its index is damaged");
      index_.push_back(chunk);
    }
    has_index_ = true;
  }

  Chunks chunks_of(std::uint64_t frame) const {
    Chunks chunks;
    for (const gsd::Chunk& chunk : std::ranges::equal_range(index_, frame, {}, &gsd::Chunk::frame))
      chunks[names_[chunk.name]] = chunk;
    return chunks;
  }

  std::vector<double> values_of(const gsd::Chunk& chunk) {
    const NumberType type = gsd::types[chunk.type - 1];
    go_to(chunk.location);
    file_.skip(static_cast<double>(chunk.rows) * chunk.columns, type.bytes);
    go_to(chunk.location);
    std::vector<double> values(chunk.rows * chunk.columns);
    for (double& value : values) value = file_.take_number(type);
    return values;
  }

  /// Empty if there is no such chunk.
  std::vector<double> values_of(const Chunks& chunks, const std::string& name, std::size_t count) {
    std::vector<double> values = chunks.contains(name) ? values_of(chunks.at(name)) : std::vector<double>();
    if (chunks.contains(name) && values.size() != count)
      throw InputError(std::format("{} has {} values, and needs {}", name, values.size(), count));
    return values;
  }

  std::optional<Frame> try_read(std::size_t index, const Progress& progress) override {
    if (index >= count_frames(progress)) return std::nullopt;
    Frame frame;
    file_.naming(std::format(", frame {}", index), [&] { read_frame(index, frame); });
    return frame;
  }

  std::size_t count_of(const Chunks& chunks, std::size_t otherwise) {
    const std::vector<double> stated = values_of(chunks, "particles/N", 1);
    return stated.empty() ? otherwise
                          : file_.atom_count(std::abs(stated[0]) < 1e15 ? static_cast<std::int64_t>(stated[0]) : -1, 0);
  }

  static bool is_of_each_particle(std::string_view name) {
    return (name.starts_with("particles/") || name.starts_with("log/particles/") || name == gsd::exact_positions) &&
           name != "particles/N" && name != "particles/types" && name != "particles/type_shapes";
  }

  void read_frame(std::size_t index, Frame& frame) {
    Chunks chunks = chunks_of(index);
    const Chunks first = chunks_of(0);
    const std::size_t first_count = count_of(first, 0);
    const std::size_t count = count_of(chunks, first_count);
    for (const auto& [name, chunk] : first) {
      if (count == first_count || !is_of_each_particle(name)) chunks.try_emplace(name, chunk);
    }

    std::vector<double> positions = values_of(chunks, "particles/position", 3 * count);
    if (positions.empty() && count > 1000) throw InputError("its particles have no positions");
    positions.resize(3 * count);
    std::vector<double> box = values_of(chunks, "configuration/box", 6);
    if (box.empty()) box = {1, 1, 1, 0, 0, 0};
    const std::vector<double> exact = values_of(chunks, gsd::exact_box, gsd::exact_box_size);
    const bool is_exact =
        !exact.empty() && chunks.contains(gsd::exact_positions) && exact.back() == gsd::checksum(box, positions);
    if (is_exact) positions = values_of(chunks, gsd::exact_positions, 3 * count);
    frame.points.resize(count);
    for (std::size_t k = 0; k < count; ++k)
      frame.points[k] = {positions[3 * k], positions[3 * k + 1], positions[3 * k + 2]};
    read_columns(chunks, frame);

    const bool is_2d = box[2] == 0 || values_of(chunks, "configuration/dimensions", 1) == std::vector<double>{2};
    Frame::Axes edges{{{box[0], 0, 0}, {box[3] * box[1], box[1], 0}, {box[4] * box[2], box[5] * box[2], box[2]}}};
    if (is_exact) edges = {{{exact[0], 0, 0}, {exact[3], exact[1], 0}, {exact[4], exact[5], exact[2]}}};
    if (is_2d) edges[2] = {};
    if (is_2d && !frame.is_flat()) throw InputError("it is 2D, but its particles differ in z");
    const auto is_periodic = [&](int axis) { return !is_exact || exact[9 + axis] == 0; };
    frame.set_cell(edges, is_exact ? Vec3d{exact[6], exact[7], exact[8]} : (edges[0] + edges[1] + edges[2]) * -0.5,
                   {is_periodic(0), is_periodic(1), is_periodic(2) && !is_2d});
    if (is_2d) frame.box.dimensions = 2;
  }

  void read_columns(const Chunks& chunks, Frame& frame) {
    const std::size_t count = frame.points.size();
    ColumnCollector columns;
    for (const auto& [name, chunk] : chunks) {
      if (!is_of_each_particle(name) || name == "particles/position" || name == "particles/typeid" ||
          name == gsd::exact_positions || chunk.rows != count || chunk.columns == 0 || chunk.columns > 16)
        continue;
      const std::string heading = name.substr(name.find("particles/") + 10);
      columns.add(heading, static_cast<int>(chunk.columns), gsd::types[chunk.type - 1].is_integer()) = values_of(chunk);
    }
    std::vector<std::string> types{"A"};
    if (const auto found = chunks.find("particles/types"); found != chunks.end() && found->second.columns > 0) {
      const std::vector<double> letters = values_of(found->second);
      types.assign(found->second.rows, "");
      for (std::size_t k = 0; k < letters.size(); ++k) {
        if (letters[k] != 0 && std::abs(letters[k]) < 256)
          types[k / found->second.columns] += static_cast<char>(static_cast<int>(letters[k]));
      }
    }
    std::vector<double> ids = values_of(chunks, "particles/typeid", count);
    ids.resize(count);
    for (const double id : ids) {
      if (std::isnan(id) || id < 0 || id >= static_cast<double>(types.size()))
        throw InputError(std::format("a particle is of type {}, but there are {} types", id, types.size()));
      columns.add_species(types[static_cast<std::size_t>(id)]);
    }
    columns.finish(frame);
  }

  BinaryFile file_;
  bool has_index_ = false;
  std::vector<std::string> names_;
  std::vector<gsd::Chunk> index_;
};

}  // namespace

double gsd::checksum(std::span<const double> box, std::span<const double> positions) {
  uLong sum = 0;
  for (const std::span<const double> part : {box, positions}) {
    if (!part.empty()) sum = crc32_z(sum, reinterpret_cast<const Bytef*>(part.data()), part.size_bytes());
  }
  return static_cast<double>(sum);
}

std::unique_ptr<Trajectory> open_gsd(const Path& path, const ReadOptions& /*options*/) {
  return std::make_unique<Gsd>(path);
}

}  // namespace cellglass
