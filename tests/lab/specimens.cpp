#include "tests/lab/specimens.hpp"

#include <algorithm>
#include <cstring>
#include <format>
#include <sstream>

#include "engine/core/embedded.hpp"
#include "engine/core/errors.hpp"
#include "engine/core/random.hpp"

namespace cellglass {
std::span<const EmbeddedFile> embedded_test_kernels();
}  // namespace cellglass

namespace cellglass::lab {
namespace {

/// Not a multiple of a GPU's unit of allocation, so that a short overrun lands in padding.
constexpr std::size_t specimen_words = 8200;
constexpr const char* export_variable = "CELLGLASS_EXPORT_KERNELS";

std::string read_beside_kernels(const std::string& name) {
  return std::string(find_embedded(embedded_test_kernels(), name));
}

std::vector<std::string> words_in(const std::string& text) {
  std::istringstream stream(text);
  return {std::istream_iterator<std::string>(stream), {}};
}

std::vector<std::uint32_t> seeded_words() {
  std::vector<std::uint32_t> words(specimen_words);
  std::ranges::generate(words, [random = Random(1, 0)]() mutable { return static_cast<std::uint32_t>(random.bits()); });
  return words;
}

std::vector<Specimen> specimens_in(const std::string& source) {
  std::vector<Specimen> specimens;
  Specimen defaults;
  std::istringstream lines(source);
  int number = 0;
  for (std::string line; std::getline(lines, line);) {
    ++number;
    const bool is_kernel = line.starts_with("KERNEL(");
    if (is_kernel) specimens.emplace_back(defaults).name = line.substr(7, line.find(')') - 7);
    const std::size_t comment = line.find("// ");
    if (comment == std::string::npos || (comment == 0 && !line.starts_with("// defaults:"))) continue;
    Specimen& specimen = specimens.empty() ? defaults : specimens.back();
    const std::vector<std::string> words = words_in(line.substr(comment + 3));
    for (const std::string& word : words) {
      if (const std::size_t equals = word.find('='); equals != std::string::npos)
        specimen.settings[word.substr(0, equals)] = word.substr(equals + 1);
    }
    if (words.at(0) == "finds") std::tie(specimen.finds, specimen.line) = std::pair(words.at(1), number);
    if (words.back() == "other") specimen.other_line = number;
  }
  return specimens;
}

Dim3 extent_of(const Specimen& specimen, const std::string& key) {
  std::istringstream text(specimen.setting(key, "1") + ",1,1");
  Dim3 extent;
  char comma = 0;
  text >> extent.x >> comma >> extent.y >> comma >> extent.z;
  return extent;
}

int count_of(const Specimen& specimen) { return static_cast<int>(specimen.number("n", 1000)); }

}  // namespace

std::string Specimen::setting(const std::string& key, const std::string& otherwise) const {
  return settings.contains(key) ? settings.at(key) : otherwise;
}

double Specimen::number(const std::string& key, double otherwise) const {
  return settings.contains(key) ? std::stod(settings.at(key)) : otherwise;
}

SpecimenFile::SpecimenFile(const std::string& name) : SpecimenFile(name, read_beside_kernels(name + ".cu")) {}

SpecimenFile::SpecimenFile(std::string name, const std::string& source)
    : specimens_(specimens_in(source)), compiled_(compile(source, {.most_seconds = 200})) {
  if (!compiled_.findings.empty()) throw Error(name + " does not compile:\n" + describe(compiled_.findings));
  if (specimens_.empty() || specimens_.size() != compiled_.kernels.size())
    throw Error(name + " must have kernels, each declared by KERNEL");
  std::ranges::replace(name, '/', '-');
  if (const char* folder = std::getenv(export_variable)) export_to(folder, name);
}

void SpecimenFile::export_to(const Path& folder, const std::string& name) const {
  std::string input;
  for (const std::uint32_t word : seeded_words()) input += std::format("{}\n", word);
  std::string launches;
  for (const Specimen& one : specimens_) {
    const Dim3 grid = extent_of(one, "grid");
    const Dim3 block = extent_of(one, "block");
    launches +=
        std::format("{}.ptx {} {} {} {} {} {} {} {} {} {} {} {} {}\n", name, one.name, one.setting("tool", "none"),
                    compiled_.kernel(one.name).entry, grid.x, grid.y, grid.z, block.x, block.y, block.z,
                    one.number("shared"), count_of(one), one.inexact_words(), one.number("unset"));
  }
  write_file(folder / "input.txt", input, Overwrite::allow);
  write_file(folder / (name + ".ptx"), compiled_.ptx, Overwrite::allow);
  write_file(folder / (name + ".launches"), launches, Overwrite::allow);
}

SpecimenRun SpecimenFile::run(const Specimen& specimen, const RunOptions& options) const {
  std::vector<std::uint32_t> words = seeded_words();
  const auto bytes = std::as_bytes(std::span(words));
  HostArray in{.name = "in", .bytes = {bytes.begin(), bytes.end()}};
  HostArray out{.name = "out", .bytes = std::vector<std::byte>(bytes.size())};
  if (specimen.number("unset") != 0) out.initialised.resize(bytes.size());
  const KernelCall call{compiled_.kernel(specimen.name).entry,
                        extent_of(specimen, "grid"),
                        extent_of(specimen, "block"),
                        static_cast<std::size_t>(specimen.number("shared")),
                        {{&in}, {&out}, CallArgument::of(count_of(specimen))}};
  RunReport report = interpret(compiled_.module, call, options);
  std::memcpy(words.data(), out.bytes.data(), out.bytes.size());
  if (const char* folder = std::getenv(export_variable))
    write_file(Path(folder) / (specimen.name + ".cpu"), {reinterpret_cast<const char*>(words.data()), out.bytes.size()},
               Overwrite::allow);
  return {std::move(report), std::move(words)};
}

std::map<std::string, Recorded> recorded_on_h100(const std::string& part) {
  std::map<std::string, Recorded> all;
  std::istringstream lines(read_beside_kernels("gpu/" + part + ".txt"));
  std::string printed;
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with("> ")) {
      printed += line + '\n';
    } else if (const std::vector<std::string> words = words_in(line); !words.empty()) {
      all[words[0]] = {{words.begin() + 1, words.end()}, std::exchange(printed, "")};
    }
  }
  return all;
}

std::string describe(const std::vector<Finding>& findings) {
  std::string text;
  for (const Finding& one : findings)
    text += std::format("{} at {} and {}: {}\n", name_of(one.kind), one.line, one.other_line, one.message);
  return text;
}

}  // namespace cellglass::lab
