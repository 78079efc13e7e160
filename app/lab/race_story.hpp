// A data race, told as the reads and writes that two threads really made of one element.
#pragma once

#include "engine/lab/exercises/cases.hpp"
#include "engine/lab/interpreter.hpp"

namespace cellglass {

struct RaceStory {
  struct Turn {
    int thread;  ///< 0 or 1
    lab::TraceEvent::Access access;
    int line;
    std::string value;  ///< that it read or wrote
  };

  std::string element;
  std::array<std::string, 2> threads;  ///< such as "thread 3 of block 0"
  std::vector<Turn> turns;             ///< in the order that they ran
  bool loses_update = false;           ///< both read the element before either wrote it
};

/// From a trace of every block of the launch that had the race. Nothing if the trace does not hold it.
std::optional<RaceStory> story_of_race(const lab::Finding& race, const lab::KernelCall& call,
                                       std::span<const lab::TraceEvent> trace);

/// Runs one case again, with a trace, and tells its first race.
std::optional<RaceStory> story_of_case(const lab::Exercise& exercise, const std::string& case_name,
                                       std::string_view source);

}  // namespace cellglass
