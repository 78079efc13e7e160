#include "engine/observe/observer.hpp"

#include <algorithm>
#include <numeric>

#include "engine/analysis/measures.hpp"
#include "engine/device/launch.hpp"
#include "engine/observe/lighting.hpp"

namespace cellglass {
namespace {

constexpr int bins_shown = 64;

struct ClearSummary {
  Summary* summary;

  CELLGLASS_HD void operator()(Index /*i*/) const {
    summary->fullest = 0;
    summary->fullest_cell = {};
    summary->selection = {};
    summary->lit = {};
    summary->warps = {};
    summary->colour_range = summary->filter_range = {};
    summary->filtered_in = 0;
    for (ValueRange& range : summary->channel_ranges) range = {};
    BucketSample& buckets = summary->buckets;
    buckets.used = buckets.shared = buckets.cells = buckets.colliding = buckets.strangers = 0;
    TreeSample& tree = summary->tree;
    tree.depth = tree.leaves = tree.at_level = tree.tested = tree.leaves_entered = 0;
    summary->block.mask = 0;
    for (float& largest : summary->block.largest) largest = 0;
  }
};

/// Whether an axis that ends at `top` still suits the largest value. The margins keep it from flickering.
bool suits(double top, double largest, double least) { return largest < top && (top <= least || largest > top / 2); }

Edges<std::int32_t> following(const Edges<std::int32_t>& edges, std::int64_t largest) {
  const std::int32_t low = edges.levels().front();
  if (suits(edges.levels().back(), static_cast<double>(largest), 8 + low)) return edges;
  const std::int64_t range = std::max<std::int64_t>(largest + largest / 5 + 2 - low, 8);
  const std::int64_t width = (range + bins_shown - 1) / bins_shown;
  const std::int64_t bins = (range + width - 1) / width;
  return Edges<std::int32_t>::even(low, static_cast<std::int32_t>(low + bins * width), static_cast<Index>(bins));
}

Edges<float> following(const Edges<float>& edges, float largest) {
  if (!std::isfinite(largest) || suits(edges.levels().back(), largest, 0.5)) return edges;
  const float step = std::exp2(std::floor(std::log2(std::max(largest, 0.3F))) - 1);
  return Edges<float>::even(0, std::max(std::ceil(1.15F * largest / step) * step, 0.5F), bins_shown);
}

template <class Sample>
void use_edges(Histogram<Sample>& histogram, std::vector<Edges<Sample>> edges) {
  if (edges != histogram.edges()) histogram.set_edges(std::move(edges));
}

Edges<std::int32_t> first_edges(std::int32_t low) {
  return Edges<std::int32_t>::even(low, low + bins_shown, bins_shown);
}

std::vector<std::string_view> channel_names(const Request& request) {
  std::vector<std::string_view> names;
  names.reserve(request.channels.size());
  for (const Channel& channel : request.channels)
    names.push_back(channel.name.empty() ? detail::name_of(channel.quantity) : channel.name);
  return names;
}

}  // namespace

std::vector<std::string> Request::quantities() const {
  std::vector<std::string> names{colour_quantity, styling.size_by, styling.filter_by};
  for (const Channel& channel : channels) names.push_back(channel.name);
  return names;
}

std::uint64_t Distribution::inside() const { return std::accumulate(counts.begin(), counts.end(), std::uint64_t{0}); }

double Snapshot::share_empty() const {
  return 1 - static_cast<double>(occupancy.inside() + occupancy.above) / static_cast<double>(grid.cell_count());
}

Observer::Observer(Device& device)
    : device_(device),
      summary_(device, "summary", 1),
      occupancy_(device, {first_edges(1)}),
      tallies_(device, {first_edges(0), first_edges(0)}),
      speed_(device, {Edges<float>::even(0, 1, bins_shown)}),
      channels_(device, speed_.edges()) {
  for (PendingFrame* frame : {&newer_, &older_}) {
    frame->readback = {device, "readback", 1, Memory::pinned};
    frame->arrived = device.backend().make_marker();
  }
}

void Observer::observe(const Subject& subject, const Request& request, const DrawBuffers& buffers) {
  std::swap(newer_, older_);
  const Search& search = subject.search;
  follow_ranges();
  newer_.box = search.particles().box();
  newer_.grid = search.grid();
  newer_.pointer = request.pointer;
  newer_.slice = Slice(newer_.grid, newer_.box.dimensions, request.slice_axis, request.slice);

  launch(device_, {"summary"}, 1, ClearSummary{summary_.data()});
  device_.labelled("summary", [&] { sum_totals(search.particles(), &summary_.data()->totals); });
  measure(search, request.quantities(), request.bond_length > 0 ? request.bond_length : search.options().cutoff);
  if (buffers.spheres != nullptr) {
    draw_spheres(search, request, subject.radii, buffers, false, &summary_.data()->colour_range);
    style_spheres(search, request, buffers, false, summary_.data());
    motion_.draw(subject, request.motion, buffers);
  }
  count_particles(search, request, buffers, newer_);
  look_at_structure(search, request, buffers, newer_);
  read_back_summary(subject, newer_);
  receive(older_);
}

void Observer::observe_mid_step(const Subject& subject, const Request& request, const DrawBuffers& buffers, bool next) {
  const Search& search = subject.search;
  const Slice slice(search.grid(), search.particles().box().dimensions, request.slice_axis, request.slice);
  if (buffers.spheres != nullptr) {
    draw_spheres(search, request, subject.radii, buffers, next);
    style_spheres(search, request, buffers, next, nullptr);
    shade_cells(search, slice, buffers, next);
  }
  snapshot_.summary.lit = {};
  if (is_nothing(request.pointer)) return;
  const auto is_lit = device_.workspace().borrow<std::uint8_t>("selection", search.particles().size());
  launch(device_, {"summary"}, 1, ClearSummary{summary_.data()});
  light_up_mid_step(search, request.pointer, {is_lit.data(), summary_.data(), slice, buffers}, next);
  snapshot_.summary.lit = read(device_, &summary_.data()->lit);
}

void Observer::catch_up() { receive(newer_); }

void Observer::follow_ranges() {
  const Totals& totals = snapshot_.summary.totals;
  use_edges(occupancy_, {following(occupancy_.edges()[0], snapshot_.fullest())});
  use_edges(tallies_, {following(tallies_.edges()[0], totals.most_neighbours),
                       following(tallies_.edges()[1], totals.most_candidates)});
  use_edges(speed_, {following(speed_.edges()[0], totals.top_speed)});
}

void Observer::count_particles(const Search& search, const Request& request, const DrawBuffers& buffers,
                               PendingFrame& frame) {
  const Index count = search.particles().size();
  tallies_.count("histograms", {reinterpret_cast<const std::int32_t*>(search.tallies()), count}, request.method);
  read_back(tallies_, frame.tallies);

  const std::vector<std::string_view> chosen = channel_names(request);
  std::vector<Edges<float>> edges;
  edges.reserve(request.channels.size());
  for (const Channel& channel : request.channels) edges.push_back(channel.edges);
  if (!edges.empty()) use_edges(channels_, std::move(edges));

  const auto samples =
      device_.workspace().borrow<float>("samples", std::size_t{count} * max<std::size_t>(chosen.size(), 1));
  sample_quantities(search, std::array{std::string_view("speed")}, samples.data());
  speed_.count("histograms", {samples.data(), count}, request.method);
  read_back(speed_, frame.speed);

  frame.channels.edges.clear();
  if (!chosen.empty()) {
    sample_quantities(search, chosen, samples.data(), summary_.data()->channel_ranges);
    channels_.count("histograms", {samples.data(), count}, request.method);
    read_back(channels_, frame.channels);
  }
  if (request.selected)
    trace_selection(search, *request.selected, samples.data(), static_cast<int>(chosen.size()), summary_.data(),
                    buffers);
  frame.picked = request.selected ? request.picked : std::vector<std::string>();
  frame.picked.resize(min(frame.picked.size(), Summary::most_picked));
  if (!frame.picked.empty()) sample_selected(search, frame.picked, summary_.data());

  frame.distances.edges.clear();
  if (!request.pair_distribution || distribution_box_ != frame.box) {
    pair_distribution_.reset();
    older_.distances.edges.clear();
  }
  if (request.pair_distribution) {
    if (!pair_distribution_) pair_distribution_.emplace(search, 1.5 * search.options().cutoff);
    distribution_box_ = frame.box;
    pair_distribution_->count(search, device_.is_gpu() ? 8192 : 512);
    read_back(pair_distribution_->histogram(), frame.distances);
  }
}

void Observer::look_at_structure(const Search& search, const Request& request, const DrawBuffers& buffers,
                                 PendingFrame& frame) {
  Summary* summary = summary_.data();
  {
    const auto occupancies = device_.workspace().borrow<std::int32_t>("occupancies", stored_cells(search));
    survey_cells(search, frame.slice, occupancies.data(), summary, buffers);
    occupancy_.count("histograms", {occupancies.data(), static_cast<Index>(occupancies.size())}, request.method);
    read_back(occupancy_, frame.occupancy);
  }
  is_nothing(request.pointer) ? copy_strip(search, request.strip_start, summary)
                              : light(search, request, buffers, frame);
  if (request.warps) count_warps(search, &summary->warps);
  if (buffers.marks != nullptr && request.overlay == Overlay::curve) draw_curve(search, summary, buffers.marks);
  if (buffers.marks != nullptr && request.overlay == Overlay::blocks) draw_blocks(search, buffers.marks);
  const auto marks_for = [&](Overlay overlay) { return request.overlay == overlay ? buffers.marks : nullptr; };
  if (request.fields || request.overlay == Overlay::buckets)
    survey_buckets(search, summary, marks_for(Overlay::buckets));
  if (request.fields || request.overlay == Overlay::boxes)
    survey_tree(search, request.tree_level, summary, marks_for(Overlay::boxes));
  if (search.describe().blocks && (request.fields || is_field(request.overlay))) {
    fields_.show(search, request.overlay, frame.slice, summary, buffers);
  }
}

/// The strip is copied here, while it is known which of its entries are lit.
void Observer::light(const Search& search, const Request& request, const DrawBuffers& buffers, PendingFrame& frame) {
  const std::vector<std::string_view> names = channel_names(request);
  LitHistograms lit{occupancy_.view(), tallies_.view(), speed_.view(),
                    names.empty() ? HistogramView<float>() : channels_.view(), names};
  const auto for_each_histogram = [&](auto use) {
    use(lit.occupancy, frame.occupancy);
    use(lit.tallies, frame.tallies);
    use(lit.speed, frame.speed);
    if (!names.empty()) use(lit.channels, frame.channels);
  };
  std::size_t total = 0;
  for_each_histogram([&](const auto& view, const HistogramReadback& /*to*/) { total += view.counter_count(); });
  const auto counters = device_.workspace().borrow<std::uint32_t>("selection", total);
  const auto is_lit = device_.workspace().borrow<std::uint8_t>("selection", search.particles().size());
  fill(device_, "selection", counters.data(), total, 0);
  std::uint32_t* next = counters.data();
  for_each_histogram([&](auto& view, const HistogramReadback& /*to*/) {
    view.counters = std::exchange(next, next + view.counter_count());
  });

  light_up(search, request.pointer, {is_lit.data(), summary_.data(), frame.slice, buffers}, lit);
  copy_strip(search, request.strip_start, summary_.data(), is_lit.data(), request.strip_follows_pointer);
  for_each_histogram([&](const auto& view, HistogramReadback& to) {
    device_.backend().copy(to.lit.data(), view.counters, view.counter_count() * sizeof(std::uint32_t));
  });
}

void Observer::read_back_summary(const Subject& subject, PendingFrame& frame) {
  Readback& readback = *frame.readback.data();
  const auto send = [&]<class T>(T* to, const T* from, std::size_t count = 1) {
    device_.backend().copy(to, from, count * sizeof(T));
  };
  send(&readback.summary, summary_.data());
  send(&readback.fault, device_.fault_address());
  send(&readback.clock, subject.clock);
  const StructureInfo structure = subject.search.describe();
  if (structure.skin) send(&readback.verlet, structure.skin->state);
  if (structure.blocks) send(&readback.blocks, structure.blocks->count);
  if (pair_distribution_) send(&readback.extent, pair_distribution_->extent());
  frame.ranks = subject.partition != nullptr ? subject.partition->ranks() : 0;
  if (subject.partition != nullptr) {
    send(&readback.loads, subject.partition->loads());
    send(readback.send_offsets, subject.partition->moved().offsets, 2 * frame.ranks * frame.ranks + 1);
  }
  frame.arrived->place();
  frame.pending = true;
}

template <class Sample>
void Observer::read_back(const Histogram<Sample>& histogram, HistogramReadback& histogram_readback) {
  const Index count = histogram.view().counter_count();
  for (Buffer<std::uint32_t>* buffer : {&histogram_readback.counters, &histogram_readback.lit}) {
    if (buffer->size() < count) *buffer = {device_, "readback", max<Index>(count, 1024), Memory::pinned};
  }
  device_.backend().copy(histogram_readback.counters.data(), histogram.view().counters, count * sizeof(std::uint32_t));
  histogram_readback.edges.resize(histogram.edges().size());
  for (std::size_t c = 0; c < histogram_readback.edges.size(); ++c) {
    histogram_readback.edges[c].assign(histogram.edges()[c].levels().begin(), histogram.edges()[c].levels().end());
  }
}

void Observer::unpack(const HistogramReadback& histogram_readback, bool has_lit,
                      std::span<Distribution* const> distributions) {
  const std::uint32_t* counter = histogram_readback.counters.data();
  for (std::size_t c = 0; c < histogram_readback.edges.size(); ++c) {
    Distribution& distribution = *distributions[c];
    distribution.edges = histogram_readback.edges[c];
    distribution.counts.assign(counter, counter + distribution.edges.size() - 1);
    const std::uint32_t* lit = histogram_readback.lit.data() + (counter - histogram_readback.counters.data());
    distribution.lit.assign(lit, lit + (has_lit ? distribution.counts.size() : 0));
    counter += distribution.counts.size();
    for (std::uint32_t* outliers : {&distribution.below, &distribution.above, &distribution.nan})
      *outliers = *counter++;
  }
}

void Observer::receive(PendingFrame& frame) {
  if (!std::exchange(frame.pending, false)) return;
  frame.arrived->wait();
  const Readback& readback = *frame.readback.data();
  Snapshot& s = snapshot_;
  s.fault = readback.fault;
  if (readback.fault) return;

  s.clock = readback.clock;
  s.summary = readback.summary;
  s.verlet = readback.verlet;
  s.blocks = readback.blocks;
  s.box = frame.box;
  s.grid = frame.grid;
  s.slice = frame.slice;
  s.pointer = frame.pointer;
  s.picked = frame.picked;
  const bool has_lit = !is_nothing(frame.pointer);
  unpack(frame.occupancy, has_lit, std::array{&s.occupancy});
  unpack(frame.tallies, has_lit, std::array{&s.neighbours, &s.candidates});
  unpack(frame.speed, has_lit, std::array{&s.speed});
  s.channels.resize(frame.channels.edges.size());
  std::array<Distribution*, most_channels> channels{};
  for (std::size_t c = 0; c < s.channels.size(); ++c) channels[c] = &s.channels[c];
  unpack(frame.channels, has_lit, channels);

  s.r.clear();
  s.g.clear();
  if (pair_distribution_ && !frame.distances.edges.empty()) {
    pair_distribution_->add({frame.distances.counters.data(), PairDistribution::bins}, 0.97, readback.extent);
    s.g_centres = pair_distribution_->centres();
    for (Index bin = 0; bin < PairDistribution::bins; ++bin) {
      s.r.push_back(pair_distribution_->r(bin));
      s.g.push_back(pair_distribution_->g(bin));
    }
  }

  s.ranks = frame.ranks;
  s.loads = readback.loads;
  const std::size_t pairs = static_cast<std::size_t>(s.ranks) * s.ranks;
  s.moved.resize(pairs);
  s.halo.resize(pairs);
  for (std::size_t k = 0; k < pairs; ++k) {
    s.moved[k] = readback.send_offsets[k + 1] - readback.send_offsets[k];
    s.halo[k] = readback.send_offsets[pairs + k + 1] - readback.send_offsets[pairs + k];
  }
}

}  // namespace cellglass
