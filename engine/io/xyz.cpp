// XYZ and extended XYZ.
#include <algorithm>
#include <map>

#include "engine/io/columns.hpp"
#include "engine/io/delimited_rows.hpp"
#include "engine/io/text_trajectory.hpp"
#include "engine/io/tinker.hpp"

namespace cellglass {
namespace {

/// Where they end, if the text starts with them, as a Lattice that has lost its quotes does; otherwise 0.
std::size_t end_of_nine_numbers(std::string_view text) {
  Fields words;
  split_words(text.substr(0, 400), words);
  if (words.size() < 9 || !std::all_of(words.begin(), words.begin() + 9, holds_number)) return 0;
  return std::to_address(words[8].end()) - text.data();
}

/// The count that opens a frame, which may be followed by words, as in "40 atoms", but by no other number.
std::optional<std::string_view> count_in(std::string_view line) {
  const std::size_t end = std::min(line.find_first_of(" \t,;"), line.size());
  const bool is_count = parse_number(line.substr(0, end)) && line.find_first_of("0123456789", end) == std::string::npos;
  return is_count ? std::optional(line.substr(0, end)) : std::nullopt;
}

/// The key=value pairs of a comment line, with keys in lower case and the quotes or brackets taken off values.
std::map<std::string, std::string> read_pairs(std::string_view line) {
  std::map<std::string, std::string> pairs;
  for (std::size_t equals = line.find('='); equals != std::string_view::npos; equals = line.find('=')) {
    std::string_view key = trimmed(line.substr(0, equals));
    key.remove_prefix(key.find_last_of(" \t") + 1);
    line = trimmed(line.substr(equals + 1));
    std::size_t end = line.find_first_of(" \t");
    if (lower_case(key) == "lattice") end = std::max(end, end_of_nine_numbers(line));
    if (line.starts_with('"') || line.starts_with('\'')) end = line.find(line[0], 1);
    if (line.starts_with('{')) end = line.find('}');
    if (line.starts_with('[')) end = line.find(line.starts_with("[[") ? "]]" : "]");
    std::string value(line.substr(0, end));
    std::ranges::replace_if(
        value, [](char c) { return std::string_view("\"'{}[],").find(c) != std::string_view::npos; }, ' ');
    pairs[lower_case(key)] = value;
    line = end >= line.size() ? "" : line.substr(end + 1);
  }
  return pairs;
}

class Xyz final : public TextTrajectory {
 public:
  Xyz(const Path& path, std::optional<Columns> chosen) : TextTrajectory(path), chosen_(std::move(chosen)) {}

 private:
  struct Property {
    std::string name;
    std::size_t place, width;
  };

  struct Header {
    Columns coordinates{1, 2, 3};
    std::size_t columns = 4;
    bool has_properties = false;
    Frame::Axes edges{};
    Vec3d origin;
    std::array<bool, 3> periodic{};
    std::vector<Property> properties;
    bool is_2d = false;
  };

  bool read_next(Frame* frame) override {
    const auto first = lines().next_filled();
    if (!first) return false;
    const std::size_t count = lines().particle_count(count_in(*first).value_or(*first));
    const auto comment = lines().next();
    Header header = frame != nullptr ? read_header(comment.value_or("")) : Header{};
    const LineReader::Place after_header = lines().place();
    if (frame != nullptr) {
      choose_columns(header);
      reserve(frame->points, count);
    }
    std::size_t width = 4;
    ColumnCollector columns;
    for (std::size_t i = 0; i < count; ++i) {
      const auto& words = particle_line(i, count, frame != nullptr ? header.columns : 1);
      width = words.size();
      if (frame == nullptr) continue;
      if (!chosen_ && !header.has_properties) check_species(words, header, i);
      if (i == 0) watch_others(header, words, columns);
      columns.add_row(words);
      Vec3d& point = frame->points.emplace_back();
      for (int axis = 0; axis < std::ssize(header.coordinates); ++axis)
        point[axis] = coordinate(words[header.coordinates[axis]], i, axis);
    }
    pass_trailing_lines(count, width, frame);
    if (frame == nullptr) return true;
    if (header.coordinates.size() == 2) {
      if (header.periodic != std::array<bool, 3>{}) lines().fail("a file with a Lattice needs three --columns");
      frame->box = Box::open(2);
    }
    columns.finish(*frame);
    set_cell(*frame, header.edges, header.origin, header.periodic, after_header);
    if (header.is_2d && frame->is_flat() && !frame->box.is_periodic(2) && frame->axes == Frame().axes)
      frame->box.dimensions = 2;
    return true;
  }

  static void watch_others(const Header& header, const Fields& first, ColumnCollector& columns) {
    const auto is_coordinate = [&](std::size_t place) { return std::ranges::count(header.coordinates, place) > 0; };
    for (const auto& [name, place, width] : header.properties) {
      if (!is_coordinate(place)) columns.watch(place, name, static_cast<int>(width));
    }
    for (std::size_t place = 0; !header.has_properties && place < first.size(); ++place) {
      const bool is_species = place == 0 && (header.coordinates[0] == 1 || !holds_number(first[0]));
      if (!is_coordinate(place)) is_species ? columns.watch_species(place) : columns.watch(place, "");
    }
  }

  /// Unless they are stated, the coordinates follow the species, if the first particle has one.
  void choose_columns(Header& header) {
    if (chosen_) {
      header.coordinates = *chosen_;
      header.columns = std::ranges::max(*chosen_) + 1;
    } else if (!header.has_properties) {
      const std::string line = lines().peek_filled();
      const Fields words = fields_of(line, ' ');
      if (words.empty() || !holds_number(words[0]) || (words.size() > 3 && holds_digits(words[0]))) return;
      header.coordinates = {0, 1, 2};
      header.columns = 3;
    }
  }

  /// A species may be an atomic number, so only a later row may show that the first one misled.
  void check_species(const Fields& words, const Header& header, std::size_t particle) {
    const bool is_number = parse_number(words[0]).has_value();
    const bool has_species = header.coordinates[0] == 1;
    const bool two_labels = has_species && words.size() > 4 && holds_digits(words[1]) && !holds_digits(words[2]) &&
                            !holds_digits(words[3]) && holds_number(words[4]) && !holds_digits(words[4]);
    labelled_twice_ = two_labels && (particle == 0 || labelled_twice_);
    if (has_species && is_number && !holds_digits(words[0]) && words[0].find('.') != std::string_view::npos)
      lines().fail("the first column seemed to be the species, but is not here; choose the coordinates with --columns");
    if (labelled_twice_ && particle == 9)
      lines().fail("the second column may be an id or a type; choose the coordinates with --columns");
  }

  /// Some programs add lines of their own after the particles. One more particle means that the count is wrong.
  void pass_trailing_lines(std::size_t count, std::size_t width, Frame* frame) {
    bool passed = false;
    for (std::string next = lines().peek_filled(); !next.empty() && !count_in(next); next = lines().peek_filled()) {
      const Fields words = fields_of(next, ' ');
      const bool is_particle = words.size() == width && std::ranges::count_if(words, holds_number) >= 3;
      if (is_particle && frame == nullptr) return;  // the next frame then counts as damaged
      lines().next_filled();
      if (is_particle) lines().fail(std::format("the frame's count is {}, but more follows it: '{:.40}'", count, next));
      if (frame != nullptr && !std::exchange(passed, true))
        frame->warnings.push_back(std::format("the lines after the last particle, from '{:.40}', are left out", next));
    }
  }

  /// A free comment may use the same words, as in "fcc argon, lattice = 5.26".
  Header read_header(std::string_view comment) {
    Header header;
    auto pairs = read_pairs(comment);
    header.has_properties = pairs["properties"].find(':') != std::string::npos;
    if (header.has_properties) find_positions(std::string(trimmed(pairs["properties"])), header);
    header.is_2d = header.has_properties && pairs["dimensions"] == "2";
    if (std::ranges::count_if(fields_of(pairs["lattice"], ' '), holds_number) < 2) return header;

    const std::vector<double> lattice = numbers(pairs["lattice"], "Lattice", 9);
    for (int k = 0; k < 9; ++k) header.edges[k / 3][k % 3] = lattice[k];
    if (pairs.contains("origin")) {
      const std::vector<double> origin = numbers(pairs["origin"], "Origin", 3);
      header.origin = {origin[0], origin[1], origin[2]};
    }
    for (int axis = 0; axis < 3; ++axis) header.periodic[axis] = header.edges[axis] != Vec3d{};
    if (pairs.contains("pbc") && header.edges != Frame::Axes{}) {
      const std::string text = lower_case(pairs["pbc"]);
      std::vector<std::string_view> flags;
      split_words(text, flags);
      const auto is_flag = [](std::string_view w) {
        return w == "t" || w == "f" || w == "true" || w == "false" || w == "1" || w == "0";
      };
      if (flags.size() != 3 || !std::ranges::all_of(flags, is_flag))
        lines().fail("pbc must be three flags, such as \"T T F\"");
      for (int axis = 0; axis < 3; ++axis) header.periodic[axis] = flags[axis][0] == 't' || flags[axis][0] == '1';
    }
    return header;
  }

  /// Properties is a list of name:type:width.
  void find_positions(std::string properties, Header& header) {
    std::ranges::replace(properties, ':', ' ');
    std::vector<std::string_view> parts;
    split_words(properties, parts);
    bool found = false;
    header.columns = 0;
    for (std::size_t k = 0; k + 2 < parts.size(); k += 3) {
      const double width = lines().number(parts[k + 2], "a width in Properties");
      if (width < 1 || width > 1e5) lines().fail("a width in Properties must be from 1 to 100,000");
      if (const std::string name = lower_case(parts[k]); (name == "pos" || name == "positions") && width == 3) {
        header.coordinates = {header.columns, header.columns + 1, header.columns + 2};
        found = true;
      }
      header.properties.push_back({std::string(parts[k]), header.columns, static_cast<std::size_t>(width)});
      header.columns += static_cast<std::size_t>(width);
    }
    if (!found) lines().fail("Properties has no pos:R:3");
  }

  std::vector<double> numbers(std::string_view text, std::string_view key, std::size_t count) {
    std::vector<std::string_view> words;
    split_words(text, words);
    if (words.size() != count) lines().fail(std::format("{} has {} numbers, and needs {}", key, words.size(), count));
    std::vector<double> values(count);
    std::ranges::transform(words, values.begin(),
                           [&](auto word) { return lines().number(word, std::format("part of {}", key)); });
    return values;
  }

  std::optional<Columns> chosen_;
  bool labelled_twice_ = false;  ///< every particle so far has had a whole number between its species and three reals
};

}  // namespace

// Scanners also save bare columns of coordinates as .xyz; a molecule's file starts with its count alone.
std::unique_ptr<Trajectory> open_xyz(const Path& path, const ReadOptions& options) {
  if (options.columns.empty() && looks_like_tinker(path)) return open_tinker(path, options);
  LineReader lines(path);
  auto first = lines.next();
  while (first && trimmed(*first).empty() && lines.place().offset < 4096) first = lines.next();
  const std::string_view line = trimmed(first.value_or(""));
  if (line.find_first_of(" \t,;") != std::string_view::npos && !count_in(line)) return open_delimited(path, options);
  const std::optional<Columns> chosen = numbered_columns(options.columns);
  if (!options.columns.empty() && !chosen)
    throw InputError(path.string() + ": an XYZ file has no headings, so --columns takes numbers, such as 2,3,4");
  return std::make_unique<Xyz>(path, chosen);
}

}  // namespace cellglass
