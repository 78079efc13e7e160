#include "engine/lab/exercises/reader.hpp"

#include <algorithm>
#include <format>

#include "engine/core/errors.hpp"
#include "engine/core/text.hpp"
#include "engine/io/toml_table.hpp"
#include "engine/lab/costs.hpp"

namespace cellglass::lab {
namespace {

constexpr ElementType element_types[] = {{"unsigned char", ScalarType::u8}, {"int", ScalarType::i32},
                                         {"unsigned int", ScalarType::u32}, {"unsigned long long", ScalarType::u64},
                                         {"float", ScalarType::f32},        {"double", ScalarType::f64},
                                         {"int2", ScalarType::i32, 2},      {"int3", ScalarType::i32, 3},
                                         {"int4", ScalarType::i32, 4},      {"uint2", ScalarType::u32, 2},
                                         {"uint3", ScalarType::u32, 3},     {"uint4", ScalarType::u32, 4},
                                         {"float2", ScalarType::f32, 2},    {"float3", ScalarType::f32, 3},
                                         {"float4", ScalarType::f32, 4},    {"double2", ScalarType::f64, 2},
                                         {"double3", ScalarType::f64, 3}};

bool is_made_of(std::string_view name, std::string_view other_letters) {
  return !name.empty() && name.size() <= 64 && std::ranges::all_of(name, [&](char letter) {
    return letters_of_names.find(letter) != std::string_view::npos ||
           other_letters.find(letter) != std::string_view::npos;
  });
}

class ExerciseReader {
  using Role = ExerciseVariable::Role;
  using Use = ExerciseCase::Use;

 public:
  ExerciseReader(const ExerciseFolder& folder, Path origin) : folder_(folder), origin_(std::move(origin)) {}

  Exercise read() {
    const Path path = origin_ / "exercise.toml";
    const toml::table document = parse_versioned_toml(need_file("exercise.toml"), path, 1);
    const TomlTable top(document, path,
                        {"version", "name", "title", "statement", "hints", "seed", "most_instructions", "variable",
                         "launch", "check", "case", "goal"});
    exercise_.name = top.text("name");
    if (!is_exercise_name(exercise_.name)) top.fail("name", "a name has 1 to 64 letters, digits, '-' and '_'");
    exercise_.title = top.text("title");
    exercise_.statement = trimmed(top.text("statement"));
    if (top.has("hints")) exercise_.hints = top.texts("hints");
    exercise_.seed = static_cast<std::uint64_t>(top.number("seed", {0, 1e15}, 1));
    exercise_.most_instructions = static_cast<std::uint64_t>(top.number("most_instructions", {1, 1e9}, 500'000));

    for (const TomlTable& table :
         tables(top, "variable", 1, 64, {"name", "type", "role", "size", "value", "compare", "tolerance", "offsets"}))
      add_variable(table);
    for (const TomlTable& table : tables(top, "launch", 1, 16, {"kernel", "grid", "block", "shared", "arguments"}))
      add_launch(table);
    for (const TomlTable& table : tables(top, "check", 0, 16, {"array", "holds", "requirement"})) add_check(table);
    for (const TomlTable& table : tables(top, "case", 1, 32, {"name", "use", "set"})) add_case(table);
    for (const CostCounter& counter : cost_counters) names_.push_back({counter.name});
    names_.push_back({"lanes_active"});
    for (const TomlTable& table : tables(top, "goal", 0, 16, {"text", "measure", "at_most", "at_least"}))
      add_goal(table);
    check_whole(top);
    add_sources();
    return std::move(exercise_);
  }

 private:
  static std::vector<TomlTable> tables(const TomlTable& top, std::string_view key, std::size_t fewest, std::size_t most,
                                       const std::vector<std::string>& known) {
    std::vector<TomlTable> found = top.tables(key, known);
    if (found.size() < fewest || found.size() > most)
      top.fail(key, std::format("there must be {} to {} tables headed [[{}]]", fewest, most, key));
    return found;
  }

  void add_variable(const TomlTable& table) {
    ExerciseVariable variable{.name = table.text("name")};
    const std::string& name = variable.name;
    if (!is_made_of(name, "") || (name[0] >= '0' && name[0] <= '9'))
      table.fail("name", "a variable's name is one that C++ allows, of at most 64 letters");
    if (name == "i" || name == "lanes_active" || std::ranges::count(cost_counters, name, &CostCounter::name) > 0 ||
        std::ranges::count(names_, name, &FormulaName::name) > 0)
      table.fail("name", std::format("the name '{}' is taken", name));
    std::vector<std::string> types;
    for (const ElementType& type : element_types) types.emplace_back(type.name);
    variable.type = element_types[table.choice("type", types)];
    if (table.has("role")) variable.role = static_cast<Role>(table.choice("role", {"input", "output", "scratch"}));
    if (table.has("size")) variable.size = formula(table, "size");
    if (!variable.size && variable.role != Role::input)
      table.fail("role", "only an array, with a size, can be written");
    if (table.has("value") || variable.role == Role::input) {
      const std::string text = table.text("value");
      table.at_key("value", [&] { variable.value = source_of(text, variable, names_.size()); });
    }
    read_comparison(table, variable);
    names_.push_back({name, variable.size.has_value(), variable.type.components});
    exercise_.variables.push_back(std::move(variable));
  }

  void read_comparison(const TomlTable& table, ExerciseVariable& variable) const {
    using enum Comparison::Rule;
    Comparison& comparison = variable.comparison;
    if (table.has("compare")) {
      if (variable.role != Role::output) table.fail("compare", "only an output is compared");
      constexpr Comparison::Rule rules[] = {exact, same_set_in_each_row, tolerance, order_dependent};
      comparison.rule = rules[table.choice("compare", {"exact", "sets", "tolerance", "checks"})];
    }
    if (comparison.rule == tolerance) {
      if (is_integer(variable.type.scalar)) table.fail("compare", "integers are compared without a tolerance");
      comparison.tolerance = table.number("tolerance", {0, 1});
    } else if (table.has("tolerance")) {
      table.fail("tolerance", "tolerance goes with compare = \"tolerance\"");
    }
    if (!table.has("offsets")) return;
    if (comparison.rule != same_set_in_each_row) table.fail("offsets", "offsets goes with compare = \"sets\"");
    variable.offsets = variable_at(table, "offsets", table.text("offsets"));
    const ExerciseVariable& offsets = exercise_.variables[*variable.offsets];
    const bool is_fixed = offsets.role == Role::input || (is_compared(offsets) && offsets.comparison.rule == exact);
    if (!offsets.size || !is_integer(offsets.type.scalar) || offsets.type.components != 1 || !is_fixed)
      table.fail("offsets", "offsets must name an array of integers that is an input, or is compared exactly");
  }

  /// A formula may mention only the first `visible` variables.
  ValueSource source_of(std::string_view text, const ExerciseVariable& variable, std::size_t visible) {
    if (text.ends_with(".npy")) {
      if (!is_made_of(text, "-."))
        throw InputError(
            std::format("'{}' must be a file in the exercise's own folder, named with letters, digits, "
                        "'-', '_' and '.'",
                        text));
      need_file(std::string(text));
      return {.file = std::string(text)};
    }
    const auto components = static_cast<std::size_t>(variable.type.components);
    Formula parsed = parse_formula(text, std::span(names_).first(visible), components);
    if (parsed.terms.size() != 1 && parsed.terms.size() != components)
      throw InputError(std::format("a {} takes one formula, or {} between commas", variable.type.name, components));
    return {.formula = std::move(parsed)};
  }

  void add_launch(const TomlTable& table) {
    ExerciseLaunch launch{table.text("kernel"), formula(table, "grid", 3), formula(table, "block", 3),
                          table.has("shared") ? formula(table, "shared") : parse_formula("0", {})};
    if (!is_made_of(launch.kernel, "<>,: ")) table.fail("kernel", "kernel must be a name, such as scan or scan<256>");
    for (const std::string& name : table.texts("arguments"))
      launch.arguments.push_back(variable_at(table, "arguments", name));
    exercise_.launches.push_back(std::move(launch));
  }

  void add_check(const TomlTable& table) {
    const std::size_t variable = variable_at(table, "array", table.text("array"));
    if (exercise_.variables[variable].role != Role::output) table.fail("array", "only an output is checked");
    exercise_.checks.push_back({variable, formula(table, "holds"), table.text("requirement")});
  }

  void add_case(const TomlTable& table) {
    ExerciseCase one{.name = table.text("name")};
    if (table.has("use")) one.use = static_cast<Use>(table.choice("use", {"test", "costs", "full-size"}));
    if (one.use != Use::test && cases_for(one.use) > 0) table.fail("use", "only one case can have this use");
    table.for_each_setting("set", [&](std::string_view name, std::string_view text) {
      const std::size_t variable = variable_named(name);
      one.values[variable] = source_of(text, exercise_.variables[variable], variable);
    });
    exercise_.cases.push_back(std::move(one));
  }

  void add_goal(const TomlTable& table) {
    const bool is_upper_bound = table.has("at_most");
    if (is_upper_bound == table.has("at_least")) table.fail("at_least", "a goal has either at_most or at_least");
    exercise_.goals.push_back({table.text("text"), formula(table, "measure"), is_upper_bound,
                               table.number(is_upper_bound ? "at_most" : "at_least", {0, 1e15})});
  }

  void check_whole(const TomlTable& top) const {
    const std::vector<ExerciseVariable>& variables = exercise_.variables;
    if (std::ranges::count(variables, Role::output, &ExerciseVariable::role) == 0)
      top.fail("variable", "no variable has role = \"output\", so any answer would pass");
    for (std::size_t k = 0; k < variables.size(); ++k) {
      if (variables[k].role == Role::output && !is_compared(variables[k]) &&
          std::ranges::count(exercise_.checks, k, &ExerciseCheck::variable) == 0)
        top.fail("variable", std::format("{} has compare = \"checks\", but no [[check]]", variables[k].name));
    }
    if (cases_for(Use::test) + cases_for(Use::costs) == 0)
      top.fail("case", "a case other than the full-size is needed");
    if (!exercise_.goals.empty() && cases_for(Use::costs) == 0)
      top.fail("goal", "goals need a case with use = \"costs\"");
  }

  void add_sources() {
    need_file("starter.cu");
    if (take_file("reference.cu")) return;
    for (std::size_t k = 0; k < exercise_.cases.size(); ++k) {
      for (const ExerciseVariable& variable : exercise_.variables) {
        const std::string name = stored_output_name(k, variable);
        if (exercise_.cases[k].use != Use::full_size && is_compared(variable) && !take_file(name))
          throw InputError(std::format("{} has neither reference.cu nor {}", origin_.string(), name));
      }
    }
  }

  std::ptrdiff_t cases_for(Use use) const { return std::ranges::count(exercise_.cases, use, &ExerciseCase::use); }

  Formula formula(const TomlTable& table, std::string_view key, std::size_t most_terms = 1) const {
    const std::string text = table.text(key);
    Formula parsed;
    table.at_key(key, [&] { parsed = parse_formula(text, names_, most_terms); });
    return parsed;
  }

  std::size_t variable_named(std::string_view name) const {
    std::vector<std::string> known;
    for (const ExerciseVariable& variable : exercise_.variables) {
      if (variable.name == name) return known.size();
      known.push_back(variable.name);
    }
    throw InputError(unknown_name("variable", name, known));
  }

  std::size_t variable_at(const TomlTable& table, std::string_view key, std::string_view name) const {
    std::size_t variable = 0;
    table.at_key(key, [&] { variable = variable_named(name); });
    return variable;
  }

  bool take_file(const std::string& name) {
    if (exercise_.files.contains(name)) return true;
    std::optional<std::string> bytes = folder_(name);
    if (!bytes) return false;
    bytes_read_ += bytes->size();
    if (!name.ends_with(".npy") && bytes->size() > 256 << 10)
      throw InputError((origin_ / name).string() + " is over the limit of 256 KiB");
    if (bytes_read_ > most_exercise_bytes) {
      throw InputError(std::format("the files of {} are over the limit of {} in all", origin_.string(),
                                   as_bytes(most_exercise_bytes)));
    }
    exercise_.files[name] = std::move(*bytes);
    return true;
  }

  const std::string& need_file(const std::string& name) {
    if (!take_file(name)) throw InputError(std::format("{} has no file called {}", origin_.string(), name));
    return exercise_.files[name];
  }

  const ExerciseFolder& folder_;
  Path origin_;
  Exercise exercise_;
  std::vector<FormulaName> names_;
  std::size_t bytes_read_ = 0;
};

}  // namespace

Exercise read_exercise(const ExerciseFolder& folder, const Path& origin) {
  return ExerciseReader(folder, origin).read();
}

std::string stored_output_name(std::size_t which_case, const ExerciseVariable& variable) {
  return std::format("expected/{}-{}.npy", which_case + 1, variable.name);
}

bool is_compared(const ExerciseVariable& variable) {
  return variable.role == ExerciseVariable::Role::output &&
         variable.comparison.rule != Comparison::Rule::order_dependent;
}

bool is_exercise_name(std::string_view name) { return is_made_of(name, "-"); }

}  // namespace cellglass::lab
