#include "engine/io/checkpoint.hpp"

#include <zlib.h>

#include <bit>
#include <cstring>
#include <format>
#include <fstream>

#include "engine/core/errors.hpp"

namespace cellglass {
namespace {

static_assert(std::endian::native == std::endian::little);
constexpr std::string_view magic = "CELLGLASS STATE\n";

std::uint64_t add_to_checksum(std::uint64_t checksum, const void* bytes, std::size_t size) {
  return size == 0 ? checksum : crc32_z(checksum, static_cast<const Bytef*>(bytes), size);
}

class Writer {
 public:
  Writer(const Path& path, Overwrite overwrite) : file_(path, overwrite) { file_.write(magic); }

  template <class T>
  void word(const T& value) {
    static_assert(sizeof(T) == 8);
    raw(&value, sizeof value);
  }
  void block(const auto& values) {
    const std::span bytes = std::as_bytes(std::span(values));
    word(bytes.size());
    raw(bytes.data(), bytes.size());
  }
  void finish() {
    word(std::uint64_t{checksum_});
    file_.commit();
  }

 private:
  void raw(const void* bytes, std::size_t size) {
    file_.write({static_cast<const char*>(bytes), size});
    checksum_ = add_to_checksum(checksum_, bytes, size);
  }

  AtomicFile file_;
  std::uint64_t checksum_ = 0;
};

class Reader {
 public:
  explicit Reader(const Path& path)
      : path_(path), file_(path, std::ios::binary), left_(file_size(path) - magic.size()) {
    file_.seekg(magic.size());
  }

  template <class T = std::uint64_t>
  T word() {
    T value{};
    raw(&value, sizeof value);
    return value;
  }
  template <class Values>
  Values block() {
    using Value = Values::value_type;
    const std::uint64_t size = word();
    if (size > left_ || size % sizeof(Value) != 0) fail("it is cut short");
    Values values(size / sizeof(Value), Value{});
    raw(values.data(), size);
    return values;
  }
  bool is_at_checksum() const { return left_ <= sizeof checksum_; }
  void finish() {
    const std::uint64_t expected = checksum_;
    if (word() != expected || left_ != 0) fail("its checksum does not match");
  }
  [[noreturn]] void fail(std::string_view problem) const {
    throw InputError(std::format("{}: the checkpoint is damaged: {}", path_.string(), problem));
  }

 private:
  void raw(void* bytes, std::size_t size) {
    if (!file_.read(static_cast<char*>(bytes), static_cast<std::streamsize>(size))) fail("it is cut short");
    left_ -= size;
    checksum_ = add_to_checksum(checksum_, bytes, size);
  }

  Path path_;
  std::ifstream file_;
  std::uint64_t left_;
  std::uint64_t checksum_ = 0;
};

/// The real numbers of a box, in the order that they are stored.
auto reals_of(auto& box) {
  return std::array{&box.lengths.x, &box.lengths.y, &box.lengths.z, &box.xy,      &box.xz,
                    &box.yz,        &box.origin.x,  &box.origin.y,  &box.origin.z};
}

void write_first_layout(Writer& writer, const Box& box, const std::vector<Vec3d>& points) {
  static_assert(sizeof(Vec3d) == 3 * sizeof(double));
  writer.word(static_cast<std::uint64_t>(box.dimensions));
  for (const Boundary boundary : box.boundaries) writer.word(static_cast<std::uint64_t>(boundary));
  for (const double* real : reals_of(box)) writer.word(*real);
  writer.block(points);
}

Layout read_first_layout(Reader& reader) {
  Layout start;
  const auto word_from = [&](int least, int most) {
    const auto word = reader.word<std::int64_t>();
    if (word < least || word > most) reader.fail("its starting box is of no known kind");
    return static_cast<int>(word);
  };
  start.box.dimensions = word_from(2, 3);
  for (Boundary& boundary : start.box.boundaries) boundary = static_cast<Boundary>(word_from(0, 2));
  for (double* real : reals_of(start.box)) *real = reader.word<double>();
  start.points = reader.block<std::vector<Vec3d>>();
  try {
    start.box.check_points(start.points);
  } catch (const InputError& error) {
    reader.fail(error.what());
  }
  return start;
}

void write_data(Writer& writer, const ParticleData& data) {
  writer.word(data.species.size());
  for (const std::string& name : data.species) writer.block(name);
  writer.block(data.species_of);
  writer.word(data.columns.size());
  for (const DataColumn& column : data.columns) {
    writer.block(column.name);
    writer.block(column.heading);
    writer.word(static_cast<std::uint64_t>(column.components));
    writer.word(static_cast<std::uint64_t>(column.is_integer));
    writer.block(column.values);
  }
}

ParticleData read_data(Reader& reader, std::size_t count) {
  const auto require = [&](bool holds) {
    if (!holds) reader.fail("its species and columns do not fit its particles");
  };
  const auto word_to = [&](std::uint64_t most) {
    const std::uint64_t word = reader.word();
    require(word <= most);
    return word;
  };
  ParticleData data{.count = count, .species = std::vector<std::string>(word_to(most_species))};
  for (std::string& name : data.species) name = reader.block<std::string>();
  data.species_of = reader.block<std::vector<std::uint32_t>>();
  require(data.species_of.size() == (data.species.empty() ? 0 : count));
  for (const std::uint32_t k : data.species_of) require(k < data.species.size());
  data.columns.resize(word_to(2 * most_file_columns));
  for (DataColumn& column : data.columns) {
    column = {reader.block<std::string>(), reader.block<std::string>(), static_cast<int>(word_to(most_file_columns)),
              word_to(1) == 1, reader.block<std::vector<double>>()};
    require(column.components > 0 && column.values.size() == count * column.components &&
            (column.components == 3 || (column.name != "velocity" && column.name != "colour")));
  }
  return data;
}

}  // namespace

void write_checkpoint(const Path& path, const Scene& scene, const State& state, Overwrite overwrite) {
  if (scene.is_still()) throw InputError("a particle file does not move, so it has no state to save");
  Writer writer(path, overwrite);
  const bool has_data = scene.file && scene.recipe.data_of_points() && !scene.recipe.data->is_empty();
  writer.word(has_data ? checkpoint_version : 1);
  writer.block(format_scene(scene));
  writer.word(state.clock.step);
  writer.word(state.clock.time);
  for (const double* real : reals_of(state.box)) writer.word(*real);
  writer.word(state.attributes.size());
  for (const auto& [name, values] : state.attributes) {
    writer.block(name);
    writer.block(values);
  }
  if (scene.file) write_first_layout(writer, scene.recipe.box, *scene.recipe.points);
  if (has_data) write_data(writer, *scene.recipe.data);
  writer.finish();
}

bool is_checkpoint(const Path& path) { return read_start(path, magic.size()) == magic; }

Scene read_checkpoint(const Path& path) {
  if (!is_checkpoint(path)) throw InputError(path.string() + " is not a checkpoint");
  Reader reader(path);
  const std::uint64_t version = reader.word();
  if (version < 1 || version > checkpoint_version) {
    throw InputError(std::format("{}: the checkpoint is in format version {}, and this Cellglass reads up to {}",
                                 path.string(), version, checkpoint_version));
  }
  const auto toml = reader.block<std::string>();
  State state;
  state.clock.step = reader.word();
  state.clock.time = reader.word<double>();
  for (double* real : reals_of(state.box)) *real = reader.word<double>();
  const std::uint64_t attributes = reader.word();
  if (attributes > 4096) reader.fail("it claims too many attributes");
  for (std::uint64_t k = 0; k < attributes; ++k) {
    state.attributes.push_back({reader.block<std::string>(), reader.block<std::vector<std::byte>>()});
  }
  std::optional<Layout> start;
  if (!reader.is_at_checksum()) start = read_first_layout(reader);
  if (start && version >= 2)
    start->data = std::make_shared<const ParticleData>(read_data(reader, start->points.size()));
  reader.finish();

  Scene scene = start ? parse_started_scene(toml, path, std::move(*start)) : parse_scene(toml, path);
  state.box.boundaries = scene.recipe.box.boundaries;
  state.box.dimensions = scene.recipe.box.dimensions;
  scene.state = std::make_shared<const State>(std::move(state));
  return scene;
}

}  // namespace cellglass
