#include "app/session/timeline.hpp"

#include <algorithm>
#include <utility>

namespace cellglass {
namespace {

using Launches = std::span<const LaunchTime>;

bool did_occasional_work(const LaunchTime& launch) { return launch.conditional && !launch.idled; }

bool is_whole_step(Launches run, const Stages& step) {
  return std::ranges::equal(run, step, [](const LaunchTime& launch, const Stage& stage) {
    return std::string_view(launch.name) == stage.label.name;
  });
}

/// `stages` are those that were launched, or none.
Timeline::Lane lane_of(Launches run, const Stages& stages) {
  Timeline::Lane lane{.has_gaps = std::ranges::all_of(run, &LaunchTime::has_own_marker)};
  for (std::size_t k = 0; k < run.size(); ++k) {
    lane.launches.push_back({.name = run[k].name,
                             .start = run[k].start - run.front().start,
                             .microseconds = run[k].microseconds,
                             .bytes = run[k].bytes,
                             .condition = std::string(stages.empty() ? "" : stages[k].condition),
                             .idled = run[k].idled,
                             .copied_condition = run[k].copied_condition,
                             .shape = stages.empty() ? LaunchShape() : stages[k].shape});
  }
  return lane;
}

}  // namespace

double Timeline::Lane::in_gaps() const {
  double total = 0;
  for (std::size_t k = 1; k < launches.size(); ++k) total += launches[k].start - launches[k - 1].end();
  return std::max(total, 0.0);
}

void TimelineSampler::restart() {
  latest_ = {};
  is_stale_ = true;
}

void TimelineSampler::add(Launches launches, const Stages& step, double occasional_share) {
  Launches usual, occasional, after_steps;
  bool is_sampled = false;
  for (Launches rest = launches; !rest.empty();) {
    const Launches run(rest.begin(), std::ranges::find(rest.subspan(1), false, &LaunchTime::follows));
    rest = rest.subspan(run.size());
    if (!is_whole_step(run, step)) continue;
    (std::ranges::any_of(run, did_occasional_work) ? occasional : usual) = run;
    is_sampled |= std::ranges::all_of(run, &LaunchTime::has_own_marker);
    after_steps = rest;
  }
  if (!usual.empty()) latest_.usual = lane_of(usual, step);
  if (!occasional.empty()) latest_.occasional = lane_of(occasional, step);
  if (!is_sampled) return;

  // A usual step with gaps is worth keeping for a few samples that happen to be occasional ones.
  constexpr int most_samples_kept = 3;
  samples_since_usual_ = latest_.usual.has_gaps ? 0 : samples_since_usual_ + 1;
  const bool keeps_usual = !std::exchange(is_stale_, false) && shown_.usual.has_gaps && samples_since_usual_ > 0 &&
                           samples_since_usual_ <= most_samples_kept;
  if (!keeps_usual) shown_.usual = latest_.usual;
  shown_.occasional = latest_.occasional;
  shown_.frame = lane_of(after_steps, {});
  shown_.occasional_share = occasional_share;
}

}  // namespace cellglass
