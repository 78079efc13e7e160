#include "engine/io/gsd_writer.hpp"

namespace cellglass {

void GsdWriter::write_bytes(ByteWriter& file, std::span<const std::byte> bytes) {
  if (size_ == 0) file.write(std::string(size_ = sizeof(gsd::Header), '\0'));
  file.write({reinterpret_cast<const char*>(bytes.data()), bytes.size()});
  size_ += bytes.size();
}

template <class T>
void GsdWriter::write(ByteWriter& file, const std::string& name, std::span<const double> values, std::size_t columns) {
  if (values.empty()) return;
  std::vector<T> stored(values.size());
  std::ranges::transform(values, stored.begin(), [](double value) { return static_cast<T>(value); });
  write_bytes(file, std::as_bytes(std::span(stored)));
  constexpr char kind = std::is_floating_point_v<T> ? 'f' : std::is_signed_v<T> ? 'i' : 'u';
  const auto* type =
      std::ranges::find_if(gsd::types, [](NumberType one) { return one.kind == kind && one.bytes == sizeof(T); });
  if (std::ranges::count(names_, name) == 0) names_.push_back(name);
  index_.push_back({frames_, values.size() / columns, static_cast<std::int64_t>(size_ - values.size() * sizeof(T)),
                    static_cast<std::uint32_t>(columns),
                    static_cast<std::uint16_t>(std::ranges::find(names_, name) - names_.begin()),
                    static_cast<std::uint8_t>(type - gsd::types.begin() + 1)});
}

void GsdWriter::write_positions(ByteWriter& file, const ExportedFrame& frame) {
  const Box& box = frame.box;
  const bool is_2d = box.dimensions == 2;
  const Vec3d middle = box.origin + box.along_edges({1, 1, is_2d ? 0.0 : 1.0}) * 0.5;
  std::vector<double> exact;
  std::vector<double> centred;
  for (const Vec3d& point : frame.points) {
    const Vec3d shares = box.fractions(point);
    Vec3d wraps;
    for (int axis = 0; axis < box.dimensions; ++axis)
      wraps[axis] = box.is_periodic(axis) ? std::floor(shares[axis]) : 0;
    const Vec3 inside = (point - middle - box.along_edges(wraps)).as<float>();
    exact.insert(exact.end(), {point.x, point.y, point.z});
    centred.insert(centred.end(), {inside.x, inside.y, is_2d ? 0 : inside.z});
  }
  std::vector<double> shape{box.lengths.x, box.lengths.y, 0, box.xy / box.lengths.y, 0, 0};
  if (!is_2d) shape = {shape[0], shape[1], box.lengths.z, shape[3], box.xz / box.lengths.z, box.yz / box.lengths.z};
  for (double& value : shape) value = static_cast<float>(value);
  write<float>(file, "configuration/box", shape);
  write<float>(file, "particles/position", centred, 3);
  write<double>(file, gsd::exact_positions, exact, 3);
  const auto boundary = [&](int axis) { return static_cast<double>(box.boundaries[axis]); };
  write<double>(
      file, gsd::exact_box,
      std::array{box.lengths.x, box.lengths.y, box.lengths.z, box.xy, box.xz, box.yz, box.origin.x, box.origin.y,
                 box.origin.z, boundary(0), boundary(1), boundary(2), gsd::checksum(shape, centred)});
}

void GsdWriter::write_species(ByteWriter& file, const ParticleData& data) {
  if (data.species.empty()) return;
  const std::size_t width = std::ranges::max(data.species, {}, &std::string::size).size() + 1;
  std::vector<double> letters;
  for (const std::string& name : data.species) {
    for (std::size_t k = 0; k < width; ++k) letters.push_back(k < name.size() ? static_cast<std::int8_t>(name[k]) : 0);
  }
  write<std::int8_t>(file, "particles/types", letters, width);
  write<std::uint32_t>(file, "particles/typeid", std::vector<double>(data.species_of.begin(), data.species_of.end()));
}

void GsdWriter::write_column(ByteWriter& file, const ExportedFrame::Column& column) {
  constexpr std::pair<std::string_view, int> reals[] = {{"velocity", 3},      {"mass", 1},        {"charge", 1},
                                                        {"diameter", 1},      {"orientation", 4}, {"angmom", 4},
                                                        {"moment_inertia", 3}};
  const auto shape = std::pair<std::string_view, int>(column.name, column.components);
  const auto is_within = [&](double limit) {
    return is_integer(column.scalar) &&
           std::ranges::all_of(column.values, [&](double value) { return std::abs(value) < limit; });
  };
  if (std::ranges::count(reals, shape) > 0)
    return write<float>(file, "particles/" + column.name, column.values, column.components);
  if ((shape == decltype(shape)("body", 1) || shape == decltype(shape)("image", 3)) && is_within(0x1p31))
    return write<std::int32_t>(file, "particles/" + column.name, column.values, column.components);
  const std::string name = "log/particles/" + column.name;
  if (is_within(0x1p63)) return write<std::int64_t>(file, name, column.values, column.components);
  column.scalar == ScalarType::f32 ? write<float>(file, name, column.values, column.components)
                                   : write<double>(file, name, column.values, column.components);
}

void GsdWriter::add(ByteWriter& file, const ExportedFrame& frame) {
  write<std::uint64_t>(file, "configuration/step", std::array{static_cast<double>(frame.clock.step)});
  write<std::uint8_t>(file, "configuration/dimensions", std::array{static_cast<double>(frame.box.dimensions)});
  write<std::uint32_t>(file, "particles/N", std::array{static_cast<double>(frame.points.size())});
  write_positions(file, frame);
  write_species(file, *frame.data);
  std::vector<ExportedFrame::Column> columns = frame.all_columns();
  const auto has = [&](const char* name) {
    return std::ranges::count(columns, name, &ExportedFrame::Column::name) > 0;
  };
  for (const char* name : {"charge", "mass", "diameter", "radius"}) {
    const DataColumn* given = frame.data->find(name);
    if (given != nullptr && !has(name) && has(given->heading.c_str()))
      std::ranges::find(columns, given->heading, &ExportedFrame::Column::name)->name = name;
  }
  if (has("radius") && !has("diameter")) {
    ExportedFrame::Column diameter = *std::ranges::find(columns, "radius", &ExportedFrame::Column::name);
    diameter.name = "diameter";
    for (double& value : diameter.values) value *= 2;
    columns.push_back(std::move(diameter));
  }
  for (ExportedFrame::Column& column : columns) {
    // The schema's box has its first edge along x, so the file's vectors turn as its points did.
    constexpr std::array vectors{"velocity", "momenta", "force", "forces"};
    if (frame.is_as_read && !frame.data->unturned.empty() && column.components == 3 &&
        std::ranges::count(vectors, column.name) > 0) {
      const DataColumn given{.components = 3, .values = column.values};
      column.scalar = ScalarType::f64;
      for (std::size_t k = 0; k < column.values.size(); ++k)
        column.values[k] = frame.data->turned(given, k / 3)[static_cast<int>(k % 3)];
    }
    write_column(file, column);
  }
  ++frames_;
}

void GsdWriter::finish(ByteWriter& file) {
  std::string list;
  for (const std::string& name : names_) list += name + '\0';
  list.resize((list.size() / gsd::name_size + 1) * gsd::name_size);
  write_bytes(file, std::as_bytes(std::span(list)));
  std::ranges::sort(index_, {}, [](const gsd::Chunk& chunk) { return std::pair(chunk.frame, chunk.name); });
  index_.emplace_back();  // an entry of zeros ends the index
  const gsd::Header header{
      gsd::magic, size_,         index_.size(), size_ - list.size(), list.size() / gsd::name_size, 1 << 16 | 4,
      2 << 16,    {"cellglass"}, {"hoomd"}};
  write_bytes(file, std::as_bytes(std::span(index_)));
  file.rewrite_start({reinterpret_cast<const char*>(&header), sizeof header});
}

}  // namespace cellglass
