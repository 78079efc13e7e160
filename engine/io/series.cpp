#include "engine/io/series.hpp"

#include <algorithm>

#include "engine/core/errors.hpp"
#include "engine/io/delimited_rows.hpp"

namespace cellglass {
namespace {

class Series final : public Trajectory {
 public:
  Series(const Path& pattern, ReadOptions options)
      : Trajectory(pattern), files_(files_of_series(pattern)), options_(std::move(options)) {
    if (files_.empty()) throw InputError(pattern.string() + ": no file has that name, with a number in place of the *");
    opened(0);
  }

 private:
  std::size_t count_frames(const Progress& progress) override {
    count_to(SIZE_MAX, progress);
    return firsts_.back();
  }

  std::optional<Frame> try_read(std::size_t index, const Progress& progress) override {
    count_to(index, progress);
    if (index >= firsts_.back()) return std::nullopt;
    const std::size_t file = std::ranges::upper_bound(firsts_, index) - firsts_.begin() - 1;
    return opened(file).read(index - firsts_[file], progress);
  }

  /// A file that is empty or cannot be opened counts as one frame, and reading that gives the cause.
  void count_to(std::size_t index, const Progress& progress) {
    while (firsts_.size() <= files_.size() && firsts_.back() <= index) {
      const std::size_t file = firsts_.size() - 1;
      const Progress overall = [&](double share, const std::string& next) {
        if (progress) progress((static_cast<double>(file) + share) / static_cast<double>(files_.size()), next);
      };
      std::size_t frames = 0;
      overall(0, "counting frames");
      try {
        frames = opened(file).frames(overall);
      } catch (const InputError&) {
        frames = 1;
      }
      firsts_.push_back(firsts_.back() + std::max<std::size_t>(frames, 1));
    }
  }

  Trajectory& opened(std::size_t file) {
    if (!open_ || open_->path() != files_[file]) open_ = open_trajectory(files_[file], options_);
    return *open_;
  }

  std::vector<Path> files_;
  ReadOptions options_;
  std::vector<std::size_t> firsts_{0};  ///< the first frame of each file that has been counted, and of the next
  std::unique_ptr<Trajectory> open_;
};

}  // namespace

bool is_series(const Path& path) {
  std::error_code unknown;
  return std::ranges::count(path.filename().string(), '*') == 1 && !exists(path, unknown);
}

std::vector<Path> files_of_series(const Path& pattern) {
  const std::string whole = pattern.filename().string();
  const std::string before = whole.substr(0, whole.find('*'));
  const std::string after = whole.substr(whole.find('*') + 1);
  std::vector<std::tuple<std::size_t, std::string, Path>> numbered;
  std::error_code unknown;
  for (const auto& entry : std::filesystem::directory_iterator(absolute(pattern).parent_path(), unknown)) {
    const std::string name = entry.path().filename().string();
    if (name.size() <= before.size() + after.size() || !name.starts_with(before) || !name.ends_with(after)) continue;
    std::string number = name.substr(before.size(), name.size() - before.size() - after.size());
    if (!holds_digits(number)) continue;
    number.erase(0, number.find_first_not_of('0'));
    numbered.emplace_back(number.size(), number, pattern.parent_path() / name);
  }
  std::ranges::sort(numbered);
  std::vector<Path> files(numbered.size());
  std::ranges::transform(numbered, files.begin(), [](const auto& one) { return std::get<Path>(one); });
  return files;
}

Path series_with(const Path& file) {
  constexpr std::string_view digits = "0123456789";
  std::string name = file.filename().string();
  const std::size_t last = name.find_last_of(digits);
  if (last == std::string::npos) return {};
  const std::size_t first = name.find_last_not_of(digits, last) + 1;
  const Path pattern = file.parent_path() / name.replace(first, last + 1 - first, "*");
  return is_series(pattern) && files_of_series(pattern).size() > 1 ? pattern : Path();
}

std::unique_ptr<Trajectory> open_series(const Path& pattern, const ReadOptions& options) {
  return std::make_unique<Series>(pattern, options);
}

}  // namespace cellglass
