// What the pictures and the lessons read out of a trace.
#pragma once

#include "app/lab/study.hpp"

namespace cellglass {

/// Such as "counts[3]".
std::string element_name(const lab::TraceEvent& event, const lab::TraceEvent::Address& address);

/// As the instruction's type has it. Empty if the lane was idle, or the instruction has no value.
std::string value_text(const lab::TraceEvent& event, int lane);

/// Where a picture stands in a study.
struct TracePlace {
  std::uint32_t warp = 0;
  int lane = 0;
  std::vector<std::size_t> stops;  ///< the events that the picture steps through
  std::size_t stop = 0;            ///< among those

  TracePlace(const Study& study, Picture picture, const Settings& settings);

  /// Null if the kernel does nothing that the picture shows.
  const lab::TraceEvent* event = nullptr;
};

/// The distinct bytes that a request asks for.
std::size_t bytes_wanted(const lab::TraceEvent& event);

/// The atomics of a block that went to one address.
struct AtomicQueue {
  std::string element;
  bool is_shared = false;
  std::vector<std::pair<std::size_t, int>> turns;  ///< an event and a lane, in the order that they were served
};

/// Those in shared memory first, each in the order of its addresses.
std::vector<AtomicQueue> atomic_queues(const Study& study);

/// The stores to an array in shared memory between one barrier and the next.
struct ScanLevel {
  struct Store {
    std::size_t event;
    int lane;
    std::string value;
    std::vector<std::size_t> sources;  ///< the elements that its thread had loaded since its last store
  };
  std::map<std::size_t, Store> stores;  ///< by element
};

/// Of the first shared array that the block stores to.
std::vector<ScanLevel> scan_levels(const Study& study);

}  // namespace cellglass
