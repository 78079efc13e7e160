// VASP's POSCAR and CONTCAR: a scale, a cell, how many there are of each species, their positions and perhaps
// velocities.
#include "engine/core/elements.hpp"
#include "engine/io/delimited_rows.hpp"
#include "engine/io/text_trajectory.hpp"
#include "engine/space/particles.hpp"

namespace cellglass {
namespace {

class Poscar final : public TextTrajectory {
 public:
  explicit Poscar(const Path& path) : TextTrajectory(path) {}

 private:
  bool read_next(Frame* frame) override {
    if (lines().place().offset != 0) return false;
    if (frame == nullptr) return lines().next().has_value();
    const std::string title(lines().expect("the title"));
    Frame::Axes edges;
    const Vec3d scale = read_cell(edges);
    const LineReader::Place stated = lines().place();
    const auto species = read_species(title);
    const bool is_selective = first_letter() == 's';
    const char mode = is_selective ? first_letter() : letter_;
    const bool is_cartesian = mode == 'c' || mode == 'k';

    ColumnCollector columns;
    if (is_selective) columns.watch(3, "moves", 3);
    std::size_t count = 0;
    for (const auto& [name, members] : species) count += members;
    if (count > most_particles)
      lines().fail("there are more particles than the limit of " + with_commas(most_particles));
    for (const auto& [name, members] : species) {
      for (std::size_t k = 0; k < members; ++k) {
        const std::size_t i = frame->points.size();
        const auto& words = particle_line(i, count, 3);
        const Vec3d p{coordinate(words[0], i, 0), coordinate(words[1], i, 1), coordinate(words[2], i, 2)};
        frame->points.push_back(is_cartesian ? stretched(p, scale) : edges[0] * p.x + edges[1] * p.y + edges[2] * p.z);
        columns.add_species(name);
        columns.add_row(words);
      }
    }
    read_velocities(count, columns.add("velocity", 3));
    columns.finish(*frame);
    frame->length_unit = "Å";
    set_cell(*frame, edges, {}, {true, true, true}, stated);
    return true;
  }

  static Vec3d stretched(Vec3d v, Vec3d scale) { return {v.x * scale.x, v.y * scale.y, v.z * scale.z}; }

  /// Up to any comment.
  Fields words_of(std::string_view wanted) {
    const std::string_view line = lines().expect(wanted);
    return fields_of(line.substr(0, line.find_first_of("!#")), ' ');
  }

  char first_letter() {
    letter_ = lower_case(trimmed(lines().expect("the line Direct or Cartesian"))).c_str()[0];
    return letter_;
  }

  Vec3d triple(const Fields& words, std::string_view what) {
    if (words.size() < 3) lines().fail(std::format("{} needs three numbers", what));
    return {lines().number(words[0], what), lines().number(words[1], what), lines().number(words[2], what)};
  }

  /// The scale is one factor, a factor for each axis, or minus the cell's volume.
  Vec3d read_cell(Frame::Axes& edges) {
    const Fields words = words_of("the scale");
    const bool has_three = words.size() >= 3 && holds_number(words[1]) && holds_number(words[2]);
    Vec3d scale = has_three ? triple(words, "the scale")
                            : Vec3d{1, 1, 1} * lines().number(words.empty() ? "" : words[0], "the scale");
    for (Vec3d& edge : edges) edge = triple(words_of("the cell"), "an edge of the cell");
    if (scale.x < 0) scale = Vec3d{1, 1, 1} * std::cbrt(-scale.x / std::abs(dot(cross(edges[0], edges[1]), edges[2])));
    for (Vec3d& edge : edges) edge = stretched(edge, scale);
    return scale;
  }

  /// Before VASP 5 there was no line of names, and people put them in the title.
  std::vector<std::pair<std::string, std::size_t>> read_species(const std::string& title) {
    Fields words = words_of("the numbers of atoms");
    const bool is_named = !words.empty() && !holds_number(words[0]);
    const Fields given = is_named ? words : fields_of(title, ' ');
    std::vector<std::string> names;
    for (const std::string_view name : given) names.emplace_back(name.substr(0, name.find_first_of("/_")));
    if (is_named) words = words_of("the numbers of atoms");
    words.erase(std::ranges::find_if_not(words, holds_number), words.end());
    if (words.empty() || (is_named && names.size() != words.size()))
      lines().fail("expected the number of atoms of each species");
    names.resize(words.size());
    const bool are_known =
        is_named || std::ranges::all_of(names, [](const auto& name) { return element_named(name) != nullptr; });
    std::vector<std::pair<std::string, std::size_t>> species(words.size());
    for (std::size_t k = 0; k < words.size(); ++k)
      species[k] = {are_known ? names[k] : std::to_string(k + 1), lines().particle_count(words[k])};
    return species;
  }

  /// They follow a line that is blank or says Cartesian. Anything else there is the state of a dynamics run.
  void read_velocities(std::size_t count, std::vector<double>& velocities) {
    const std::string mode = lower_case(trimmed(lines().next().value_or("")));
    if (!mode.empty() && mode[0] != 'c' && mode[0] != 'k') {
      const Fields words = fields_of(mode, ' ');
      if (words.size() >= 3 && std::all_of(words.begin(), words.begin() + 3, holds_number))
        lines().fail(std::format("the counts add up to {}, but more atoms follow", count));
      return;
    }
    for (std::size_t i = 0; i < count; ++i) {
      const Fields words = fields_of(lines().next().value_or(""), ' ');
      if (words.size() != 3 || !std::ranges::all_of(words, holds_number)) return velocities.clear();
      for (const std::string_view word : words) velocities.push_back(*field_number(word));
    }
    if (std::ranges::all_of(velocities, [](double v) { return v == 0; })) velocities.clear();  // as after a relaxation
  }

  char letter_ = 0;
};

}  // namespace

std::unique_ptr<Trajectory> open_poscar(const Path& path, const ReadOptions& /*options*/) {
  return std::make_unique<Poscar>(path);
}

}  // namespace cellglass
