// The rules that every output follows: it is no input, its name tells the truth, and its failure spoils no other.
#pragma once

#include <functional>
#include <optional>
#include <span>

#include "engine/core/errors.hpp"
#include "engine/io/files.hpp"

namespace cellglass {

/// Whether two paths lead to one file, through whatever links. The file need not exist yet.
bool is_same_file(const Path& one, const Path& other);
/// Throws InputError if the output is one of the inputs. Call it before check_writable(), which would offer --force.
void check_not_input(const Path& output, std::span<const Path> inputs);

/// In lower case, and looking behind any .gz.
std::string format_extension(const Path& path);
bool is_gzip_name(const Path& path);
/// Whether other programs would expect a certain format of a file with this extension, as they do not of .txt or .dat.
bool is_known_format(std::string_view extension);
/// Throws InputError if the name promises some format other than CSV.
void check_can_hold_csv(const Path& path);

/// Runs every task, even if some fail, and then throws one Error that gives each cause.
void attempt_each(std::initializer_list<std::function<void()>> tasks);

/// One of several writers that are fed side by side. If it fails it is dropped, which frees its space on the disk and
/// leaves any older file as it was, and the error waits for commit().
template <class Writer>
class IndependentOutput {
 public:
  void open(auto&&... arguments) { writer_.emplace(std::forward<decltype(arguments)>(arguments)...); }
  bool is_open() const { return writer_.has_value(); }

  /// Calls `write(writer)` if it is open. Returns the cause if that call failed, and otherwise nothing.
  std::string use(const auto& write) {
    if (!writer_) return "";
    try {
      write(*writer_);
    } catch (const Error& error) {
      writer_.reset();
      failure_ = error.what();
    }
    return failure_;
  }

  void commit() {
    use([](Writer& writer) { writer.commit(); });
    writer_.reset();
    if (!failure_.empty()) throw Error(failure_);
  }

 private:
  std::optional<Writer> writer_;
  std::string failure_;
};

}  // namespace cellglass
