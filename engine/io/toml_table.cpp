#include "engine/io/toml_table.hpp"

#include <algorithm>
#include <format>
#include <sstream>

#include "engine/core/errors.hpp"
#include "engine/core/text.hpp"

namespace cellglass {

toml::table parse_versioned_toml(std::string_view text, const Path& origin, int newest) {
  // Each dot in a key nests a table, and toml++ follows them until its stack overflows.
  if (std::ranges::count(text, '.') > 20'000) {
    throw InputError(origin.string() + ": it is over the limit of 20,000 dots and decimal points");
  }
  toml::table document;
  try {
    document = toml::parse(text);
  } catch (const toml::parse_error& error) {
    throw InputError(std::format("{}, line {}: {}", origin.string(), error.source().begin.line, error.description()));
  }
  const auto version = document["version"].value<std::int64_t>();
  if (!version || *version < 1)
    throw InputError(std::format("{}: it must start with 'version = {}', with no quotes", origin.string(), newest));
  if (*version > newest) {
    throw InputError(std::format("{}: it is in format version {}, and this Cellglass reads up to {}; update Cellglass",
                                 origin.string(), *version, newest));
  }
  return document;
}

std::string toml_string(std::string_view text) {
  std::ostringstream stream;
  stream << toml::toml_formatter(toml::value<std::string>(text), toml::format_flags::allow_unicode_strings);
  return stream.str();
}

std::string toml_line(const Parameter& parameter) {
  const bool is_word = parameter.kind == Parameter::Kind::choice;
  return std::format("{} = {}\n", parameter.name, is_word ? toml_string(parameter.text()) : parameter.text());
}

TomlTable::TomlTable(const toml::table& table, Path origin, const std::vector<std::string>& known)
    : table_(&table), origin_(std::move(origin)) {
  for (const auto& [key, node] : table) {
    if (std::ranges::count(known, key.str()) == 0) fail(node, unknown_name("key", key.str(), known));
  }
}

std::string TomlTable::text(std::string_view key, const std::optional<std::string>& fallback) const {
  if (fallback && !has(key)) return *fallback;
  const auto* value = required(key).as_string();
  if (value == nullptr) fail(key, std::format("{} must be text in quotes", key));
  return value->get();
}

bool TomlTable::flag(std::string_view key, bool fallback) const {
  if (has(key) && !required(key).is_boolean()) fail(key, std::format("{} must be true or false", key));
  return has(key) ? required(key).as_boolean()->get() : fallback;
}

double TomlTable::number(std::string_view key, Range allowed, std::optional<double> fallback) const {
  return fallback && !has(key) ? *fallback : number_in(required(key), key, allowed);
}

std::vector<double> TomlTable::numbers(std::string_view key, Range allowed, std::size_t fewest,
                                       std::size_t most) const {
  const toml::array* list = required(key).as_array();
  if (list == nullptr || list->size() < fewest || list->size() > most) {
    fail(key, fewest == most ? std::format("{} must be a list of {} numbers", key, most)
                             : std::format("{} must be a list of {} to {} numbers", key, fewest, most));
  }
  std::vector<double> values;
  for (const toml::node& node : *list) values.push_back(number_in(node, key, allowed));
  return values;
}

std::vector<std::string> TomlTable::texts(std::string_view key) const {
  const auto is_word = [](const toml::node& node) { return node.is_string() || node.is_integer(); };
  const toml::array* list = required(key).as_array();
  if (list == nullptr || !std::all_of(list->begin(), list->end(), is_word))
    fail(key, std::format("{} must be a list of words in quotes, or of whole numbers", key));
  std::vector<std::string> words;
  for (const toml::node& node : *list)
    words.push_back(node.is_string() ? node.as_string()->get() : std::to_string(node.as_integer()->get()));
  return words;
}

std::size_t TomlTable::choice(std::string_view key, const std::vector<std::string>& choices) const {
  return choice_in(required(key), key, choices);
}

std::vector<std::size_t> TomlTable::choices(std::string_view key, const std::vector<std::string>& choices,
                                            std::size_t count) const {
  const toml::array* list = required(key).as_array();
  if (list != nullptr && list->size() != count)
    fail(key, std::format("{} must be one word, or a list of {}", key, count));
  std::vector<std::size_t> places(count);
  for (std::size_t k = 0; k < count; ++k)
    places[k] = choice_in(list != nullptr ? (*list)[k] : required(key), key, choices);
  return places;
}

std::optional<TomlTable> TomlTable::table(std::string_view key, const std::vector<std::string>& known) const {
  if (!has(key)) return std::nullopt;
  if (!required(key).is_table()) fail(key, std::format("{0} must be a table, headed [{0}]", key));
  return TomlTable(*required(key).as_table(), origin_, known);
}

std::vector<TomlTable> TomlTable::tables(std::string_view key, const std::vector<std::string>& known) const {
  std::vector<TomlTable> found;
  if (!has(key)) return found;
  if (!required(key).is_array_of_tables()) fail(key, std::format("each {0} must be headed [[{0}]]", key));
  for (const toml::node& node : *required(key).as_array()) found.emplace_back(*node.as_table(), origin_, known);
  return found;
}

void TomlTable::for_each_setting(std::string_view key,
                                 const std::function<void(std::string_view, std::string_view)>& set) const {
  if (!has(key)) return;
  if (!required(key).is_table()) fail(key, std::format("{} must be a table of names and values", key));
  for (const auto& [name, node] : *required(key).as_table()) {
    std::string value;
    if (const auto* word = node.as_string()) {
      value = word->get();
    } else if (const auto* flag = node.as_boolean()) {
      value = flag->get() ? "true" : "false";
    } else if (const auto number = node.value<double>()) {
      value = std::format("{}", *number);
    } else {
      fail(node, std::format("{} must be a number, a word in quotes, true or false", name.str()));
    }
    try {
      set(name.str(), value);
    } catch (const InputError& error) {
      fail(node, error.what());
    }
  }
}

void TomlTable::at_key(std::string_view key, const std::function<void()>& code) const {
  try {
    code();
  } catch (const InputError& error) {
    fail(key, error.what());
  }
}

const toml::node& TomlTable::required(std::string_view key) const {
  if (!has(key)) fail(*table_, std::format("'{}' is missing", key));
  return *table_->get(key);
}

double TomlTable::number_in(const toml::node& node, std::string_view key, Range allowed) const {
  const std::optional<double> value = node.is_number() ? node.value<double>() : std::nullopt;
  if (value && *value >= allowed.low && *value <= allowed.high) return *value;
  fail(node, std::format("{} takes numbers from {:g} to {:g}", key, allowed.low, allowed.high));
}

std::size_t TomlTable::choice_in(const toml::node& node, std::string_view key,
                                 const std::vector<std::string>& choices) const {
  const std::string word = node.value_or(std::string());
  const auto found = std::ranges::find(choices, lower_case(trimmed(word)));
  if (found == choices.end()) fail(node, unknown_name(key, word, choices));
  return found - choices.begin();
}

void TomlTable::fail(std::string_view key, std::string_view problem) const {
  fail(has(key) ? *table_->get(key) : *table_, problem);
}

void TomlTable::fail(const toml::node& node, std::string_view problem) const {
  throw InputError(std::format("{}, line {}: {}", origin_.string(), node.source().begin.line, problem));
}

}  // namespace cellglass
