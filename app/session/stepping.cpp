#include "app/session/stepping.hpp"

#include <algorithm>

namespace cellglass {
namespace {

using Labels = std::vector<std::string_view>;

Labels labels_of(std::span<const Stage> stages) {
  Labels labels;
  for (const Stage& stage : stages) labels.emplace_back(stage.label.name);
  return labels;
}

bool is_among(std::string_view word, const Labels& words) { return std::ranges::count(words, word) > 0; }

/// The labels of this step's stages so far, with the latest last.
Labels labels_so_far(const Session& session) {
  const Stages& stages = session.simulation().stages();
  const std::optional<std::size_t> last = session.last_stage();
  return labels_of(std::span(stages).first(last && *last < stages.size() ? *last + 1 : 0));
}

/// The arrays of which a kernel stores every entry.
Labels stored_whole(std::string_view label, bool is_of_list) {
  if (label == "move") return {"moved ids"};
  if (label == "zero") return {"offsets", "counts", "bounds"};
  if (label == "scan" || label == "count list") return {is_of_list ? "list offsets" : "offsets"};
  if (label == "fill") return {"content"};
  if (label == "keys") return {"keys"};
  if (label == "sort") return {"sorted keys", "content"};
  if (label == "clear blocks") return {"offsets"};
  if (label == "reorder") return {"ordered ids"};
  if (label == "interact") return {"neighbours"};
  return {};
}

const std::vector<std::uint64_t>& values_named(const Inspection& seen, std::string_view name) {
  static const std::vector<std::uint64_t> none;
  const auto found = std::ranges::find(seen.arrays, name, &Inspection::Array::name);
  return found == seen.arrays.end() ? none : found->values;
}

/// The length of the row that an entry of "content", "slots" or "list" belongs to; 0 if none, or if it is not known.
std::uint64_t length_of_row(const Session& session, std::string_view array, std::size_t entry) {
  const Inspection& seen = session.inspection();
  if (const auto* slots = session.simulation().search().as<Slots>()) {
    const Slots::View view = slots->view();
    const std::size_t cell = entry / view.cell_stride % view.keys();
    const auto& counts = values_named(seen, "counts");
    return cell < counts.size() && entry / view.slot_stride % view.slots < counts[cell] ? counts[cell] : 0;
  }
  if (const auto& keys = values_named(seen, "sorted keys"); entry < keys.size())
    return std::ranges::equal_range(keys, keys[entry]).size();
  const auto& offsets = values_named(seen, array == "list" ? "list offsets" : "offsets");
  const auto end = std::ranges::upper_bound(offsets, entry);
  return end == offsets.begin() || end == offsets.end() ? 0 : *end - *(end - 1);
}

/// Whether a kernel that stores only some entries of an array stored this one. The rest always change what they store.
bool stored_in_part(const Session& session, std::string_view label, bool is_of_list, const Inspection::Array& array,
                    std::size_t entry) {
  const std::string_view name = array.name;
  if ((label == "insert" && name == "slots") || (label == "fill list" && name == "list"))
    return length_of_row(session, name, entry) > 0;
  if (label == "sort rows" && is_among(name, is_of_list ? Labels{"list"} : Labels{"content", "slots"}))
    return length_of_row(session, name, entry) > 1;
  if (label == "fill list" && name == "list offsets") return entry + 1 < array.size;
  if (label == "bounds" && name == "bounds") return (entry | 1) < array.values.size() && array.values[entry | 1] > 0;
  if (label == "claim blocks" && name == "block keys") return entry < session.inspection().blocks;
  return false;
}

}  // namespace

std::vector<std::string_view> stepped_labels(const Simulation& simulation) {
  Labels labels = labels_of(simulation.stages());
  const Search& search = simulation.search();
  if (search.kernels() == Kernels::plain && search.wanted_kernels() == Kernels::plain) return labels;
  if (search.as<Counting>() == nullptr && search.as<Verlet>() == nullptr) return labels;

  Labels build{"zero", "count", "scan", "fill", "sort rows", "reorder"};
  if (search.as<Verlet>() != nullptr) {
    build.insert(build.begin(), 2, "check skin");
    build.insert(build.end(), {"count list", "scan", "fill list", "sort rows"});
  }
  if (!search.particles().device().options().deterministic) std::erase(build, "sort rows");
  const auto first =
      std::ranges::find_if(labels, [](auto label) { return is_among(label, {"check skin", "zero", "count"}); });
  const auto last = std::find_if(first, labels.end(), [](auto label) {
    return !is_among(label, {"check skin", "zero", "count", "scan", "fill", "sort rows", "reorder", "scatter", "round",
                             "count list", "fill list"});
  });
  labels.insert(labels.erase(first, last), build.begin(), build.end());
  return labels;
}

bool is_idle(const Session& session) {
  const Labels done = labels_so_far(session);
  return !done.empty() && !session.inspection().rebuilding &&
         is_among(done.back(), {"zero", "count", "scan", "fill", "sort rows", "count list", "fill list"});
}

std::vector<bool> entries_written(const Session& session, std::size_t array) {
  const Inspection::Array& now = session.inspection().arrays.at(array);
  std::vector<bool> written(now.values.size());
  const Labels done = labels_so_far(session);
  if (done.empty() || is_idle(session)) return written;

  const bool is_of_list = is_among("count list", done);
  const bool whole = is_among(now.name, stored_whole(done.back(), is_of_list));
  const auto& before = values_named(session.earlier_inspection(), now.name);
  for (std::size_t k = 0; k < written.size(); ++k) {
    written[k] = whole || (k < before.size() && before[k] != now.values[k]) ||
                 stored_in_part(session, done.back(), is_of_list, now, k);
  }
  return written;
}

bool indices_are_fresh(const Session& session) {
  if (!session.inspection().rebuilding) return false;
  const Labels done = labels_so_far(session);
  return session.simulation().next_stage() == 0 || is_among("fill", done) || is_among("sort", done);
}

}  // namespace cellglass
