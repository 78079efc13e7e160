// Which columns of a table hold x, y and z: those whose headings say so, or those that a person chose.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace cellglass {

/// The places, from 0, of x, y and perhaps z.
using Columns = std::vector<std::size_t>;

struct NamedColumns {
  Columns columns;
  std::string doubt;  ///< why they must not be taken without asking; empty if they may
};

/// Nothing unless the headings name at least x and y.
std::optional<NamedColumns> named_columns(std::span<const std::string_view> headings);
/// Nothing unless every name among the `choices` is one of the headings.
std::optional<NamedColumns> chosen_columns(std::span<const std::string> choices,
                                           std::span<const std::string_view> headings);
/// Nothing unless the choices are all numbers.
std::optional<Columns> numbered_columns(std::span<const std::string> choices);

/// The choices in "a,b,c". A heading that holds a comma goes in double quotes.
std::vector<std::string> split_column_choices(std::string_view text);
/// Throws InputError unless there are two or three different choices, and any numbers count from 1.
void check_column_choices(std::span<const std::string> choices);

}  // namespace cellglass
