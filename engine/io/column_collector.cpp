#include "engine/io/column_collector.hpp"

#include <algorithm>
#include <bit>
#include <cctype>
#include <format>

#include "engine/core/errors.hpp"
#include "engine/core/text.hpp"
#include "engine/io/column_names.hpp"
#include "engine/io/delimited_rows.hpp"

namespace cellglass {
namespace {

/// Letters, digits and the `marks`, with one _ for each run of anything else between them.
std::string keep_letters(std::string_view text, std::string_view marks) {
  constexpr std::size_t longest = 48;
  std::string kept;
  bool has_gap = false;
  for (std::size_t at = 0; at < text.size() && kept.size() < longest;) {
    const auto first = static_cast<unsigned char>(text[at]);
    const auto bytes = static_cast<std::size_t>(std::countl_one(first));
    const std::string_view letter = text.substr(at, std::max<std::size_t>(bytes, 1));
    const bool is_letter =
        bytes == 0 ? std::isalnum(first) != 0 || marks.find(text[at]) != std::string_view::npos
                   : first >= 0xC2 && first <= 0xF4 && letter.size() == bytes &&
                         std::ranges::all_of(letter.substr(1), [](char next) { return (next & 0xC0) == 0x80; });
    if (is_letter && has_gap && !kept.empty()) kept += '_';
    if (is_letter) kept += letter;
    has_gap = !is_letter;
    at += is_letter ? letter.size() : 1;
  }
  return kept;
}

int rank_as_species(const std::string& heading) {
  const std::string word = lower_case(heading);
  if (word == "species_name") return 4;
  if (word == "species" || word == "element" || word == "symbol") return 3;
  return word == "type" || word == "atom_type" ? 2 : word == "atom" ? 1 : 0;
}

}  // namespace

std::string tidy_heading(std::string_view heading) { return keep_letters(heading, ""); }

std::string tidy_species(std::string_view name) {
  std::string kept = keep_letters(name, "+-.*'");
  if (!parse_number(kept)) kept.erase(0, kept.find_first_not_of("+-'"));
  return kept.empty() ? "X" : kept;
}

void ColumnCollector::Names::add(std::string_view name) {
  if (are_too_many()) return;
  auto found = places.find(name);
  if (found == places.end()) found = places.emplace(name, places.size()).first;
  of.push_back(found->second);
}

void ColumnCollector::Gathered::read(std::string_view word, std::size_t slot) {
  const std::optional<double> number = word == "T" ? 1 : word == "F" ? 0 : field_number(word);
  if (!number) {
    if (!word.empty() && !marks_missing(word) && words++ == 0) first_word = slot;
    return;
  }
  ++numbers;
  has_commas |= word.find(',') != std::string_view::npos;
  column.is_integer &= word.find_first_of(".,eEdD") == std::string_view::npos;
  column.values.resize(slot, NAN);
  column.values.push_back(*number);
}

std::vector<double>& ColumnCollector::add(std::string_view heading, int components, bool is_integer) {
  width_ += components;
  if (width_ > most_file_columns)
    throw InputError(std::format("it has over the limit of {} columns", most_file_columns));
  Gathered& added = gathered_.emplace_back();
  added.column = {.heading = tidy_heading(heading), .components = components, .is_integer = is_integer};
  return added.column.values;
}

void ColumnCollector::watch(std::size_t place, std::string_view heading, int components) {
  is_too_wide_ |= width_ + components > most_file_columns;
  if (is_too_wide_) return;
  add(heading, components, true);
  Gathered& added = *watched_.emplace_back(&gathered_.back());
  if (added.column.heading.empty()) added.column.heading = std::format("column_{}", place + 1);
  added.place = place;
  added.species_rank = components == 1 ? rank_as_species(added.column.heading) : 0;
}

void ColumnCollector::add_row(std::span<const std::string_view> words) {
  for (Gathered* one : watched_) {
    const std::size_t place = *one->place;
    const std::size_t width = one->column.components;
    if (one->species_rank > 0) one->names.add(place < words.size() ? words[place] : "");
    for (std::size_t k = 0; k < width && place + k < words.size(); ++k) one->read(words[place + k], rows_ * width + k);
  }
  ++rows_;
}

void ColumnCollector::choose_species(Frame& frame) {
  const auto worth = [](const Gathered& one) {
    if (one.species_rank == 0 || one.names.are_too_many() || (one.species_rank == 1 && one.numbers > one.words))
      return 0;
    // X is what is written for an atom that is of no element.
    return one.names.places.size() == 1 && one.names.places.contains("X") ? 1 : 1 + one.species_rank;
  };
  const auto best = std::ranges::max_element(gathered_, {}, worth);
  Names* chosen = &stated_;
  if (stated_.of.empty() && best != gathered_.end() && worth(*best) > 0) {
    chosen = &best->names;
    best->numbers = 0;
  }
  const auto type = std::ranges::find(gathered_, "type", [](const Gathered& one) { return one.column.heading; });
  if (chosen->of.empty() && type != gathered_.end() && !type->place && type->column.components == 1) {
    for (const double value : type->column.values) stated_.add(std::format("{}", value));
    if (!stated_.are_too_many()) type->column.values.clear();
  }
  const auto overflowed = [](const Gathered& one) { return one.species_rank > 2 && one.names.are_too_many(); };
  if (chosen->are_too_many() || (chosen->of.empty() && std::ranges::any_of(gathered_, overflowed))) {
    frame.warnings.push_back(std::format("there are over {} species, so their names are left out", most_species));
    return;
  }
  if (chosen->of.size() < frame.points.size()) return;
  std::vector<std::string> names(chosen->places.size());
  for (const auto& [name, place] : chosen->places) names[place] = tidy_species(name);
  chosen->of.resize(frame.points.size());
  frame.data.set_species(names, std::move(chosen->of));
}

void ColumnCollector::finish(Frame& frame, bool has_decimal_commas) {
  ParticleData& data = frame.data;
  data.count = frame.points.size();
  choose_species(frame);
  if (is_too_wide_)
    frame.warnings.push_back(std::format("only the first {} other columns are read", most_file_columns));
  for (Gathered& one : gathered_) {
    DataColumn& column = one.column;
    if (one.first_word >= data.count * column.components) one.words = 0;  // they label rows that are no points
    if (one.numbers > 0 && one.words > 0 && one.species_rank == 0) {
      frame.warnings.push_back(
          std::format("'{}' mixes numbers with other text, so {}", column.heading,
                      one.numbers > one.words ? "that text is read as missing" : "it is left out"));
    }
    if (one.place ? one.numbers <= one.words : column.values.empty()) continue;
    if (one.has_commas && !has_decimal_commas) {
      frame.warnings.push_back(std::format("the commas in '{}' may mark thousands, so it is left out", column.heading));
      continue;
    }
    column.values.resize(data.count * column.components, NAN);
    column.is_integer &= std::ranges::all_of(column.values, [](double value) { return std::isfinite(value); });
    data.columns.push_back(std::move(column));
  }
  name_columns(data);
}

}  // namespace cellglass
