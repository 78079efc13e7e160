// cellglass list: what is built in.
#include <format>
#include <iostream>

#include "app/cli/output.hpp"
#include "app/lessons/lesson.hpp"
#include "app/panels/browse/actions.hpp"
#include "engine/core/text.hpp"
#include "engine/io/display.hpp"
#include "engine/physics/model.hpp"

namespace cellglass {
namespace {

void print_parameters(std::string_view title, const Settings& settings,
                      const std::function<bool(Parameter::Group)>& belongs) {
  std::cout << std::format("\n## {}\n\n| Name | Default | Allowed | Unit | Meaning |\n|---|---|---|---|---|\n", title);
  for (const Parameter& p : settings.all()) {
    if (!belongs(p.group)) continue;
    const std::string allowed = p.kind == Parameter::Kind::choice ? joined(p.choices)
                                : p.kind == Parameter::Kind::flag
                                    ? "true, false"
                                    : std::format("{:g} to {:g}", p.allowed.low, p.allowed.high);
    std::cout << std::format("| `{}` | {} | {} | {} | {}{} |\n", p.name, p.text(), allowed, p.unit, p.help,
                             p.restarts ? " A change restarts the scene." : "");
  }
}

void print_reference() {
  std::cout << "# Parameters\n\nSet any of these with `--set KEY=VALUE`, in a scene or in a lesson. A scene may have "
               "defaults of its own.\n"
               "This page is the output of `cellglass list --parameters`.\n";
  const auto is_the_models = [](Parameter::Group group) { return group <= Parameter::Group::physics; };
  for (const ModelType& type : model_types())
    print_parameters(std::format("Model `{}`", type.name), default_recipe(type.name).settings, is_the_models);
  print_parameters("Search and partition", default_recipe("still").settings, std::not_fn(is_the_models));
  print_parameters("Display", default_display(), std::not_fn(is_the_models));
}

}  // namespace

void list(const Arguments& arguments) {
  if (arguments.parameters) return print_reference();
  if (arguments.keys) {
    std::cout << actions_reference();
    return;
  }
  print_result(arguments,
               {{"scenes", built_in_scenes()}, {"lessons", built_in_lessons()}, {"structures", structure_names()}});
}

}  // namespace cellglass
