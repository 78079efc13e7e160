// XYZ and extended XYZ.
#include <algorithm>
#include <map>

#include "engine/io/text_trajectory.hpp"

namespace cellglass {
namespace {

/// The key=value pairs of a comment line, with keys in lower case and the quotes or brackets taken off values.
std::map<std::string, std::string> read_pairs(std::string_view line) {
  std::map<std::string, std::string> pairs;
  for (std::size_t equals = line.find('='); equals != std::string_view::npos; equals = line.find('=')) {
    std::string_view key = trimmed(line.substr(0, equals));
    key.remove_prefix(key.find_last_of(" \t") + 1);
    line = trimmed(line.substr(equals + 1));
    std::size_t end = line.find_first_of(" \t");
    if (line.starts_with('"') || line.starts_with('\'')) end = line.find(line[0], 1);
    if (line.starts_with('{')) end = line.find('}');
    if (line.starts_with('[')) end = line.find(line.starts_with("[[") ? "]]" : "]");
    std::string value(line.substr(0, end));
    std::ranges::replace_if(
        value, [](char c) { return std::string_view("\"'{}[],").find(c) != std::string_view::npos; }, ' ');
    pairs[lower_case(key)] = value;
    line = end == std::string_view::npos ? "" : line.substr(end + 1);
  }
  return pairs;
}

class Xyz final : public TextTrajectory {
 public:
  explicit Xyz(const Path& path) : TextTrajectory(path) {}

 private:
  struct Header {
    std::size_t first_coordinate = 1;
    std::size_t columns = 4;
    Frame::Axes edges{};
    Vec3d origin;
    std::array<bool, 3> periodic{};
  };

  bool read_next(Frame* frame) override {
    const auto first = lines().next_filled();
    if (!first) return false;
    const std::size_t count = lines().particle_count(*first);
    const auto comment = lines().next();
    const Header header = frame != nullptr ? read_header(comment.value_or("")) : Header{};
    const LineReader::Place after_header = lines().place();
    if (frame != nullptr) reserve(frame->points, count);
    for (std::size_t i = 0; i < count; ++i) {
      const auto& words = particle_line(i, count, frame != nullptr ? header.columns : 1);
      if (frame == nullptr) continue;
      Vec3d& point = frame->points.emplace_back();
      for (int axis = 0; axis < 3; ++axis) point[axis] = coordinate(words[header.first_coordinate + axis], i, axis);
    }
    if (frame != nullptr) {
      check_nothing_is_left_over(count);
      set_cell(*frame, header.edges, header.origin, header.periodic, after_header);
    }
    return true;
  }

  void check_nothing_is_left_over(std::size_t count) {
    if (const std::string next = lines().peek_filled(); !next.empty() && !parse_number(next)) {
      lines().next_filled();
      lines().fail(std::format("the frame's count is {}, but more follows it: '{:.40}'", count, next));
    }
  }

  Header read_header(std::string_view comment) {
    Header header;
    auto pairs = read_pairs(comment);
    if (pairs.contains("properties")) find_positions(std::string(trimmed(pairs["properties"])), header);
    if (!pairs.contains("lattice")) return header;

    const std::vector<double> lattice = numbers(pairs["lattice"], "Lattice", 9);
    for (int k = 0; k < 9; ++k) header.edges[k / 3][k % 3] = lattice[k];
    if (pairs.contains("origin")) {
      const std::vector<double> origin = numbers(pairs["origin"], "Origin", 3);
      header.origin = {origin[0], origin[1], origin[2]};
    }
    header.periodic = {true, true, true};
    if (pairs.contains("pbc")) {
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
        header.first_coordinate = header.columns;
        found = true;
      }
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
};

}  // namespace

// Scanners also save bare columns of coordinates as .xyz; a molecule's file starts with its count alone.
std::unique_ptr<Trajectory> open_xyz(const Path& path, const ReadOptions& /*options*/) {
  LineReader lines(path);
  const auto first = lines.next_filled();
  if (first && first->find_first_of(" \t,;") != std::string_view::npos) return open_delimited(path);
  return std::make_unique<Xyz>(path);
}

}  // namespace cellglass
