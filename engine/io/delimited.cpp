// Point clouds as delimited text, as spreadsheets and scanners save them. docs/files.md gives the rules.
#include <algorithm>

#include "engine/io/text_trajectory.hpp"
#include "engine/space/particles.hpp"

namespace cellglass {
namespace {

using Fields = std::vector<std::string_view>;

std::string_view unquoted(std::string_view field) {
  field = trimmed(field);
  return field.size() > 1 && field.front() == '"' && field.back() == '"' ? trimmed(field.substr(1, field.size() - 2))
                                                                         : field;
}

/// A delimiter inside double quotes is text. A space stands for any run of blanks. Empty fields at the end are dropped.
void split_fields(std::string_view line, char delimiter, Fields& fields) {
  fields.clear();
  bool quoted = false;
  std::size_t start = 0;
  for (std::size_t at = 0; at <= line.size(); ++at) {
    if (at < line.size() && line[at] == '"') quoted = !quoted;
    const bool ends =
        at == line.size() || (!quoted && (line[at] == delimiter || (delimiter == ' ' && line[at] == '\t')));
    if (!ends) continue;
    if (delimiter != ' ' || at > start) fields.push_back(unquoted(line.substr(start, at - start)));
    start = at + 1;
  }
  while (!fields.empty() && fields.back().empty()) fields.pop_back();
}

std::optional<double> parse_either_decimal(std::string_view field) {
  if (field.find(',') == std::string_view::npos) return parse_number(field);
  std::string copy(field);
  std::ranges::replace(copy, ',', '.');
  return parse_number(copy);
}

bool is_number(std::string_view field) { return parse_either_decimal(field).has_value(); }

/// A spreadsheet's errors, such as #N/A, #DIV/0! and ####, start as a comment does, but stand where a number should.
bool is_comment(const Fields& fields) {
  if (fields.empty() || !fields[0].starts_with('#')) return false;
  const std::string_view first = fields[0];
  const bool is_error = first == "#N/A" || first.ends_with('!') || first.ends_with('?') || first.starts_with("###");
  return !is_error || std::ranges::none_of(fields, is_number);
}

/// 0, 1 or 2 for a heading such as "X", "y (mm)", "pos_z" or "//X", and otherwise -1.
int axis_named(std::string_view heading) {
  std::string name = lower_case(heading.substr(0, heading.find_first_of("([")));
  std::erase_if(name, [](char c) { return std::string_view(" _-.:#/").find(c) != std::string_view::npos; });
  for (int axis = 0; axis < 3; ++axis) {
    const std::string letter(1, "xyz"[axis]);
    for (const std::string word : {"", "pos", "position", "coord", "coordinate"}) {
      if (name == word + letter || name == letter + word) return axis;
    }
  }
  return -1;
}

class Delimited final : public TextTrajectory {
 public:
  explicit Delimited(const Path& path) : TextTrajectory(path) {}

 private:
  struct Table {
    char delimiter = ',';
    std::vector<std::size_t> columns;  ///< of x, y and perhaps z
    std::size_t width = 0;             ///< fields in the header, or in the first row if there is none
    bool has_header = false;
  };

  bool read_next(Frame* frame) override {
    if (lines().place().offset != 0) return false;
    if (frame == nullptr) return lines().next().has_value();
    Frame& cloud = *frame;
    const Table table = find_table(cloud);
    cloud.box = Box::open(static_cast<int>(table.columns.size()));
    read_rows(table, cloud);
    if (table.has_header) return true;

    const auto counts_on = [](Vec3d a, Vec3d b) { return b.x != a.x + 1; };
    if (table.width > 2 && cloud.points.size() > 9 &&
        std::ranges::adjacent_find(cloud.points, counts_on) == cloud.points.end()) {
      lines().fail("the first column counts 1, 2, 3 and may be row numbers; add a header that names x, y and z");
    }
    if (table.width > table.columns.size()) {
      cloud.warnings.push_back(
          std::format("there is no header, so the first {} numeric columns of {} are taken as coordinates",
                      table.columns.size(), table.width));
    }
    return true;
  }

  /// Skips title rows, and stops after the header or before the first row of numbers.
  Table find_table(Frame& cloud) {
    constexpr int most_title_rows = 200;
    std::string skipped;
    for (int row = 0; row < most_title_rows; ++row) {
      const LineReader::Place before = lines().place();
      const auto line = lines().next();
      if (!line) break;
      for (const char delimiter : {';', '\t', '|', ',', ' '}) {
        split_fields(line->starts_with("# ") ? line->substr(2) : *line, delimiter, fields_);
        if (auto table = as_header(delimiter)) return *table;
        if (auto table = as_first_row(delimiter); table && !line->starts_with("# ") && !is_comment(fields_)) {
          if (!skipped.empty())
            cloud.warnings.push_back(std::format("'{:.60}' names no x and y, so columns are read in order", skipped));
          lines().go_to(before);
          return *table;
        }
      }
      if (!trimmed(*line).empty() && !line->starts_with('#')) skipped = *line;
    }
    lines().fail("found no header with x and y, and no row of two or more numbers");
  }

  std::optional<Table> as_header(char delimiter) {
    Table table{.delimiter = delimiter, .has_header = true};
    if (delimiter == ' ')
      std::erase_if(fields_, [](auto field) { return field.starts_with('(') || field.starts_with('['); });
    // A title may mention x and y, but it is a sentence and not a list.
    if (delimiter == ' ' && fields_.size() > 3 && !next_row_has(fields_.size())) return std::nullopt;
    for (int axis = 0; axis < 3; ++axis) {
      const auto matches = std::ranges::count(fields_, axis, axis_named);
      if (matches == 0) break;
      if (matches > 1) lines().fail(std::format("two columns are both called {}", "xyz"[axis]));
      table.columns.push_back(std::ranges::find(fields_, axis, axis_named) - fields_.begin());
    }
    table.width = fields_.size();
    return table.columns.size() >= 2 ? std::optional(table) : std::nullopt;
  }

  /// Looks ahead with a reader of its own, so that the fields of the present line stay valid.
  bool next_row_has(std::size_t count) {
    LineReader ahead(path());
    ahead.go_to(lines().place());
    Fields fields;
    split_fields(ahead.next_filled().value_or(""), ' ', fields);
    return fields.size() == count;
  }

  std::optional<Table> as_first_row(char delimiter) const {
    Table table{.delimiter = delimiter, .width = fields_.size()};
    for (std::size_t k = 0; k < fields_.size(); ++k) {
      const bool is_gap = fields_[k].empty() && !table.columns.empty();  // a missing coordinate, to be reported
      if (is_number(fields_[k]) || is_gap) {
        if (table.columns.size() < 3) table.columns.push_back(k);
      } else if (Fields words;
                 split_words(fields_[k], words), words.size() > 1 && std::ranges::all_of(words, is_number)) {
        return std::nullopt;  // "1,5 2,5" is split by its blanks
      }
    }
    const bool mostly_numbers =
        2 * std::ranges::count_if(fields_, is_number) > std::ssize(fields_) - (delimiter == ' ' ? 0 : 1);
    const bool is_title = delimiter == ' ' && !std::ranges::is_partitioned(fields_, is_number) &&
                          !std::all_of(fields_.begin() + 1, fields_.end(), is_number);
    return std::ranges::count_if(fields_, is_number) >= 2 && mostly_numbers && !is_title ? std::optional(table)
                                                                                         : std::nullopt;
  }

  /// With no header the first row chose the columns, and a bad cell in it would have shifted them.
  void check_same_columns(const Table& table) {
    const std::size_t last = table.columns.size() == 3 ? table.columns.back() : fields_.size();
    for (std::size_t k = 0; k < last; ++k) {
      if (std::ranges::count(table.columns, k) > 0 || !is_number(fields_[k])) continue;
      lines().fail(std::format(
          "column {} has a number here, but not in the first row; add a header that names x, y and z", k + 1));
    }
  }

  /// The first rows tell about how many there are, which saves copying millions of points as their array grows.
  static constexpr std::size_t sample_rows = 1 << 18;
  void reserve_for_the_rest(Frame& cloud) {
    reserve(cloud.points, static_cast<std::size_t>(1.2 * sample_rows / std::max(lines().bytes().share(), 0.005)));
  }

  void read_rows(const Table& table, Frame& cloud) {
    const std::size_t needed = std::ranges::max(table.columns) + 1;
    bool seen_point = false;
    bool seen_comma = false;
    while (const auto line = lines().next()) {
      split_fields(*line, table.delimiter, fields_);
      if (fields_.empty() || is_comment(fields_)) continue;
      const std::size_t particle = cloud.points.size();
      if (particle == most_particles)
        lines().fail("there are more particles than the limit of " + with_commas(most_particles));
      // A longer row may hold decimal commas that were taken for delimiters, or a coordinate that the first row lacked.
      const bool overlong = fields_.size() > table.width && (table.delimiter == ',' || table.width == 2);
      if (fields_.size() < needed || (overlong && is_number(fields_[table.width]))) {
        lines().fail(
            std::format("particle {} has {} columns, but the table has {}", particle + 1, fields_.size(), table.width));
      }
      if (!table.has_header) check_same_columns(table);
      if (particle == sample_rows) reserve_for_the_rest(cloud);
      Vec3d& point = cloud.points.emplace_back();
      for (int axis = 0; axis < std::ssize(table.columns); ++axis) {
        const std::string_view field = fields_[table.columns[axis]];
        const auto value = parse_either_decimal(field);
        point[axis] = value && std::isfinite(*value) ? *value : coordinate(field, particle, axis);
        seen_point |= field.find('.') != std::string_view::npos;
        seen_comma |= field.find(',') != std::string_view::npos;
        if (seen_point && seen_comma) {
          lines().fail(std::format(
              "'{:.40}' mixes decimal points with commas; save the numbers without thousands separators", field));
        }
      }
    }
  }

  Fields fields_;
};

}  // namespace

std::unique_ptr<Trajectory> open_delimited(const Path& path, const ReadOptions& /*options*/) {
  return std::make_unique<Delimited>(path);
}

}  // namespace cellglass
