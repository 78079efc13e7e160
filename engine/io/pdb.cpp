// The Protein Data Bank's .pdb: ATOM and HETATM records, and the cell of CRYST1, in ångströms.
#include <algorithm>

#include "engine/core/elements.hpp"
#include "engine/io/text_trajectory.hpp"
#include "engine/io/unit_cell.hpp"

namespace cellglass {
namespace {

class Pdb final : public TextTrajectory {
 public:
  explicit Pdb(const Path& path) : TextTrajectory(path) {}

 private:
  /// A CRYST1 record, kept as text because going back to it would unpack a gzipped file again.
  struct Cell {
    std::string text;
    LineReader::Place stated;
    bool is_cut = false;
  };

  static constexpr std::size_t x_start = 30;
  static constexpr std::size_t field_width = 8;
  static constexpr std::size_t numbers_end = 54;  ///< in an atom's record, and in CRYST1

  bool read_next(Frame* frame) override {
    const bool is_first = lines().place().offset == 0;
    std::optional<Cell> cell;
    std::size_t atoms = 0;
    std::size_t atom_length = 0;  // of the line before, if that was an atom's
    bool in_model = false;
    bool ended = false;
    ColumnCollector columns;
    for (int k = 0; const char* name : {"id", "residue", "occupancy", "b_factor"}) columns.watch(k++, name);
    while (!ended) {
      const auto line = lines().next();
      if (!line) break;
      const std::string_view record = trimmed(line->substr(0, 6));
      const bool is_atom = record.starts_with("ATOM") || record == "HETATM";
      if (!record.empty() && lines().stops_after(*line)) check_whole(*line, atom_length);
      if (is_atom && frame != nullptr) frame->points.push_back(position(*line, atoms));
      if (is_atom && frame != nullptr) describe(*line, columns);
      if (is_atom) ++atoms;
      if (!record.empty()) atom_length = is_atom ? trimmed(*line).size() : 0;
      if (record == "CRYST1") cell = cell_in(*line);
      if (record.starts_with("MODEL")) {
        if (atoms > 0) lines().fail("a MODEL starts before the last one has ended");
        in_model = true;
      }
      if (record == "END" || record == "ENDMDL") {
        in_model = false;
        ended = atoms > 0;
      }
    }
    if (in_model) lines().fail("the file ends before ENDMDL");
    if (is_first && atoms == 0) lines().fail("it has no ATOM or HETATM records");
    if (atoms == 0 || frame == nullptr) return atoms > 0;
    if (atom_length > 0) frame->warnings.emplace_back("there is no END record, so the file may be cut short");

    columns.finish(*frame);
    const LineReader::Place end = lines().place();
    frame->length_unit = "Å";
    if (!cell) cell = first_cell();
    if (cell) read_cell(*cell, *frame);
    lines().go_to(end);
    return true;
  }

  /// For a last line with no ending. Records have fixed columns, so one that is shorter than its kind is cut.
  void check_whole(std::string_view line, std::size_t length_before) {
    const auto is = [&](std::string_view record) { return record.starts_with(line.substr(0, record.size())); };
    const bool cut = (is("ATOM") || is("HETATM")) && line.size() < std::max(numbers_end, length_before);
    if (cut) lines().fail("the file is cut short in the middle of a record");
  }

  /// Where no element is stated, a name that starts in column 13 and is short may be one of two letters, such as FE.
  static void describe(std::string_view line, ColumnCollector& columns) {
    const auto field = [&](std::size_t start, std::size_t width) {
      return trimmed(line.substr(std::min(start, line.size()), width));
    };
    const std::string_view name = field(12, 4);
    const Element* element = element_named(field(76, 2));
    if (element == nullptr && line.starts_with("HETATM") && line[12] != ' ' && name.size() == 2 && name[0] != 'H' &&
        name[0] != 'C')
      element = element_named(name);
    columns.add_species(element != nullptr ? std::string(element->symbol) : element_of_atom(name, field(17, 4)));
    columns.add_row(std::array{field(6, 5), field(22, 4), field(54, 6), field(60, 6)});
  }

  Vec3d position(std::string_view line, std::size_t atom) {
    if (line.size() <= x_start + 2 * field_width) {
      lines().fail(std::format("the record of particle {} ends before its z, in columns 47 to 54", atom + 1));
    }
    Vec3d point;
    for (int axis = 0; axis < 3; ++axis) {
      point[axis] = coordinate(trimmed(line.substr(x_start + axis * field_width, field_width)), atom, axis);
    }
    return point;
  }

  /// The file's first CRYST1 holds for every model that states none. Some programs write it after the models.
  std::optional<Cell> first_cell() {
    if (has_looked_) return first_cell_;
    lines().go_to({});
    try {
      auto line = lines().next();
      while (line && !line->starts_with("CRYST1")) line = lines().next();
      if (line) first_cell_ = cell_in(*line);
    } catch (const InputError&) {
      first_cell_.reset();  // the damage is reported with the model that it is in
    }
    has_looked_ = true;
    return first_cell_;
  }

  /// Three lengths and three angles. Many programs misalign them, so the columns count only where numbers touch.
  static Frame::Axes edges_of(std::string_view record) {
    std::vector<std::string_view> words;
    split_words(record.substr(6), words);
    words.resize(6);
    const bool apart = std::ranges::all_of(words, [](std::string_view word) { return parse_number(word).has_value(); });
    constexpr std::array<std::size_t, 7> starts{6, 15, 24, 33, 40, 47, 54};
    std::array<Vec3d, 2> numbers;
    for (int k = 0; k < 6; ++k) {
      const std::string_view field = record.substr(std::min(starts[k], record.size()), starts[k + 1] - starts[k]);
      const auto value = parse_number(apart ? words[k] : trimmed(field));
      if (!value || !std::isfinite(*value)) throw InputError("CRYST1 needs three lengths and three angles");
      numbers[k / 3][k % 3] = *value;
    }
    // A structure that is not a crystal has a cube of 1 Å, by the PDB's convention.
    return numbers[0] == Vec3d{1, 1, 1} ? Frame::Axes{} : edges_from_degrees(numbers[0], numbers[1]);
  }

  void read_cell(const Cell& cell, Frame& frame) {
    try {
      if (cell.is_cut) throw InputError("the file is cut short in the middle of a record");
      set_molecular_cell(frame, edges_of(cell.text));
    } catch (const InputError& error) {
      lines().go_to(cell.stated);
      lines().fail(error.what());
    }
  }

  Cell cell_in(std::string_view line) {
    return {std::string(line), lines().place(), lines().stops_after(line) && line.size() < numbers_end};
  }

  bool has_looked_ = false;
  std::optional<Cell> first_cell_;
};

}  // namespace

std::unique_ptr<Trajectory> open_pdb(const Path& path, const ReadOptions& /*options*/) {
  return std::make_unique<Pdb>(path);
}

}  // namespace cellglass
