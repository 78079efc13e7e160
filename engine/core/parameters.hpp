// Parameters, declared once. Sliders, tooltips, scene files, --set and the reference page all read the declaration.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace cellglass {

struct Range {
  double low = 0, high = 0;
};

struct Parameter {
  enum class Kind : std::uint8_t { real, integer, flag, choice };
  /// The section of the controls that shows it.
  enum class Group : std::uint8_t { scene, physics, search, partition, display, camera, hidden };

  std::string name;
  std::string unit;
  std::string help;
  Group group = Group::physics;
  Kind kind = Kind::real;
  double value = 0;                  ///< a flag is 0 or 1; a choice is an index into `choices`
  Range allowed;                     ///< both ends included; unused by flags and choices
  Range slider;                      ///< the part of `allowed` worth exploring; all of it if left out
  std::vector<std::string> choices;  ///< for Kind::choice
  bool restarts = false;             ///< a change begins the scene again
  std::string former_name;           ///< that stored files and scripts may still use

  bool is_called(std::string_view word) const { return word == name || (!word.empty() && word == former_name); }
  /// Adds a choice after the others. False if it has that one already.
  bool offer(std::string_view choice);
  /// The value as a person would type it.
  std::string text() const;
};

class Settings {
 public:
  void declare(Parameter parameter);

  /// These throw InputError, changing nothing, for an unknown name or a value that is not allowed.
  void set(std::string_view name, double value);
  void set(std::string_view name, std::string_view text);

  bool has(std::string_view name) const;
  const Parameter& at(std::string_view name) const;
  Parameter& at(std::string_view name);

  /// The value as a number, a bool, or an enumeration whose values are in the order of the choices.
  template <class T = double>
  T get(std::string_view name) const {
    if constexpr (std::is_enum_v<T>) {
      return static_cast<T>(get<int>(name));
    } else {
      return static_cast<T>(at(name).value);
    }
  }

  const std::vector<Parameter>& all() const { return parameters_; }

 private:
  std::size_t index_of(std::string_view name) const;

  std::vector<Parameter> parameters_;
};

}  // namespace cellglass
