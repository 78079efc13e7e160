#include "engine/io/columns.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <format>
#include <set>

#include "engine/core/errors.hpp"
#include "engine/core/text.hpp"
#include "engine/io/delimited_rows.hpp"

namespace cellglass {
namespace {

/// `words` has a space before and after each.
bool is_listed(const std::string& word, std::string_view words) {
  return words.find(' ' + word + ' ') != std::string_view::npos;
}

/// The words of a heading, in lower case and without its unit: "Pos.x [m]" and "pos_x_mm" both give pos and x.
std::vector<std::string> heading_words(std::string_view heading) {
  const std::size_t bracket = heading.find_first_of("([");
  const bool is_subscript = bracket != std::string_view::npos && heading.size() == bracket + 3 &&
                            std::string_view("012xyzXYZ").find(heading[bracket + 1]) != std::string_view::npos;
  std::string text = lower_case(is_subscript ? heading : heading.substr(0, bracket));
  std::ranges::replace_if(text, [](unsigned char letter) { return letter < 128 && std::isalnum(letter) == 0; }, ' ');
  Fields parts;
  split_words(text, parts);
  std::vector<std::string> words(parts.begin(), parts.end());
  constexpr std::string_view units =
      " in m km cm mm um µm μm nm pm Å å ang angstrom micron microns metres meters ft feet px pixel pixels au pc kpc "
      "mpc ";
  while (words.size() > 1 && is_listed(words.back(), units)) words.pop_back();
  return words;
}

/// Ways of naming the axes, from the surest to the least sure.
enum class Naming : std::uint8_t { cartesian, survey, initial, none };

struct AxisName {
  int axis = -1;
  Naming naming = Naming::none;
  bool is_doubtful = false;  ///< beside x and y, a height may as well be that of a bounding box
};

AxisName axis_name(std::string_view heading) {
  if (heading.size() > 60) return {};
  std::string name;
  for (const std::string& word : heading_words(heading)) name += word;
  if (name.empty()) return {};
  constexpr std::string_view positions =
      " pos position positions coord coords coordinate coordinates point points centre center centroid location loc ";
  for (int axis = 0; axis < 3; ++axis) {
    const char letter = "xyz"[axis];
    const bool ends_so = name.back() == letter || name.back() == '0' + axis;
    if (name == std::string(1, letter) || (ends_so && is_listed(name.substr(0, name.size() - 1), positions)) ||
        (name.front() == letter && is_listed(name.substr(1), positions)))
      return {axis, Naming::cartesian};
  }
  if (is_listed(name, " easting eastings east ")) return {0, Naming::survey};
  if (is_listed(name, " northing northings north ")) return {1, Naming::survey};
  if (is_listed(name, " elevation elev altitude alt ")) return {2, Naming::survey};
  if (is_listed(name, " height depth level rl ")) return {2, Naming::survey, true};
  if (name == "e" || name == "n") return {name == "e" ? 0 : 1, Naming::initial};
  if (name == "h") return {2, Naming::initial, true};
  return {};
}

bool mentions_z(std::string_view heading) {
  return std::ranges::any_of(heading_words(heading),
                             [](const auto& word) { return word[0] == 'z' && word.size() < 3; });
}

std::optional<std::size_t> column_numbered(std::string_view choice) {
  if (!holds_digits(choice) || choice.size() > 9) return std::nullopt;
  return std::stoul(std::string(choice)) - 1;
}

/// Those spelt exactly so or, failing that, those that differ only in letter case, punctuation or unit.
Columns columns_called(std::string_view name, std::span<const std::string_view> headings) {
  Columns exact;
  Columns alike;
  const std::vector<std::string> words = heading_words(name);
  for (std::size_t k = 0; k < headings.size(); ++k) {
    if (headings[k] == name) exact.push_back(k);
    if (!words.empty() && heading_words(headings[k]) == words) alike.push_back(k);
  }
  return exact.empty() ? alike : exact;
}

}  // namespace

std::optional<NamedColumns> named_columns(std::span<const std::string_view> headings) {
  std::vector<AxisName> names(headings.size());
  std::ranges::transform(headings, names.begin(), axis_name);
  NamedColumns found;
  std::array<AxisName, 3> best;
  for (int axis = 0; axis < 3; ++axis) {
    const auto naming = [&](const AxisName& name) { return name.axis == axis ? name.naming : Naming::none; };
    const auto surest = std::ranges::min_element(names, {}, naming);
    if (surest == names.end() || surest->axis != axis) break;
    if (std::ranges::count(names, surest->naming, naming) > 1)
      found.doubt = std::format("two columns are both called {}", "xyz"[axis]);
    best[axis] = *surest;
    found.columns.push_back(surest - names.begin());
  }
  const bool has_z = found.columns.size() == 3;
  // Alone, E and N are as likely to be an energy and a count.
  if (best[0].naming == Naming::none || best[0].naming != best[1].naming ||
      (best[0].naming == Naming::initial && !has_z))
    return std::nullopt;

  if (has_z && best[2].is_doubtful && best[0].naming == Naming::cartesian)
    found.doubt = std::format("the column '{:.40}' may or may not be z", headings[found.columns[2]]);
  if (const auto other = std::ranges::find_if(headings, mentions_z); !has_z && other != headings.end())
    found.doubt = std::format("the column '{:.40}' may or may not be z", *other);
  return found;
}

std::optional<NamedColumns> chosen_columns(std::span<const std::string> choices,
                                           std::span<const std::string_view> headings) {
  NamedColumns found;
  for (const std::string& choice : choices) {
    const auto number = column_numbered(choice);
    const Columns matches = number ? Columns{*number} : columns_called(choice, headings);
    if (matches.empty()) return std::nullopt;
    if (matches.size() > 1) found.doubt = std::format("two columns are both called '{:.40}'", choice);
    if (std::ranges::count(found.columns, matches[0]) > 0)
      found.doubt = std::format("column {} is chosen twice", matches[0] + 1);
    found.columns.push_back(matches[0]);
  }
  return found;
}

std::optional<Columns> numbered_columns(std::span<const std::string> choices) {
  const auto found = chosen_columns(choices, {});
  return found && !choices.empty() ? std::optional(found->columns) : std::nullopt;
}

std::vector<std::string> split_column_choices(std::string_view text) {
  const Fields fields = fields_of(text, ',');
  return {fields.begin(), fields.end()};
}

void check_column_choices(std::span<const std::string> choices) {
  const auto refuse = [&](std::string_view rule) {
    throw InputError(std::format("--columns {}, not '{:.80}'", rule, joined(choices)));
  };
  if (choices.size() < 2 || choices.size() > 3 || std::ranges::count(choices, "") > 0)
    refuse("takes two or three headings or numbers, with commas between them");
  if (std::set(choices.begin(), choices.end()).size() < choices.size()) refuse("takes different columns");
  if (std::ranges::any_of(choices, [](const auto& choice) { return parse_number(choice).value_or(1) < 1; }))
    refuse("counts from 1");
}

}  // namespace cellglass
