// The Step panel: one kernel at a time, with the real arrays after it, and one particle followed through them.
#include <algorithm>
#include <format>

#include "app/panels/links/pointing.hpp"
#include "app/panels/step/pipeline.hpp"
#include "app/panels/step/step_arrows.hpp"
#include "app/panels/widgets/widgets.hpp"
#include "app/render/palette.hpp"
#include "engine/core/text.hpp"

namespace cellglass {
namespace {

/// Null between steps that were run whole.
const Stage* stage_just_run(const SessionSnapshot& session) {
  const std::size_t last = session.last_stage.value_or(SIZE_MAX);
  return last < session.plain_stages.size() ? &session.plain_stages[last] : nullptr;
}

/// How much of the last kernel's effect has been played.
float share_played(Context& context) {
  const StepState& state = context.view.stepping;
  if (!state.stage || context.is_still) return 1;
  const double share = (context.viewer.seconds - state.began) / effect_seconds;
  if (share < 1) keep_drawing(context);
  return static_cast<float>(std::clamp(share, 0.0, 1.0));
}

void notice_new_kernel(Context& context) {
  StepState& state = context.view.stepping;
  if (std::exchange(state.stage, context.session.last_stage) == context.session.last_stage) return;
  state.began = context.viewer.seconds;
  const Stage* stage = stage_just_run(context.session);
  if (stage != nullptr && stage->role == StageRole::move) state.example.reset();
}

struct Followed {
  std::optional<ParticlePath> path;
  std::string words;
};

Followed follow_a_particle(Context& context) {
  const SessionSnapshot& session = context.session;
  const Inspection& inspection = session.inspection;
  const auto path_for = [&](std::optional<ParticleId> id) {
    return id ? path_of(inspection, session.is_before_reorder, *id) : std::nullopt;
  };
  const Lit& lit = lit_in(context);
  if (const auto id = lit.index != no_index ? lit.id : selected_in(context.viewer.display, session)) {
    std::optional<ParticlePath> path = path_for(id);
    if (path) return {std::move(path), std::format("Arrows follow id {}.", *id)};
    const bool will_copy_more = !session.last_stage && inspection.current.size() < Inspection::most_watched;
    return {.words =
                std::format("Id {} lies beyond the first {} entries.{}", *id, with_commas(inspection.current.size()),
                            will_copy_more ? " Press K, which copies more." : "")};
  }
  std::optional<ParticleId>& example = context.view.stepping.example;
  std::optional<ParticlePath> path = path_for(example);
  if (!path) {
    example = example_particle(inspection, session.is_before_reorder, session.grid, session.box,
                               camera_of(context.viewer, session, 1).eye());
    path = path_for(example);
  }
  return {std::move(path),
          example ? std::format("Arrows follow id {}. Hover over another, or click it.", *example) : ""};
}

/// One line: what the shapes and the colour mean, as far as there is room after `words`.
void draw_step_key(Context& context, const std::string& words, const Stage* stage) {
  const Type small(small_type);
  const Palette& colours = context.colours;
  muted(words);
  const auto add = [&](const std::string& meaning, bool is_id, glm::vec4 fill) {
    ImGui::SameLine(0, em());
    if (room().x < ImGui::CalcTextSize(meaning.c_str()).x + em(1.1F)) return ImGui::Dummy({});
    const ImVec2 size(ImGui::GetFontSize(), ImGui::GetFontSize());
    draw_value(ImGui::GetCursorScreenPos() + size / 2, size * 0.9F, "", is_id, packed(fill), 0);
    ImGui::Dummy(size);
    ImGui::SameLine(0, em(0.25F));
    muted(meaning);
  };
  if (stage != nullptr && !context.session.inspection.idled)
    add(std::format("written by {}", stage->label.name), false, kernel_colour(stage->label.name));
  add("an id", true, glm::mix(colours.field_hovered, colours.muted, 0.4F));
  add("an index or other number", false, glm::mix(colours.field, colours.muted, 0.4F));
}

void draw_arrays(Context& context, const std::optional<ParticlePath>& path, const Stage* stage) {
  const SessionSnapshot& session = context.session;
  const std::vector<ArrayRow> rows = lay_out_arrays(context, path ? path->hops : std::span<const ParticlePath::Hop>());
  const float share = stage != nullptr ? share_played(context) : 1;
  const glm::vec4 colour = stage != nullptr ? kernel_colour(stage->label.name) : context.colours.field;
  KernelEffect effect;
  if (stage != nullptr && share < 1) {
    std::vector<EntryRange> shown(rows.size());
    std::ranges::transform(rows, shown.begin(), &ArrayRow::shown);
    effect = KernelEffect(session.inspection, stage->role, session.is_before_reorder, shown);
  }
  for (const ArrayRow& row : rows) draw_array_row(context, row, effect, share, colour);
  if (path) draw_path(context, rows, *path);
  draw_flights(context, rows, effect, share, colour);
}

void draw_stepper(Context& context) {
  const SessionSnapshot& session = context.session;
  notice_new_kernel(context);
  const Stage* stage = stage_just_run(session);
  const Followed followed = follow_a_particle(context);
  const float below = pipeline_height(session) + std::round(em(small_type)) + 2 * ImGui::GetStyle().ItemSpacing.y;
  {
    const Region arrays("arrays", {0, std::max(std::floor(room().y - below), em(3))});
    draw_arrays(context, followed.path, stage);
  }
  const bool idled = stage != nullptr && session.inspection.idled;
  draw_step_key(context,
                idled ? std::format("This launch did nothing: it works only if {}.", stage->condition) : followed.words,
                stage);
  draw_pipeline(context);
}

}  // namespace

Panel step_panel() {
  return {.name = "step",
          .title = "Step",
          .help = "Run one kernel at a time, and watch the arrays change.",
          .draw = draw_stepper,
          .request = [](const SessionSnapshot& /*session*/) { return DataRequest{.inspection = true}; }};
}

}  // namespace cellglass
