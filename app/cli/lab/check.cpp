// cellglass lab check: marks one file, once or whenever it is saved.
#include <unistd.h>

#include <future>
#include <iostream>
#include <thread>

#include "app/cli/lab/gpu.hpp"
#include "app/cli/lab/marking_report.hpp"
#include "app/window/interrupt.hpp"

namespace cellglass {
namespace {

lab::Marker marker_for(const Arguments& arguments, const Listing& listing) {
  const std::optional<std::string> name =
      arguments.lab.exercise.empty() ? lab::exercise_named_in(listing.source()) : arguments.lab.exercise;
  if (!name) {
    throw InputError(arguments.subject +
                     " does not name its exercise; give --exercise, or add the line '// cellglass exercise: NAME'");
  }
  const lab::Exercise exercise = lab::load_exercise(*name);
  if (lab_gpu(arguments.device.backend) == 0) return lab::Marker(exercise);
  try {
    return lab::Marker(exercise, {.natively = true});
  } catch (const DeviceError& error) {
    if (arguments.device.backend == BackendChoice::cuda) throw;
    std::cerr << "warning: it is only interpreted: " << printable(error.what()) << '\n';
    return lab::Marker(exercise);
  }
}

void print_check(const Arguments& arguments, const lab::Marker& marker, const Listing& listing,
                 const lab::Marking& marking) {
  if (!arguments.json) return print_marking(listing, marking);
  Json result{{"exercise", marker.exercise().name}};
  result.update(marking_json(marking));
  print_lab_json(arguments, result);
}

/// Reads the file by its name each time, since many editors save by replacing it.
class Watcher {
 public:
  Watcher(const Arguments& arguments, const Listing& listing)
      : arguments_(arguments), marker_(marker_for(arguments, listing)), marked_(listing), seen_(listing.source()) {
    start();
  }

  void poll() {
    if (is_ready(marking_)) report(marking_.get());
    if (is_ready(abandoned_)) abandoned_ = {};
    std::optional<Listing> saved;
    try {
      saved.emplace(arguments_.subject);
    } catch (const InputError& error) {
      if (++failed_reads_ == 20) std::cerr << "warning: " << printable(error.what()) << "; still watching\n";
      return;
    }
    failed_reads_ = 0;
    // Two readings must agree, or the editor may be half way through writing.
    const bool is_settled = std::exchange(seen_, saved->source()) == saved->source();
    if (!is_settled || seen_ == marked_.source() || (marking_.valid() && abandoned_.valid())) return;
    if (marking_.valid()) abandoned_ = std::move(marking_);
    marked_ = std::move(*saved);
    start();
  }

  bool is_busy() const { return marking_.valid() || abandoned_.valid(); }

 private:
  static bool is_ready(const std::future<lab::Marking>& work) {
    return work.valid() && work.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
  }

  void start() { marking_ = std::async(std::launch::async, &lab::Marker::mark, marker_, marked_.source()); }

  void report(const lab::Marking& marking) const {
    if (!arguments_.json && isatty(STDOUT_FILENO) != 0) std::cout << "\033[H\033[2J";
    print_check(arguments_, marker_, marked_, marking);
    if (!arguments_.json) std::cout << "\nWatching " << printable(arguments_.subject) << "; Ctrl-C ends.\n\n";
    std::cout.flush();
  }

  const Arguments& arguments_;
  lab::Marker marker_;
  Listing marked_;
  std::string seen_;
  int failed_reads_ = 0;
  /// A save does not wait for the marking of an older text, which may be running to its limit.
  std::future<lab::Marking> marking_, abandoned_;
};

void watch_file(const Arguments& arguments, const Listing& listing) {
  Watcher watcher(arguments, listing);
  catch_interrupts();
  while (!interrupted() && std::cout.good()) {
    watcher.poll();
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
  }
  // A marking cannot be cancelled, and has nothing to save.
  if (watcher.is_busy()) std::quick_exit(std::cout.flush() ? 0 : 1);
}

}  // namespace

bool lab_check(const Arguments& arguments) {
  const Listing listing(arguments.subject);
  if (arguments.lab.watch) {
    watch_file(arguments, listing);
    return true;
  }
  const lab::Marker marker = marker_for(arguments, listing);
  const lab::Marking marking = marker.mark(listing.source());
  print_check(arguments, marker, listing, marking);
  return marking.passed;
}

}  // namespace cellglass
