// Laser scans in the ASPRS's LAS format, versions 1.0 to 1.4, and in LAZ, whose records laz-perf unpacks.
#include <lazperf/lazperf.hpp>

#include "engine/io/single_frame.hpp"

namespace cellglass {
namespace {

class Las final : public SingleFrame {
 public:
  explicit Las(const Path& path) : SingleFrame(path, "LAS") { file().set_order(std::endian::little); }

 private:
  /// A number in each point's record.
  struct Field {
    std::string name;
    std::size_t offset;
    NumberType type;
    int first_bit = 0, bits = 0;  ///< if it is only part of a byte
    double scale = 1, shift = 0;

    double in(const char* record) const {
      const double stored = type.load(record + offset, std::endian::little);
      return bits > 0 ? static_cast<int>(stored) >> first_bit & ((1 << bits) - 1) : stored * scale + shift;
    }
  };

  static constexpr std::array<std::size_t, 11> record_sizes{20, 28, 26, 34, 57, 63, 30, 36, 38, 59, 67};

  template <class T>
  T at(std::int64_t place) {
    file().go_to(place);
    return file().take<T>();
  }

  void read_points(Frame& frame, ColumnCollector& columns) override {
    if (file().take_bytes(4) != "LASF") throw InputError("it does not start as LAS files do");
    const int format = at<std::uint8_t>(104) & 63;
    const bool is_packed = at<std::uint8_t>(104) > 63;
    const std::size_t size = at<std::uint16_t>(105);
    if (format >= std::ssize(record_sizes) || size < record_sizes[format])
      throw InputError(
          std::format("it has records of {} bytes in point format {}, which LAS 1.4 does not allow", size, format));
    std::int64_t stated = at<std::uint32_t>(107);
    if (at<std::uint8_t>(25) >= 4 && at<std::int64_t>(247) != 0) stated = at<std::int64_t>(247);
    std::array<Field, 3> axes;
    for (std::size_t k = 0; k < 3; ++k)
      axes[k] = {"", 4 * k, {'i', 4}, 0, 0, at<double>(131 + 8 * k), at<double>(155 + 8 * k)};
    std::vector<Field> fields = standard_fields(format);
    const auto [extras, extras_end] = find_record("LASF_Spec", 4);
    std::size_t offset = record_sizes[format];
    for (std::int64_t place = extras; place + 192 <= extras_end; place += 192)
      offset = add_extra(place, offset, size, fields);
    std::vector<std::vector<double>*> values(fields.size());
    std::ranges::transform(fields, values.begin(), [&](const Field& field) {
      return &columns.add(field.name, 1, field.type.is_integer() && field.scale == 1 && field.shift == 0);
    });
    const auto add = [&](const char* record) {
      frame.points.push_back({axes[0].in(record), axes[1].in(record), axes[2].in(record)});
      for (std::size_t k = 0; k < fields.size(); ++k) values[k]->push_back(fields[k].in(record));
      return frame.points.back();
    };

    if (is_packed) return unpack(stated, format, size, add);
    file().go_to(at<std::uint32_t>(96));
    frame.points.reserve(file().atom_count(stated, static_cast<int>(8 * size)));
    for (std::int64_t k = 0; k < stated; ++k) add(file().take_bytes(size).data());
  }

  static std::vector<Field> standard_fields(int format) {
    constexpr NumberType u8{'u', 1};
    constexpr NumberType u16{'u', 2};
    const bool is_newer = format >= 6;
    const int bits = is_newer ? 4 : 3;
    std::vector<Field> fields{
        {"intensity", 12, u16},
        {"return_number", 14, u8, 0, bits},
        {"number_of_returns", 14, u8, bits, bits},
        {"classification", is_newer ? 16U : 15U, u8, 0, is_newer ? 8 : 5},
        is_newer ? Field{"scan_angle", 18, {'i', 2}, 0, 0, 0.006} : Field{"scan_angle", 16, {'i', 1}},
        {"user_data", 17, u8},
        {"point_source_id", is_newer ? 20U : 18U, u16}};
    if (format != 0 && format != 2) fields.push_back({"gps_time", is_newer ? 22U : 20U, {'f', 8}});
    constexpr std::array<std::size_t, 11> colour_at{0, 0, 20, 28, 0, 28, 0, 30, 30, 0, 30};
    for (std::size_t k = 0; k < 3 && colour_at[format] > 0; ++k)
      fields.push_back({std::array{"red", "green", "blue"}[k], colour_at[format] + 2 * k, u16});
    if (format == 8 || format == 10) fields.push_back({"near_infrared", 36, u16});
    return fields;
  }

  /// The start and end of the contents of one of the variable-length records after the header; zeros if there is none
  /// such.
  std::pair<std::int64_t, std::int64_t> find_record(std::string_view user, int id) {
    std::int64_t place = at<std::uint16_t>(94);
    for (auto left = at<std::uint32_t>(100); left > 0; --left) {
      file().go_to(place + 2);
      const bool is_theirs = file().take_bytes(16).starts_with(user);
      const std::int64_t end = place + 54 + at<std::uint16_t>(place + 20);
      if (is_theirs && at<std::uint16_t>(place + 18) == id) return {place + 54, end};
      place = end;
    }
    return {};
  }

  /// From the description of some bytes that follow the standard fields. Returns the offset of the next.
  std::size_t add_extra(std::int64_t place, std::size_t offset, std::size_t size, std::vector<Field>& fields) {
    const int code = at<std::uint8_t>(place + 2) - 1;
    const auto options = file().take<std::uint8_t>();
    if (code < 0) return offset + options;
    const std::string_view padded = file().take_bytes(32);
    const std::string name(padded.substr(0, padded.find('\0')));
    const int scalar = code % 10;
    const NumberType type{scalar >= 8 ? 'f' : "ui"[scalar % 2], scalar == 8 ? 4U : scalar == 9 ? 8U : 1U << scalar / 2};
    for (int c = 0; c <= code / 10 && offset + type.bytes <= size; ++c, offset += type.bytes) {
      fields.push_back({code < 10 ? name : std::format("{}_{}", name, c + 1), offset, type, 0, 0,
                        (options & 8) != 0 ? at<double>(place + 112 + 8 * c) : 1,
                        (options & 16) != 0 ? at<double>(place + 136 + 8 * c) : 0});
    }
    return offset;
  }

  /// LAZ has no checksum, and damage unpacks as wild points. So they are held to the header's bounds, loosely.
  void unpack(std::int64_t stated, int format, std::size_t size, const std::function<Vec3d(const char*)>& add) {
    constexpr std::size_t largest_record = 256;  // each extra byte has tables of its own
    if (size > largest_record) throw InputError("its packed records are over the limit of 256 bytes");
    if (format == 4 || format == 5 || format >= 9)
      throw InputError("LAZ with waveforms cannot be unpacked; save it as LAS");
    Vec3d high;
    Vec3d low;
    for (int axis = 0; axis < 3; ++axis) {
      high[axis] = at<double>(179 + 16 * axis);
      low[axis] = file().take<double>();
    }
    const std::int64_t packing = find_record("laszip encoded", 22204).first;
    if (packing == 0 || at<std::uint16_t>(packing) != (format < 6 ? 2 : 3))
      throw InputError("its points are not packed in chunks, as LAZ's are");
    const auto chunk_size = at<std::uint32_t>(packing + 12);
    if (format < 6 && (chunk_size == 0 || chunk_size == UINT32_MAX))
      throw InputError("its chunks are of no fixed size; save it as LAS");
    file().go_to(at<std::uint32_t>(96) +
                 std::int64_t{8});  // past the place of the table of chunks, which is not needed
    if (stated / 100 > file().size()) throw InputError(std::format("the file ends before its {} points", stated));
    const std::size_t count = file().atom_count(stated, 0);

    const auto feed = [&](unsigned char* to, std::size_t bytes) { std::ranges::copy(file().take_bytes(bytes), to); };
    lazperf::las_decompressor::ptr chunk;
    std::string record(size, '\0');
    for (std::size_t k = 0, left = 0; k < count; ++k, --left) {
      if (left == 0) {
        left = format < 6 ? chunk_size : points_in_layers(format, size);
        chunk = lazperf::build_las_decompressor(feed, format, size - record_sizes[format]);
      }
      if (k % 8192 == 0) file().report();
      chunk->decompress(record.data());
      const Vec3d point = add(record.data());
      if (high != low && length(point - (high + low) / 2) > length(high - low))
        throw InputError(
            std::format("its packed points are damaged: point {} is far outside the header's bounds", k + 1));
    }
  }

  /// A chunk of the newer formats is one plain record, its number of points, the size of each layer, and the layers.
  /// The library would allocate whatever those sizes say.
  std::size_t points_in_layers(int format, std::size_t size) {
    const std::int64_t start = file().place();
    const auto points = at<std::uint32_t>(start + static_cast<std::int64_t>(size));
    double bytes = 0;
    for (std::size_t layer = 0; layer < 9 + (format - 6) + (size - record_sizes[format]); ++layer)
      bytes += file().take<std::uint32_t>();
    file().skip(bytes, 1);
    if (points == 0) throw InputError("its packed points are damaged: a chunk is empty");
    file().go_to(start);
    return points;
  }
};

}  // namespace

std::unique_ptr<Trajectory> open_las(const Path& path, const ReadOptions& /*options*/) {
  return std::make_unique<Las>(path);
}

}  // namespace cellglass
