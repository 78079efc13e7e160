// Turns the rows of a table into points, and watches for signs that the table is not what it seemed.
#pragma once

#include "engine/io/column_collector.hpp"
#include "engine/io/delimited_layout.hpp"

namespace cellglass {

class PointCollector {
 public:
  /// `lines` is where the rows come from, and gives each error its line.
  PointCollector(const TableLayout& table, LineReader& lines);

  void add(const Fields& fields);
  /// Notes a comment that may be a row.
  void pass_comment(const Fields& fields);
  Frame finish();

 private:
  bool is_coordinate(std::size_t column) const;
  bool is_footer(const Fields& fields) const;
  void check_width(const Fields& fields) const;
  void check_same_columns(const Fields& fields) const;
  double coordinate(std::string_view field, int axis);
  void check_guess();
  void check_last_is_no_sum();

  const TableLayout& table_;
  LineReader& lines_;
  Frame frame_;
  ColumnCollector columns_;
  std::size_t first_width_ = 0;
  bool first_ends_in_number_ = false, first_is_total_ = false;
  std::optional<LineReader::Place> footer_;  ///< the end of the first row of words after the points
  std::size_t totals_ = 0, hashed_ = 0;
  std::size_t statistics_ = 0, last_statistics_ = 0;  ///< rows such as Mean: all of them, and those at the end
  bool seen_point_ = false, seen_comma_ = false, seen_bare_ = false, commas_may_group_ = true;
};

}  // namespace cellglass
