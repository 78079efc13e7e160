#include "app/cli/destinations.hpp"

#include <algorithm>
#include <format>

#include "app/capture/encoder.hpp"
#include "engine/io/export.hpp"
#include "engine/io/outputs.hpp"

namespace cellglass {
namespace {

std::vector<std::string> output_names(const Arguments& arguments) {
  std::vector<std::string> names{arguments.pairs, arguments.exported, arguments.csv,
                                 arguments.save,  arguments.out,      arguments.rdf};
  std::erase(names, "");
  return names;
}

void check_names_suit_formats(const Arguments& arguments) {
  check_can_hold_pairs(arguments.pairs);
  check_can_hold_csv(arguments.csv);
  check_can_hold_csv(arguments.rdf);
  if (!arguments.exported.empty() && arguments.exported != "-") check_can_hold_particles(arguments.exported);
  if (const std::string extension = is_gzip_name(arguments.save) ? ".gz" : format_extension(arguments.save);
      extension != ".state" && is_known_format(extension)) {
    throw InputError(
        std::format("{}: a checkpoint is not a {} file; end its name in .state, or write the particles with --export",
                    arguments.save, extension));
  }
  if (arguments.save == "-") throw InputError("--save needs a file, and cannot write to standard output");
  if (!arguments.out.empty() && (arguments.out == "-" || arguments.csv == "-"))
    throw InputError("a recording needs files, and cannot write to standard output");
}

void check_outputs_against(const Arguments& arguments, std::span<const Path> inputs, Overwrite overwrite) {
  std::vector<std::string> names = output_names(arguments);
  if (std::erase(names, "-") > 1) throw InputError("only one output can be -, which is standard output");
  for (const std::string& name : names) check_not_input(name, inputs);
  if (!arguments.queries.empty()) {
    for (const std::string& name : names) check_not_input(name, std::array{Path(arguments.queries)});
  }
  if (!arguments.out.empty()) check_capture_spares(arguments.out, inputs);
  check_names_suit_formats(arguments);
  for (std::size_t k = 0; k < names.size(); ++k) {
    for (const std::string& earlier : std::span(names).first(k)) {
      if (is_same_file(earlier, names[k]))
        throw InputError("two of the outputs are both " + names[k] + ", and need different names");
    }
  }
  // A recording checks its own, since it may have to make a folder for them first.
  if (!arguments.out.empty()) return;
  for (const std::string& name : names) check_writable(name, overwrite);
}

}  // namespace

void check_outputs(const Arguments& arguments) {
  const std::vector<std::string> built_in = built_in_scenes();
  const std::vector<Path> inputs(std::ranges::count(built_in, arguments.subject) == 0 ? 1 : 0, arguments.subject);
  const bool names_no_others = arguments.command == inspect || is_particle_file(arguments.subject);
  check_outputs_against(arguments, inputs, names_no_others ? arguments.overwrite() : Overwrite::allow);
}

void check_outputs(const Arguments& arguments, const Scene& scene) {
  check_outputs_against(arguments, scene.inputs(), arguments.overwrite());
}

bool standard_output_is_taken(const Arguments& arguments) {
  return std::ranges::count(output_names(arguments), "-") > 0;
}

ByteWriter open_output(const std::string& name, const Arguments& arguments) {
  return name == "-" ? ByteWriter(stdout, "standard output") : ByteWriter(name, arguments.overwrite());
}

}  // namespace cellglass
