// The rules that every output follows: it is no input, its name tells the truth, and its failure spoils no other.
#pragma once

#include <functional>
#include <span>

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

}  // namespace cellglass
