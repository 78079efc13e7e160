// The test kernels under tests/lab/kernels, and what an H100 made of them. docs/lab-evidence.md gives the method.
#pragma once

#include <map>

#include "engine/io/files.hpp"
#include "engine/lab/compiler.hpp"
#include "engine/lab/interpreter.hpp"

namespace cellglass::lab {

/// A kernel declared by "KERNEL(name)", which takes an array of seeded words, an array of zeros and a number.
struct Specimen {
  std::string name;
  /// From "key=value" in the comment on its first line, and in the file's "defaults:" comment.
  std::map<std::string, std::string> settings;
  /// From the comments "finds KIND" and "other", on any line before the next kernel.
  std::string finds;
  int line = 0, other_line = 0;

  std::string setting(const std::string& key, const std::string& otherwise) const;
  double number(const std::string& key, double otherwise = 0) const;
  /// The words of its output that are compared within a bound; 0 if all are compared exactly.
  std::size_t inexact_words() const { return static_cast<std::size_t>(number("floats") + 2 * number("doubles")); }
};

struct SpecimenRun {
  RunReport report;
  std::vector<std::uint32_t> output;
};

class SpecimenFile {
 public:
  /// `name` is such as "sound/maths". If CELLGLASS_EXPORT_KERNELS names a folder, what a GPU needs is written there.
  explicit SpecimenFile(const std::string& name);
  SpecimenFile(std::string name, const std::string& source);

  const std::vector<Specimen>& specimens() const { return specimens_; }
  SpecimenRun run(const Specimen& specimen, const RunOptions& options = {}) const;

 private:
  void export_to(const Path& folder, const std::string& name) const;

  std::vector<Specimen> specimens_;
  CompiledFile compiled_;
};

/// One kernel's line in a file that gpu/record.sh wrote.
struct Recorded {
  std::vector<std::string> words;
  std::string printed;  ///< by the kernel
};

/// `part` is "answers", "verdicts" or "counters".
std::map<std::string, Recorded> recorded_on_h100(const std::string& part);

/// One to a line, with their kinds and lines.
std::string describe(const std::vector<Finding>& findings);

}  // namespace cellglass::lab
