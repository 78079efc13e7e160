#include "app/lab/race_story.hpp"

#include <algorithm>
#include <format>

#include "app/lab/trace_reading.hpp"

namespace cellglass {
namespace {

using Access = lab::TraceEvent::Access;

struct Touch {
  const lab::TraceEvent* event;
  const lab::TraceEvent::Address* address;

  std::pair<std::uint32_t, std::uint32_t> thread() const { return {event->block, event->warp * 32 + address->lane}; }
};

/// Each block has its own shared memory.
using Element = std::tuple<std::string, std::int64_t, std::uint32_t>;

std::uint32_t place_among(lab::Dim3 place, lab::Dim3 size) { return (place.z * size.y + place.y) * size.x + place.x; }

/// Two stores in a row by different threads, of which the second had loaded the element before the first stored it.
std::optional<std::pair<Touch, Touch>> lost_update_in(const std::vector<Touch>& touches, const lab::Finding& race) {
  std::map<std::pair<std::uint32_t, std::uint32_t>, const Touch*> last_loads;
  const Touch* last_store = nullptr;
  for (const Touch& touch : touches) {
    if (touch.event->access == Access::load) last_loads[touch.thread()] = &touch;
    if (touch.event->access != Access::store) continue;
    const bool is_reported = touch.event->line == race.line || touch.event->line == race.other_line;
    if (is_reported && last_store != nullptr && last_store->thread() != touch.thread() &&
        last_loads.contains(last_store->thread()) && last_loads.contains(touch.thread()) &&
        last_loads[touch.thread()] < last_store)
      return std::pair(*last_store, touch);
    last_store = &touch;
  }
  return std::nullopt;
}

std::optional<std::pair<Touch, Touch>> reported_pair_in(const std::vector<Touch>& touches, const lab::Finding& race,
                                                        const lab::KernelCall& call) {
  const auto by = [&](const lab::ThreadId& id, int line) {
    const std::pair thread(place_among(id.block, call.grid), place_among(id.thread, call.block));
    return std::ranges::find_if(touches, [&](const Touch& t) { return t.thread() == thread && t.event->line == line; });
  };
  const auto earlier = by(race.threads.back(), race.other_line);
  const auto later = by(race.threads.front(), race.line);
  if (earlier == touches.end() || later == touches.end()) return std::nullopt;
  const bool is_written = std::ranges::any_of(touches, [&](const Touch& touch) {
    return touch.event->access != Access::load &&
           (touch.thread() == earlier->thread() || touch.thread() == later->thread());
  });
  return is_written ? std::optional(std::pair(*earlier, *later)) : std::nullopt;
}

RaceStory tell_race(const std::vector<Touch>& touches, const std::pair<Touch, Touch>& pair, bool loses_update) {
  constexpr std::size_t most_turns = 8;
  const std::array threads{pair.first.thread(), pair.second.thread()};
  RaceStory story{.element = element_name(*pair.first.event, *pair.first.address), .loses_update = loses_update};
  for (const int k : {0, 1})
    story.threads[k] = std::format("thread {} of block {}", threads[k].second, threads[k].first);
  bool has_passed_both = false;
  for (const Touch& touch : touches) {
    const auto thread = static_cast<int>(std::ranges::find(threads, touch.thread()) - threads.begin());
    if (thread == 2 || (has_passed_both && (loses_update || story.turns.size() >= most_turns))) continue;
    if (story.turns.size() == most_turns) story.turns.erase(story.turns.begin());
    story.turns.push_back(
        {thread, touch.event->access, touch.event->line, value_text(*touch.event, touch.address->lane)});
    has_passed_both |= touch.address == pair.second.address;
  }
  return story;
}

}  // namespace

std::optional<RaceStory> story_of_race(const lab::Finding& race, const lab::KernelCall& call,
                                       std::span<const lab::TraceEvent> trace) {
  if (race.threads.size() != 2) return std::nullopt;
  std::map<Element, std::vector<Touch>> elements;
  for (const lab::TraceEvent& event : trace) {
    if (event.memory != lab::TraceEvent::Memory::global && event.memory != lab::TraceEvent::Memory::shared) continue;
    const std::uint32_t owner = event.memory == lab::TraceEvent::Memory::shared ? event.block : 0;
    for (const lab::TraceEvent::Address& address : event.addresses)
      elements[{address.array, address.offset, owner}].push_back({&event, &address});
  }
  for (const bool wants_lost_update : {true, false}) {
    for (const auto& [element, touches] : elements) {
      const auto pair = wants_lost_update ? lost_update_in(touches, race) : reported_pair_in(touches, race, call);
      if (pair) return tell_race(touches, *pair, wants_lost_update);
    }
  }
  return std::nullopt;
}

std::optional<RaceStory> story_of_case(const lab::Exercise& exercise, const std::string& case_name,
                                       std::string_view source) {
  const auto one = std::ranges::find(exercise.cases, case_name, &lab::ExerciseCase::name);
  const lab::CompiledFile file = lab::compile_for(exercise, source, lab::compile_options_for(exercise));
  if (one == exercise.cases.end() || !file.findings.empty()) return std::nullopt;
  const lab::CaseSetUp set_up = lab::set_up_case(exercise, *one);
  lab::CaseValues values = set_up.values;
  for (const lab::KernelCall& call : lab::calls_of(exercise, set_up, file, values)) {
    const lab::RunReport report = lab::interpret(
        file.module, call, {.most_instructions = exercise.most_instructions, .traces_every_block = true});
    const auto race = std::ranges::find(report.findings, lab::Finding::Kind::race, &lab::Finding::kind);
    if (race != report.findings.end()) return story_of_race(*race, call, report.trace);
  }
  return std::nullopt;
}

}  // namespace cellglass
