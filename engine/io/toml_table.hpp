// A TOML table read strictly: a wrong type, a bad value or an unknown key is reported with its file and line.
#pragma once

#include <functional>
#include <optional>

#include "engine/core/parameters.hpp"
#include "engine/io/files.hpp"
#include "engine/io/toml_library.hpp"

namespace cellglass {

/// Parses a document, and checks that its `version` is from 1 to `newest`.
toml::table parse_versioned_toml(std::string_view text, const Path& origin, int newest);

/// A TOML string that reads back as `text`.
std::string toml_string(std::string_view text);

/// `name = value` and a line ending.
std::string toml_line(const Parameter& parameter);

class TomlTable {
 public:
  /// Fails if the table has a key that is not `known`.
  TomlTable(const toml::table& table, Path origin, const std::vector<std::string>& known);

  bool has(std::string_view key) const { return table_->contains(key); }
  std::string text(std::string_view key, const std::optional<std::string>& fallback = {}) const;
  bool flag(std::string_view key, bool fallback) const;
  double number(std::string_view key, Range allowed, std::optional<double> fallback = {}) const;
  std::vector<double> numbers(std::string_view key, Range allowed, std::size_t fewest, std::size_t most) const;
  /// A list of words, among which a whole number stands for its digits.
  std::vector<std::string> texts(std::string_view key) const;
  /// The place of a word among `choices`.
  std::size_t choice(std::string_view key, const std::vector<std::string>& choices) const;
  /// The same for a list of `count` words, or one word that stands for them all.
  std::vector<std::size_t> choices(std::string_view key, const std::vector<std::string>& choices,
                                   std::size_t count) const;

  std::optional<TomlTable> table(std::string_view key, const std::vector<std::string>& known) const;
  std::vector<TomlTable> tables(std::string_view key, const std::vector<std::string>& known) const;
  /// Calls `set(name, value as text)` for each entry of a table, adding the line to any InputError that it throws.
  void for_each_setting(std::string_view key, const std::function<void(std::string_view, std::string_view)>& set) const;

  /// Runs `code`, adding the key's line to any InputError that it throws.
  void at_key(std::string_view key, const std::function<void()>& code) const;
  [[noreturn]] void fail(std::string_view key, std::string_view problem) const;

 private:
  const toml::node& required(std::string_view key) const;
  double number_in(const toml::node& node, std::string_view key, Range allowed) const;
  std::size_t choice_in(const toml::node& node, std::string_view key, const std::vector<std::string>& choices) const;
  [[noreturn]] void fail(const toml::node& node, std::string_view problem) const;

  const toml::table* table_;
  Path origin_;
};

}  // namespace cellglass
