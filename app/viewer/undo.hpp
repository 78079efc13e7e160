// The changes of parameters that can be taken back, and those that have been.
#pragma once

#include <string>
#include <vector>

namespace cellglass {

struct UndoStack {
  struct Change {
    std::string name;
    double before = 0, after = 0;
  };
  std::vector<Change> done, undone;  ///< the latest last

  /// One that `continues` a drag joins the change before it.
  void add(Change change, bool continues) {
    if (change.before == change.after) return;
    undone.clear();
    if (continues && !done.empty() && done.back().name == change.name) {
      done.back().after = change.after;
    } else {
      done.push_back(std::move(change));
    }
  }
};

}  // namespace cellglass
