// The vertices of a PLY file, in text or in binary of either byte order. Faces and other elements are passed over.
#include "engine/io/line_reader.hpp"
#include "engine/io/single_frame.hpp"

namespace cellglass {
namespace {

class Ply final : public SingleFrame {
 public:
  explicit Ply(const Path& path) : SingleFrame(path, "PLY") {}

 private:
  struct Property {
    std::string name;
    NumberType type;
    std::optional<NumberType> length;  ///< of a list
  };
  struct Table {
    std::string name;
    std::int64_t rows;
    std::vector<Property> properties;
  };

  void read_points(Frame& frame, ColumnCollector& columns) override {
    for (const Table& table : read_header()) {
      if (table.name == "vertex") return read_vertices(table, frame, columns);
      for (std::int64_t row = 0; row < table.rows && !table.properties.empty(); ++row) read_row(table, row);
    }
    throw InputError("it has no element 'vertex'");
  }

  std::vector<Table> read_header() {
    if (!trimmed(file().take_line()).ends_with("ply")) throw InputError("it does not start as PLY files do");
    std::vector<Table> tables;
    std::string format;
    for (std::string line = file().take_line(); trimmed(line) != "end_header"; line = file().take_line()) {
      split_words(line, words_);
      words_.resize(5);
      if (words_[0] == "format") format = words_[1];
      if (words_[0] == "element") tables.push_back({std::string(words_[1]), count_in_word(words_[2], "elements")});
      if (words_[0] != "property") continue;
      if (tables.empty()) throw InputError("a property comes before any element");
      tables.back().properties.push_back(
          words_[1] == "list" ? Property{std::string(words_[4]), type_in_word(words_[3]), type_in_word(words_[2])}
                              : Property{std::string(words_[2]), type_in_word(words_[1])});
    }
    is_text_ = format == "ascii";
    if (!is_text_ && format != "binary_little_endian" && format != "binary_big_endian")
      throw InputError(std::format("its format, '{:.40}', is neither ascii nor binary of a stated byte order", format));
    file().set_order(format == "binary_big_endian" ? std::endian::big : std::endian::little);
    return tables;
  }

  /// Leaves a value for each property in `row_`; a list's is its length.
  void read_row(const Table& table, std::int64_t index) {
    std::string line;
    while (is_text_ && trimmed(line).empty()) line = file().take_line();
    split_words(line, words_);
    double next = 0;
    const auto misfit = [&] {
      return InputError(
          std::format("{:.40} {} has {} values, which does not fit the header", table.name, index + 1, words_.size()));
    };
    row_.clear();
    for (const Property& property : table.properties) {
      if (is_text_ && next >= static_cast<double>(words_.size())) throw misfit();
      row_.push_back(is_text_ ? number_in_word(words_[static_cast<std::size_t>(next++)])
                              : file().take_number(property.length.value_or(property.type)));
      if (!property.length) continue;
      if (std::isnan(row_.back()) || row_.back() < 0) throw InputError("a list has a negative length");
      next += row_.back();
      if (!is_text_) file().skip(row_.back(), property.type.bytes);
    }
    if (is_text_ && next != static_cast<double>(words_.size())) throw misfit();
  }

  void read_vertices(const Table& table, Frame& frame, ColumnCollector& columns) {
    std::array<std::optional<std::size_t>, 3> axes;
    std::vector<std::pair<std::size_t, std::vector<double>*>> others;
    for (std::size_t k = 0; k < table.properties.size(); ++k) {
      const Property& property = table.properties[k];
      const std::string name = lower_case(property.name);
      if (property.length) continue;
      if (name == "x" || name == "y" || name == "z") {
        axes[name[0] - 'x'] = k;
      } else {
        others.emplace_back(k, &columns.add(property.name, 1, property.type.is_integer()));
      }
    }
    if (!axes[0] || !axes[1]) throw InputError("its vertices have no x and y");
    frame.box = Box::open(axes[2] ? 3 : 2);
    frame.points.reserve(file().atom_count(table.rows, 16));
    for (std::int64_t k = 0; k < table.rows; ++k) {
      read_row(table, k);
      frame.points.push_back({row_[*axes[0]], row_[*axes[1]], axes[2] ? row_[*axes[2]] : 0});
      for (const auto& [place, values] : others) values->push_back(row_[place]);
    }
  }

  bool is_text_ = false;
  std::vector<std::string_view> words_;
  std::vector<double> row_;
};

}  // namespace

std::unique_ptr<Trajectory> open_ply(const Path& path, const ReadOptions& /*options*/) {
  return std::make_unique<Ply>(path);
}

}  // namespace cellglass
