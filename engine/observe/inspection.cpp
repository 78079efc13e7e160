#include "engine/observe/inspection.hpp"

#include <algorithm>
#include <cstring>

#include "engine/device/stage_results.hpp"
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
  Window(Device& device, const ArrayInfo& array) : device_(&device), array_(array) {
    array_.size = std::min(array.size, Inspection::most_entries);
    bytes_ = download(device, array_.begin(), array_.bytes());
  }

  std::size_t size() const { return array_.size; }
  std::uint64_t operator[](std::size_t k) const {
    std::uint64_t value = 0;
    std::memcpy(&value, &bytes_[k * array_.stride], array_.width);
    return value;
  }
  void mark_unwritten() { std::ranges::fill(bytes_, unwritten); }
  /// Takes back, from an earlier copy, whatever still bears the mark.
  void unmark(const Window& before) {
    for (std::size_t at = 0; at < bytes_.size(); at += array_.width) {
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
      : device_(&device), array_(array), argument_(argument), before_(device, array), given_(before_) {
    if (!is(StageArgument::Access::write)) return;
    given_.mark_unwritten();
    given_.upload();
  }

  std::vector<bool> finish(bool idled) const {
    Window after(*device_, array_);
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

}  // namespace

Inspection inspect_arrays(const Search& search) {
  const Particles& particles = search.particles();
  const std::size_t count = std::min<std::size_t>(particles.size(), Inspection::most_entries);
  Inspection inspection{download(particles.device(), particles.positions().next, count),
                        download(particles.device(), particles.positions().current, count)};
  inspection.staged = inspection.next;
  for (const ArrayInfo& array : inspected_arrays(search)) {
    const Window window(particles.device(), array);
    Inspection::Array copy{array.name,
                           array.place,
                           array.value,
                           array.size,
                           std::vector<std::uint64_t>(window.size()),
                           std::vector<bool>(window.size())};
    for (std::size_t k = 0; k < window.size(); ++k) copy.values[k] = window[k];
    inspection.arrays.push_back(std::move(copy));
  }
  return inspection;
}

Inspection inspect_arrays(const Simulation& simulation) {
  Inspection inspection = inspect_arrays(simulation.search());
  const std::vector<ArrayInfo> arrays = simulation.search().arrays();
  const auto content = std::ranges::find(arrays, ArrayInfo::Meaning::next_particle, &ArrayInfo::value);
  if (content == arrays.end()) return inspection;
  const auto done = std::span(simulation.stages())
                        .first(simulation.next_stage() == 0 ? simulation.stages().size() : simulation.next_stage());
  const auto writer =
      std::ranges::find_if(done, [&](const Stage& stage) { return stage.output_to(*content) != nullptr; });
  inspection.indices_are_fresh = writer != done.end() && !idles(simulation.particles().device(), *writer);
  return inspection;
}

Inspection watch_next_stage(Simulation& simulation) {
  Device& device = simulation.device();
  std::vector<std::vector<bool>> written;
  bool idled = false;
  simulation.advance_stage([&](const Stage& stage, const std::function<void()>& run) {
    idled = idles(device, stage);
    std::vector<WatchedArray> watched;
    for (const ArrayInfo& array : inspected_arrays(simulation.search()))
      watched.emplace_back(device, array, stage.output_to(array));
    run();
    for (const WatchedArray& array : watched) written.push_back(array.finish(idled));
  });
  Inspection inspection = inspect_arrays(simulation);
  inspection.idled = idled;
  for (std::size_t k = 0; k < std::min(written.size(), inspection.arrays.size()); ++k) {
    // An array that has just grown holds nothing yet.
    if (written[k].size() == inspection.arrays[k].written.size()) inspection.arrays[k].written = std::move(written[k]);
  }
  return inspection;
}

}  // namespace cellglass
