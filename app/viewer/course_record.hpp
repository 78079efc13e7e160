// A student's progress, which is kept beside the preferences.
#pragma once

#include <map>
#include <set>

#include "engine/io/files.hpp"

namespace cellglass {

inline constexpr int progress_version = 1;

struct CourseRecord {
  struct Entry {
    std::size_t step = 0;  ///< that was last on show, from 0
    bool reached_end = false;
    std::set<std::string> right;  ///< the questions that were answered rightly, by their words
    bool operator==(const Entry&) const = default;
  };

  std::map<std::string, Entry> lessons;  ///< by a built-in name or a whole path
  std::set<std::string> exercises;       ///< that have passed

  bool operator==(const CourseRecord&) const = default;
};

Path progress_path();

/// Empty if there is no file. Throws InputError if there is one that cannot be understood.
CourseRecord read_course_record(const Path& path);

/// Adds to what the file holds, which another window may have written meanwhile.
void write_course_record(const Path& path, CourseRecord record);

}  // namespace cellglass
