#include "engine/io/delimited_points.hpp"

#include <algorithm>
#include <cctype>
#include <format>

#include "engine/core/text.hpp"
#include "engine/space/particles.hpp"

namespace cellglass {
namespace {

enum class Summary : std::uint8_t { none, total, statistic };

/// What a spreadsheet's label, such as "Total:" or "Mean (mm)", says of its row.
Summary summary_in(const Fields& fields) {
  for (const std::string_view field : fields) {
    if (field.size() < 3 || field.size() > 30 || std::isalpha(static_cast<unsigned char>(field[0])) == 0) continue;
    const std::string word = ' ' + lower_case(trimmed(field.substr(0, field.find_first_of(":(")))) + ' ';
    const auto is_in = [&](std::string_view words) { return words.find(word) != std::string_view::npos; };
    if (is_in(" total  totals  subtotal  sum  summe  gesamt ") || word == " grand total ") return Summary::total;
    if (is_in(" mean  average  avg  median  min  max  minimum  maximum  count  std  stdev ")) return Summary::statistic;
  }
  return Summary::none;
}

/// As in 1,234, which is a thousand times more in one country than in another.
bool may_group_thousands(std::string_view field) {
  const std::size_t first = field.find_first_of("0123456789");
  const std::size_t comma = field.find(',');
  return first < comma && field[first] != '0' && comma - first <= 3 && field.size() == comma + 4;
}

}  // namespace

PointCollector::PointCollector(const TableLayout& table, LineReader& lines) : table_(table), lines_(lines) {
  for (std::size_t k = 0; k < table.width; ++k) {
    const std::string heading = k < table.headings.size() ? table.headings[k] : "";
    const bool is_row_name = k == 0 && table.has_header && heading.empty();
    if (!is_coordinate(k) && k != table.frame_column && !is_row_name) columns_.watch(k, heading);
  }
}

bool PointCollector::is_coordinate(std::size_t column) const { return std::ranges::count(table_.columns, column) > 0; }

void PointCollector::add(const Fields& fields) {
  std::vector<Vec3d>& points = frame_.points;
  const Summary summary = summary_in(fields);
  if (points.empty()) {
    first_width_ = fields.size();
    first_ends_in_number_ = holds_number(fields.back());
    first_is_total_ = summary == Summary::total;
  } else if (summary == Summary::total && !first_is_total_) {
    ++totals_;
    return;
  } else if (is_footer(fields)) {
    if (!footer_) footer_ = lines_.place();
    return;
  }
  if (footer_) {
    lines_.go_to(*footer_);
    lines_.fail("this row is no point, but more points follow it; delete it, or start it with #");
  }
  if (points.size() == most_particles)
    lines_.fail("there are more particles than the limit of " + with_commas(most_particles));
  check_width(fields);
  if (table_.is_guessed && !table_.has_header) check_same_columns(fields);

  // The first rows tell about how many there are, which saves copying millions of points as their array grows.
  constexpr std::size_t sample_rows = 1 << 18;
  if (points.size() == sample_rows && !table_.frame_column)
    points.reserve(static_cast<std::size_t>(1.2 * sample_rows / std::max(lines_.bytes().share(), 0.005)));
  Vec3d point;
  for (int axis = 0; axis < std::ssize(table_.columns); ++axis)
    point[axis] = coordinate(fields[table_.columns[axis]], axis);
  points.push_back(point);
  columns_.add_row(fields);
  if (summary == Summary::statistic) ++statistics_;
  last_statistics_ = summary == Summary::statistic ? last_statistics_ + 1 : 0;
}

void PointCollector::pass_comment(const Fields& fields) {
  const auto holds_coordinate = [&](std::size_t k) { return k < fields.size() && holds_number(fields[k]); };
  if (fields.size() == table_.width && std::ranges::all_of(table_.columns, holds_coordinate)) ++hashed_;
}

/// Words under the table, such as "(40 rows)" or "Exported on 1 May".
bool PointCollector::is_footer(const Fields& fields) const {
  const auto is_value = [](std::string_view field) { return holds_number(field) || marks_missing(field); };
  if (table_.delimiter != ' ') return fields.size() < table_.width && std::ranges::none_of(fields, is_value);
  return !is_value(fields[0]) && std::ranges::count_if(fields, is_value) < 2;
}

void PointCollector::check_width(const Fields& fields) const {
  const std::size_t last = std::ranges::max(table_.columns);
  // A longer row may hold decimal commas that were taken for delimiters, or a coordinate that the first row lacked.
  const bool overlong = fields.size() > table_.width && (table_.delimiter == ',' || table_.width == 2) &&
                        holds_number(fields[table_.width]);
  // Between blanks, an empty cell or a name of two words moves every later column.
  const bool shifted = table_.delimiter == ' ' && table_.has_header && fields.size() != table_.width &&
                       fields.size() > last &&
                       (!std::all_of(fields.begin(), fields.begin() + std::ptrdiff_t(last), holds_number) ||
                        (fields.size() < first_width_ && first_ends_in_number_));
  if (fields.size() > last && !overlong && !shifted) return;
  lines_.fail(std::format("particle {} has {} columns, but the table has {}{}", frame_.points.size() + 1, fields.size(),
                          table_.width, fields.size() > last ? "" : "; a coordinate is missing"));
}

/// With no header the first row chose the columns, and a bad cell in it would have shifted them.
void PointCollector::check_same_columns(const Fields& fields) const {
  const std::size_t last = table_.columns.size() == 3 ? table_.columns.back() : fields.size();
  for (std::size_t k = 0; k < last; ++k) {
    if (is_coordinate(k) || !holds_number(fields[k])) continue;
    lines_.fail(std::format(
        "column {} has a number here, but not in the first row; choose the coordinates with --columns", k + 1));
  }
}

double PointCollector::coordinate(std::string_view field, int axis) {
  const auto value = field_number(field);
  if (!value || !std::isfinite(*value))
    return lines_.number(field, std::format("the {} of particle {}", "xyz"[axis], frame_.points.size() + 1));
  const bool has_point = field.find('.') != std::string_view::npos;
  const bool has_comma = field.find(',') != std::string_view::npos;
  seen_point_ |= has_point;
  seen_comma_ |= has_comma;
  seen_bare_ |= !has_point && !has_comma;
  if (has_comma) commas_may_group_ &= may_group_thousands(field);
  if (seen_point_ && seen_comma_) {
    lines_.fail(
        std::format("'{:.40}' mixes decimal points with commas; save the numbers without thousands separators", field));
  }
  return *value;
}

Frame PointCollector::finish() {
  frame_.box = Box::open(static_cast<int>(table_.columns.size()));
  frame_.warnings = table_.warnings;
  if (seen_comma_ && seen_bare_ && commas_may_group_ && table_.delimiter != ';')
    lines_.fail("its commas may be decimal or may mark thousands; save the numbers with neither, as in 1234.5");
  if (statistics_ == last_statistics_ && statistics_ < frame_.points.size()) {
    frame_.points.resize(frame_.points.size() - statistics_);
    totals_ += statistics_;
  }
  if (totals_ > 0)
    frame_.warnings.push_back(std::format("rows with a label such as Total or Mean are left out ({})", totals_));
  if (hashed_ > 0) frame_.warnings.push_back(std::format("rows that start as comments do are left out ({})", hashed_));
  if (footer_) frame_.warnings.push_back(std::format("the words from line {} on are left out", footer_->line));
  if (table_.is_guessed) check_guess();
  check_last_is_no_sum();
  columns_.finish(frame_, seen_comma_ || (!seen_point_ && table_.delimiter == ';'));
  return std::move(frame_);
}

void PointCollector::check_guess() {
  const std::vector<Vec3d>& points = frame_.points;
  const auto skips = [](Vec3d a, Vec3d b) { return b.x != a.x + 1; };
  const auto is_whole = [&](int axis) {
    return std::ranges::all_of(points, [&](Vec3d point) { return point[axis] == std::floor(point[axis]); });
  };
  const bool has_more = table_.width > table_.columns.back() + 1;
  const bool counts =
      table_.width > 2 && points.size() > 9 && std::ranges::adjacent_find(points, skips) == points.end();
  if (counts || (has_more && points.size() > 2 && is_whole(0) && !is_whole(2))) {
    lines_.go_to({});
    lines_.fail("the first column of numbers may be row numbers or ids; choose the coordinates with --columns");
  }
  if (table_.width == table_.columns.size()) return;
  frame_.warnings.push_back(
      std::format("no header names x and y, so the first {} numeric columns of {} are read; --columns chooses others",
                  table_.columns.size(), table_.width));
}

/// A row of totals need have no label.
void PointCollector::check_last_is_no_sum() {
  const std::vector<Vec3d>& points = frame_.points;
  if (points.size() < 6) return;
  Vec3d sum;
  for (std::size_t k = 0; k + 1 < points.size(); ++k) sum += points[k];
  if (length(sum - points.back()) < 1e-4 * length(sum))
    frame_.warnings.emplace_back("the last row is the sum of the others; if it is no point, delete it");
}

}  // namespace cellglass
