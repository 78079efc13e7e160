#include "engine/observe/inspection.hpp"

#include <algorithm>
#include <cstring>

#include "engine/device/stage_results.hpp"
#include "engine/observe/inspected_rows.hpp"
#include "engine/simulation.hpp"

namespace cellglass {
namespace {

/// No index, count or offset that fits in memory is all these bytes.
constexpr std::byte unwritten{0xEE};

std::vector<ArrayInfo> inspected_arrays(const Search& search) {
  using enum ArrayInfo::Meaning;
  const Particles& particles = search.particles();
  const auto member = [&](const char* name, const auto* elements, std::size_t offset, ArrayInfo::Meaning place,
                          ArrayInfo::Meaning value) {
    return ArrayInfo{.name = name,
                     .data = reinterpret_cast<const std::byte*>(elements) + offset,
                     .size = particles.size(),
                     .place = place,
                     .value = value,
                     .stride = sizeof *elements};
  };
  std::vector<ArrayInfo> arrays = search.arrays();
  std::erase_if(arrays, [](const ArrayInfo& array) { return !is_integer(array.scalar) || array.components() != 1; });
  arrays.insert(arrays.begin(),
                member("moved ids", particles.positions().next, offsetof(Position, id), next_particle, particle_id));
  arrays.push_back(
      member("ordered ids", particles.positions().current, offsetof(Position, id), current_particle, particle_id));
  arrays.push_back(member("neighbours", search.tallies(), offsetof(Tally, neighbours), current_particle, number));
  return arrays;
}

/// A host copy of the first entries of an array.
class Window {
 public:
  Window(Device& device, const ArrayInfo& array, std::size_t most) : device_(&device), array_(array) {
    array_.size = std::min(array.size, most);
    bytes_ = download(device, array_.begin(), array_.bytes());
  }

  std::size_t size() const { return array_.size; }
  std::uint64_t operator[](std::size_t k) const {
    std::uint64_t value = 0;
    std::memcpy(&value, &bytes_[k * array_.stride], array_.width);
    return value;
  }
  std::vector<std::uint64_t> values() const {
    std::vector<std::uint64_t> all(size());
    for (std::size_t k = 0; k < all.size(); ++k) all[k] = (*this)[k];
    return all;
  }
  /// What lies between the elements, such as a coordinate, can be any bytes, so that is not marked.
  void mark_unwritten() {
    for (std::size_t at = 0; at < bytes_.size(); at += array_.stride) std::fill_n(&bytes_[at], array_.width, unwritten);
  }
  /// Takes back, from an earlier copy, whatever still bears the mark.
  void unmark(const Window& before) {
    for (std::size_t at = 0; at < bytes_.size(); at += array_.stride) {
      const auto word = std::span(bytes_).subspan(at, array_.width);
      if (std::ranges::count(word, unwritten) == std::ssize(word))
        std::copy_n(&before.bytes_[at], word.size(), word.begin());
    }
  }
  void upload() const { device_->copy_now(const_cast<std::byte*>(array_.begin()), bytes_.data(), bytes_.size()); }

 private:
  Device* device_;
  ArrayInfo array_;
  std::vector<std::byte> bytes_;
};

/// A pure output is marked before the stage runs, so that a store of the old value shows too.
class WatchedArray {
 public:
  WatchedArray(Device& device, const ArrayInfo& array, const StageArgument* argument)
      : device_(&device),
        array_(array),
        argument_(argument),
        before_(device, array, Inspection::most_watched),
        given_(before_) {
    if (!is(StageArgument::Access::write)) return;
    given_.mark_unwritten();
    given_.upload();
  }

  const Window& before() const { return before_; }

  std::vector<bool> finish(bool idled) const {
    Window after(*device_, array_, Inspection::most_watched);
    std::vector<bool> written(after.size());
    for (std::size_t k = 0; k < written.size(); ++k) written[k] = after[k] != given_[k];
    if (is(StageArgument::Access::write)) {
      after.unmark(before_);
      after.upload();
    }
    if (is(StageArgument::Access::update) && !idled) {
      for (const RowExtent& row :
           download_rows(*device_, argument_->comparison.rows, std::min(written.size(), argument_->array.size),
                         64 * written.size() + 1)) {
        const bool is_rewritten = row.count > 1 || argument_->comparison.rows.rows == 0;
        for (std::size_t k = 0; is_rewritten && k < row.count; ++k) written[row.first + k * row.stride] = true;
      }
    }
    return written;
  }

 private:
  bool is(StageArgument::Access access) const { return argument_ != nullptr && argument_->access == access; }

  Device* device_;
  ArrayInfo array_;
  const StageArgument* argument_;
  Window before_, given_;
};

bool idles(Device& device, const Stage& stage) {
  return stage.label.condition != nullptr && read(device, stage.label.condition) == 0;
}

Inspection copy_arrays(const Search& search, std::size_t most) {
  const Particles& particles = search.particles();
  const std::size_t count = std::min<std::size_t>(particles.size(), most);
  Inspection inspection{download(particles.device(), particles.positions().next, count),
                        download(particles.device(), particles.positions().current, count)};
  inspection.staged = inspection.next;
  for (const ArrayInfo& array : inspected_arrays(search)) {
    const Window window(particles.device(), array, most);
    inspection.arrays.push_back(
        {array.name, array.place, array.value, array.size, window.values(), std::vector<bool>(window.size())});
  }
  return inspection;
}

/// Between steps, all of them.
std::size_t stages_done(const Simulation& simulation) {
  return simulation.next_stage() == 0 ? simulation.stages().size() : simulation.next_stage();
}

void note_progress(const Simulation& simulation, const ArrayInfo& array, Inspection::Array& copy) {
  const Stages& stages = simulation.stages();
  bool has_idled = false;
  copy.finished_in = stages.size();
  copy.is_final = true;
  for (std::size_t k = 0; k < stages.size(); ++k) {
    const StageArgument* output = stages[k].output_to(array);
    if (output == nullptr || (stages[k].role == StageRole::sort && output->access == StageArgument::Access::update))
      continue;
    copy.finished_in = k;
    if (k >= stages_done(simulation)) {
      copy.is_final = false;
    } else if (idles(simulation.particles().device(), stages[k])) {
      has_idled = true;
    } else {
      copy.made_by = stages[k].role;
    }
  }
  copy.is_kept = has_idled && !copy.made_by;
}

Inspection copy_arrays(const Simulation& simulation, std::size_t most) {
  Inspection inspection = copy_arrays(simulation.search(), most);
  const std::vector<ArrayInfo> arrays = inspected_arrays(simulation.search());
  for (std::size_t k = 0; k < arrays.size(); ++k) note_progress(simulation, arrays[k], inspection.arrays[k]);
  const auto content =
      std::ranges::find(inspection.arrays, ArrayInfo::Meaning::next_particle, &Inspection::Array::value);
  inspection.indices_are_fresh = content != inspection.arrays.end() && content->made_by;
  inspection.rows =
      inspect_rows(simulation.search(), arrays, simulation.is_before_reorder() ? inspection.next : inspection.current,
                   std::span(simulation.stages()).subspan(stages_done(simulation)), most);
  return inspection;
}

}  // namespace

Inspection inspect_arrays(const Search& search) { return copy_arrays(search, Inspection::most_entries); }

Inspection inspect_arrays(const Simulation& simulation) { return copy_arrays(simulation, Inspection::most_entries); }

Inspection watch_next_stage(Simulation& simulation) {
  Device& device = simulation.device();
  std::vector<std::vector<bool>> written;
  std::vector<std::vector<std::uint64_t>> before;
  bool idled = false;
  simulation.advance_stage([&](const Stage& stage, const std::function<void()>& run) {
    idled = idles(device, stage);
    std::vector<WatchedArray> watched;
    for (const ArrayInfo& array : inspected_arrays(simulation.search()))
      watched.emplace_back(device, array, stage.output_to(array));
    run();
    for (const WatchedArray& array : watched) {
      written.push_back(array.finish(idled));
      before.push_back(array.before().values());
    }
  });
  Inspection inspection = copy_arrays(simulation, Inspection::most_watched);
  inspection.idled = idled;
  for (std::size_t k = 0; k < std::min(written.size(), inspection.arrays.size()); ++k) {
    // An array that has just grown holds nothing yet.
    if (written[k].size() != inspection.arrays[k].written.size()) continue;
    inspection.arrays[k].written = std::move(written[k]);
    inspection.arrays[k].before = std::move(before[k]);
  }
  return inspection;
}

}  // namespace cellglass
