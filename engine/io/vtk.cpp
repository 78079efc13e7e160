// The points of VTK's legacy format, in text or binary, with their arrays. Cells and their data are passed over.
#include "engine/io/delimited_rows.hpp"
#include "engine/io/single_frame.hpp"

namespace cellglass {
namespace {

class Vtk final : public SingleFrame {
 public:
  explicit Vtk(const Path& path) : SingleFrame(path, "VTK") {}

 private:
  void read_points(Frame& frame, ColumnCollector& columns) override {
    if (lower_case(file().take_line()).find("vtk datafile") == std::string::npos)
      throw InputError("it does not start as legacy VTK files do");
    file().take_line();
    const std::string format = lower_case(file().take_word());
    if (format != "ascii" && format != "binary") throw InputError("its third line must be ASCII or BINARY");
    is_text_ = format == "ascii";
    columns_ = nullptr;
    tuples_ = 0;
    bool has_points = false;
    for (std::string key = next_key(); !key.empty(); key = next_key()) {
      if (key == "points") {
        if (std::exchange(has_points, true)) throw InputError("it has two sections of POINTS");
        frame.points.resize(file().atom_count(count(), 24));
        const NumberType type = type_in_word(file().take_word());
        start_values();
        for (Vec3d& point : frame.points) point = {value(type), value(type), value(type)};
      } else if (key == "point_data" || key == "cell_data") {
        tuples_ = count();
        columns_ = key == "point_data" ? &columns : nullptr;
        if (columns_ != nullptr && !has_points) break;
        if (columns_ != nullptr && tuples_ != std::ssize(frame.points))
          throw InputError(std::format("it has {} points, but POINT_DATA for {}", frame.points.size(), tuples_));
      } else if (!pass_cells(key) && !read_attribute(key)) {
        throw InputError(std::format("expected the name of a section, but found '{:.40}'", key));
      }
    }
    if (!has_points) throw InputError("it lists no POINTS; a regular grid cannot be read");
  }

  /// An array may be followed by notes, which end at a blank line.
  std::string next_word() {
    std::string word = file().take_word();
    for (; word == "METADATA"; word = file().take_word()) {
      file().take_line();
      while (file().place() < file().size() && !trimmed(file().take_line()).empty()) continue;
    }
    return word;
  }
  std::string next_key() { return lower_case(next_word()); }
  std::int64_t count() { return count_in_word(file().take_word(), "values"); }
  void start_values() {
    if (!is_text_) file().take_line();
  }
  double value(NumberType type) { return is_text_ ? number_in_word(file().take_word()) : file().take_number(type); }

  void pass(double values, NumberType type) {
    start_values();
    if (!is_text_) return file().skip(values, type.bytes);
    for (; values > 0; --values) value(type);
  }

  bool pass_cells(const std::string& key) {
    if (key == "dataset" || key == "dimensions" || key == "origin" || key == "spacing") {
      file().take_line();
    } else if (key == "cell_types") {
      pass(static_cast<double>(count()), {'i', 4});
    } else if (key == "vertices" || key == "lines" || key == "polygons" || key == "triangle_strips" || key == "cells") {
      const auto cells = static_cast<double>(count());
      const auto entries = static_cast<double>(count());
      // From version 5.1 on, cells are two arrays.
      const std::int64_t place = file().place();
      if (next_key() != "offsets") {
        file().go_to(place);
        pass(entries, {'i', 4});
        return true;
      }
      pass(cells, type_in_word(file().take_word()));
      next_key();
      pass(entries, type_in_word(file().take_word()));
    } else {
      return false;
    }
    return true;
  }

  bool read_attribute(const std::string& key) {
    const std::string name = file().take_word();
    const char* byte_or_real = is_text_ ? "float" : "unsigned_char";
    if (key == "field") {
      for (std::int64_t arrays = count(); arrays > 0; --arrays) {
        const std::string array = next_word();
        if (array == "NULL_ARRAY") continue;
        const std::int64_t components = count();
        const std::int64_t tuples = count();
        read_array(array, components, tuples, file().take_word());
      }
    } else if (key == "scalars") {
      const std::string type = file().take_word();
      const std::string rest = file().take_line();
      const std::int64_t place = file().place();
      next_key() == "lookup_table" ? static_cast<void>(file().take_word()) : file().go_to(place - 1);
      read_array(name, trimmed(rest).empty() ? 1 : count_in_word(rest, "components"), tuples_, type);
    } else if (key == "color_scalars") {
      const std::int64_t components = count();
      read_array(components == 3 ? "colour" : name, components, tuples_, byte_or_real);
    } else if (key == "lookup_table") {
      pass(4 * static_cast<double>(count()), {'u', 1});
    } else {
      const std::map<std::string, int> widths{{"vectors", 3},    {"normals", 3},      {"tensors", 9},   {"tensors6", 6},
                                              {"global_ids", 1}, {"pedigree_ids", 1}, {"edge_flags", 1}};
      if (!widths.contains(key) && key != "texture_coordinates") return false;
      const std::int64_t components = widths.contains(key) ? widths.at(key) : count();
      read_array(name, components, tuples_, file().take_word());
    }
    return true;
  }

  void read_array(std::string name, std::int64_t components, std::int64_t tuples, const std::string& type_name) {
    const double values = static_cast<double>(components) * static_cast<double>(tuples);
    const bool is_kept = columns_ != nullptr && tuples == tuples_ && components > 0;
    for (std::size_t at = name.find("%20"); at != std::string::npos; at = name.find("%20")) name.replace(at, 3, " ");
    if (type_name == "string") return read_words(values, is_kept && components == 1 ? lower_case(name) : "");
    if (type_name == "bit") return pass(is_text_ ? values : std::ceil(values / 8), {'u', 1});
    const NumberType type = type_in_word(type_name);
    if (!is_kept) return pass(values, type);
    std::vector<double>& column =
        columns_->add(name, static_cast<int>(std::min<std::int64_t>(components, 1000)), type.is_integer());
    start_values();
    for (double left = values; left > 0; --left) column.push_back(value(type));
  }

  /// In binary, the top two bits of a string's first byte say whether its length takes 8, 4, 2 or 1 bytes.
  void read_words(double values, const std::string& name) {
    file().take_line();
    for (; values > 0; --values) {
      std::string word;
      if (is_text_) {
        word = file().take_line();
      } else {
        const auto first = file().take<std::uint8_t>();
        std::uint64_t size = first & 63;
        for (int k = 1; k < 8 >> (first >> 6); ++k) size = size << 8 | file().take<std::uint8_t>();
        word = file().take_bytes(size);
      }
      if (name == "species" || name == "element" || name == "type") columns_->add_species(word);
    }
  }

  bool is_text_ = true;
  std::int64_t tuples_ = 0;             ///< in each array of the present section
  ColumnCollector* columns_ = nullptr;  ///< null outside POINT_DATA
};

}  // namespace

std::unique_ptr<Trajectory> open_vtk(const Path& path, const ReadOptions& /*options*/) {
  return std::make_unique<Vtk>(path);
}

}  // namespace cellglass
