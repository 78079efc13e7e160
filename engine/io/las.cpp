// Laser scans in the ASPRS's LAS format, versions 1.0 to 1.4, and in LAZ, whose records laz-perf unpacks.
#include <lazperf/readers.hpp>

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
    add_extra_fields(record_sizes[format], size, fields);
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

  /// One of the variable-length records after the header may describe the bytes that follow the standard fields.
  void add_extra_fields(std::size_t offset, std::size_t size, std::vector<Field>& fields) {
    std::int64_t place = at<std::uint16_t>(94);
    for (auto left = at<std::uint32_t>(100); left > 0; --left) {
      file().go_to(place + 2);
      const bool is_standard = file().take_bytes(16).starts_with("LASF_Spec");
      const std::int64_t end = place + 54 + at<std::uint16_t>(place + 20);
      const bool describes_extras = is_standard && at<std::uint16_t>(place + 18) == 4;
      for (place += 54; describes_extras && place + 192 <= end; place += 192)
        offset = add_extra(place, offset, size, fields);
      place = end;
    }
  }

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
    if (format == 4 || format == 5 || format >= 9)
      throw InputError("LAZ with waveforms cannot be unpacked; save it as LAS");
    Vec3d high;
    Vec3d low;
    for (int axis = 0; axis < 3; ++axis) {
      high[axis] = at<double>(179 + 16 * axis);
      low[axis] = file().take<double>();
    }
    check_chunk_table();
    if (stated / 100 > file().size()) throw InputError(std::format("the file ends before its {} points", stated));
    const std::size_t count = file().atom_count(stated, 0);
    if (count == 0) return;
    std::optional<lazperf::reader::named_file> reader;
    const auto in_library = [](const auto& work) {
      try {
        work();
      } catch (const std::exception& error) {
        throw InputError(std::format("its packed points are damaged: {}", error.what()));
      }
    };
    in_library([&] { reader.emplace(path().string()); });
    std::string record(size, '\0');
    for (std::size_t k = 0; k < count; ++k) {
      if (k % 8192 == 0) file().report(static_cast<double>(k) / static_cast<double>(count));
      in_library([&] { reader->readPoint(record.data()); });
      const Vec3d point = add(record.data());
      if (high != low && length(point - (high + low) / 2) > length(high - low))
        throw InputError(
            std::format("its packed points are damaged: point {} is far outside the header's bounds", k + 1));
    }
  }

  /// The library trusts the table's length, and would ask for any amount of memory.
  void check_chunk_table() {
    const auto table = at<std::int64_t>(at<std::uint32_t>(96));
    if (table < 0 || table > file().size() - 8)
      throw InputError("its table of chunks is missing: it is cut short, or was never finished");
    if (at<std::uint32_t>(table + 4) > file().size() / 20) throw InputError("its table of chunks is damaged");
  }
};

}  // namespace

std::unique_ptr<Trajectory> open_las(const Path& path, const ReadOptions& /*options*/) {
  return std::make_unique<Las>(path);
}

}  // namespace cellglass
