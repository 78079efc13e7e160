// Two threads' reads and writes of one element, against time: of a student's kernel, or of one that is traced.
#include "app/panels/charts/chart.hpp"
#include "app/panels/lab/lab_panels.hpp"
#include "app/panels/warps/trace_view.hpp"

namespace cellglass {
namespace {

void draw_turns(Context& context, const RaceStory& story, chart::Area area) {
  const Palette& colours = context.colours;
  const float names = std::max(chart::width_of(story.threads[0]), chart::width_of(story.threads[1])) + em(0.8F);
  const chart::Area labels = area.cut_left(names);
  const float row = std::min(area.height() / 2, em(4));
  const float pitch = std::min(area.width() / static_cast<float>(story.turns.size()), em(9));
  for (const int thread : {0, 1}) {
    const float y = area.low.y + row * (static_cast<float>(thread) + 0.5F);
    chart::label({labels.low.x, y}, {0, 0.5F}, story.threads[thread], colours.ink);
    chart::rule({area.low.x, y}, {area.high.x, y}, colours.muted, 0.5F);
  }
  for (const RaceStory::Turn& turn : story.turns) {
    const ImVec2 corner = area.low + ImVec2(pitch * static_cast<float>(&turn - story.turns.data()),
                                            row * static_cast<float>(turn.thread));
    const ImVec2 size(pitch - em(0.3F), row - em(0.2F));
    const bool reads = turn.access == lab::TraceEvent::Access::load;
    const char* verb = reads ? "reads" : turn.access == lab::TraceEvent::Access::store ? "writes" : "atomic finds";
    chart::fill({corner, corner + size}, glm::mix(colours.panel, reads ? colours.accent : colours.reject, 0.3F), 1,
                em(0.2F));
    const ImVec2 half(size.x, size.y / 2);
    const bool is_over_top =
        number_box(corner + ImVec2(0, em(0.1F)), half, std::format("{} {}", verb, turn.value), 0, packed(colours.ink));
    const Type small(small_type);
    const bool is_over =
        number_box(corner + ImVec2(0, half.y), half, std::format("line {}", turn.line), 0, packed(colours.ink, 0.7F));
    if ((is_over || is_over_top) && ImGui::IsMouseClicked(ImGuiMouseButton_Left))
      context.view.teach.line_to_show = std::max(turn.line, 3);
  }
}

std::string race_words(const RaceStory& story) {
  return story.loses_update
             ? std::format("Both threads read {} before either wrote it, so the second write undid the first.",
                           story.element)
             : std::format("Nothing orders these two threads' uses of {}. A GPU may run them the other way round.",
                           story.element);
}

void draw_lost_update(const TraceView& view) {
  const Study& study = view.study;
  if (!study.race) return note("No two threads of this block race.");
  const std::string total = study.counted
                                ? std::format(" The whole launch counted {} of {}.", with_commas(*study.counted),
                                              counted(study.items.size(), "particle"))
                                : "";
  chart::Area area = view.headline(race_words(*study.race) + total);
  const Type large(std::clamp(std::min(area.height() / 9, area.width() / 34) / em(), 1.0F, 1.6F));
  area.cut_top(std::max(area.height() - em(8), 0.0F) / 2);
  draw_turns(view.context, *study.race, area);
}

void draw_interleaving(Context& context) {
  const std::optional<BenchStatus>& bench = context.viewer.bench;
  if (!bench || !bench->result || !bench->result->race)
    return note("If your kernel has a data race, two threads' reads and writes are drawn here.");
  const RaceStory& story = *bench->result->race;
  paragraph(race_words(story));
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const ImVec2 size(room().x, std::clamp(room().y - em(1.4F), em(4.6F), em(8)));
  ImGui::Dummy(size);
  draw_turns(context, story, {corner, corner + size});
  note(std::format("From left to right, as they were interpreted on the case '{}'.",
                   bench->result->marking.failed_case->name));
}

}  // namespace

Panel lost_update_panel() {
  return trace_panel<Picture::race, draw_lost_update>("lost-update", "A lost update",
                                                      "What a data race does to a count.");
}

Panel interleaving_panel() {
  return {.name = "interleaving",
          .title = "Data race",
          .help = "Two threads' reads and writes of one element, in the order that they ran.",
          .draw = draw_interleaving};
}

}  // namespace cellglass
