// A count and a title; perhaps a cell; and for each atom its number, name, x, y, z, type and bonded atoms.
#include "engine/io/tinker.hpp"

#include "engine/core/elements.hpp"
#include "engine/io/delimited_rows.hpp"
#include "engine/io/text_trajectory.hpp"
#include "engine/io/unit_cell.hpp"

namespace cellglass {
namespace {

bool is_tinker_cell(const Fields& words) { return words.size() == 6 && std::ranges::all_of(words, holds_number); }

bool is_tinker_atom(const Fields& words) {
  return words.size() >= 6 && holds_digits(words[0]) && !holds_number(words[1]) &&
         std::all_of(words.begin() + 2, words.begin() + 5, holds_number) &&
         std::all_of(words.begin() + 5, words.end(), holds_digits);
}

class Tinker final : public TextTrajectory {
 public:
  explicit Tinker(const Path& path) : TextTrajectory(path) {}

 private:
  bool read_next(Frame* frame) override {
    const auto first = lines().next_filled();
    if (!first) return false;
    const std::size_t count = lines().particle_count(first->substr(0, first->find_first_of(" \t")));
    const std::string second = lines().peek_filled();
    const Fields cell = fields_of(second, ' ');
    if (is_tinker_cell(cell)) lines().next_filled();
    const LineReader::Place stated = lines().place();

    ColumnCollector columns;
    columns.watch(0, "id");
    columns.watch(5, "type");
    for (std::size_t i = 0; i < count; ++i) {
      const auto& words = particle_line(i, count, 5);
      if (frame == nullptr) continue;
      if (words.size() == 5 && lines().stops_after(words[4])) lines().fail_as_cut(words[4]);
      frame->points.push_back({coordinate(words[2], i, 0), coordinate(words[3], i, 1), coordinate(words[4], i, 2)});
      columns.add_species(element_of_atom(words[1]));
      columns.add_row(words);
    }
    if (frame == nullptr) return true;
    if (const std::string next = lines().peek_filled(); is_tinker_atom(fields_of(next, ' ')))
      lines().fail(std::format("the frame's count is {}, but more atoms follow", count));
    columns.finish(*frame);
    frame->length_unit = "Å";
    if (!is_tinker_cell(cell)) return true;
    const auto triple = [&](int k) {
      return Vec3d{*field_number(cell[k]), *field_number(cell[k + 1]), *field_number(cell[k + 2])};
    };
    try {
      set_molecular_cell(*frame, edges_from_degrees(triple(0), triple(3)));
    } catch (const InputError& error) {
      lines().go_to(stated);
      lines().fail(error.what());
    }
    return true;
  }
};

}  // namespace

bool looks_like_tinker(const Path& path) {
  LineReader lines(path);
  const Fields title = fields_of(lines.next().value_or(""), ' ');
  if (title.empty() || !holds_digits(title[0]) || is_tinker_atom(title)) return false;
  const Fields second = fields_of(lines.next().value_or(""), ' ');
  return is_tinker_atom(is_tinker_cell(second) ? fields_of(lines.next().value_or(""), ' ') : second);
}

std::unique_ptr<Trajectory> open_tinker(const Path& path, const ReadOptions& /*options*/) {
  return std::make_unique<Tinker>(path);
}

}  // namespace cellglass
