// cellglass lab list, show, new and handout: exercises, before anything is marked.
#include "app/cli/lab/exercises.hpp"

#include <format>
#include <iostream>

#include "app/cli/lab/report.hpp"
#include "engine/io/outputs.hpp"
#include "engine/lab/exercises/marker.hpp"

namespace cellglass {

std::vector<Path> exercise_inputs(const std::string& given, const lab::Exercise& exercise) {
  std::vector<Path> inputs;
  for (const auto& [name, bytes] : exercise.files) {
    std::error_code missing;
    if (exists(Path(given) / name, missing)) inputs.push_back(Path(given) / name);
  }
  return inputs;
}

void lab_list(const Arguments& arguments) {
  const std::vector<std::string> names = lab::built_in_exercises();
  if (arguments.json) return print_lab_json(arguments, {{"exercises", names}});
  std::vector<std::vector<std::string>> table;
  table.reserve(names.size());
  for (const std::string& name : names) table.push_back({name, lab::load_exercise(name).title});
  print_table(table);
}

void lab_show(const Arguments& arguments) {
  const lab::Exercise exercise = lab::load_exercise(arguments.lab.exercise);
  std::vector<std::string> goals;
  goals.reserve(exercise.goals.size());
  for (const lab::CostGoal& goal : exercise.goals) goals.push_back(goal.text);
  if (arguments.json) {
    Json result{
        {"exercise", exercise.name}, {"title", exercise.title}, {"statement", exercise.statement}, {"goals", goals}};
    if (arguments.lab.hints) result["hints"] = exercise.hints;
    return print_lab_json(arguments, result);
  }
  const auto print_numbered = [](const char* heading, const std::vector<std::string>& items) {
    if (!items.empty()) std::cout << '\n' << heading << ":\n";
    for (std::size_t k = 0; k < items.size(); ++k) print_item(std::format("{:3}. ", k + 1), items[k]);
  };
  print_item("", exercise.title + "\n\n" + exercise.statement);
  print_numbered("Goals, once it is correct", goals);
  if (arguments.lab.hints) return print_numbered("Hints", exercise.hints);
  if (!exercise.hints.empty()) std::cout << "\nAdd --hints to see the hints.\n";
}

void lab_new(const Arguments& arguments) {
  const std::string& given = arguments.lab.exercise;
  const lab::Exercise exercise = lab::load_exercise(given);
  const std::string text = arguments.lab.solution ? lab::solution_text(exercise) : lab::starter_text(exercise);
  const std::vector<Path> inputs = exercise_inputs(given, exercise);
  check_not_input(arguments.out, inputs);
  if (is_gzip_name(arguments.out) || is_known_format(format_extension(arguments.out)))
    throw InputError(arguments.out + ": this is CUDA C++, so end its name in .cu");
  ByteWriter file = open_output(arguments.out, arguments);
  file.write(text);
  file.commit();
  if (arguments.json) return print_lab_json(arguments, {{"exercise", exercise.name}, {"path", arguments.out}});
  if (arguments.out == "-") return;
  std::cout << printable(std::format("Wrote {0}. To mark it: cellglass lab check {0}{1}\n", arguments.out,
                                     inputs.empty() ? "" : " --exercise " + given));
}

void lab_handout(const Arguments& arguments) {
  if (arguments.out.empty() || arguments.out == "-") throw InputError("--out needs the name of a new folder");
  const lab::Marker marker(lab::load_exercise(arguments.lab.exercise));
  marker.write_students_copy(arguments.out);
  if (arguments.json) return print_lab_json(arguments, {{"exercise", marker.exercise().name}, {"path", arguments.out}});
  std::cout << "Wrote " << printable(arguments.out) << ", with the reference's outputs in place of its source.\n";
}

}  // namespace cellglass
