// The Swap panel: a student's kernel in the running scene, and how it is doing there.
#include "app/panels/charts/chart.hpp"
#include "app/panels/lab/lab_panels.hpp"

namespace cellglass {
namespace {

std::string part_played_by(LabTask task) {
  constexpr std::array parts{
      "It takes the place of count.", "It takes the place of scan.", "It takes the place of fill.",
      "It makes this histogram of the particles' speeds, or of x if they are still.",
      "It counts each particle's neighbours, given periodic images where it needs them. The forces stay the engine's."};
  return parts[static_cast<int>(task)];
}

void draw_swap_buttons(Context& context, LabTask task) {
  const SessionSnapshot& session = context.session;
  const bool is_in = session.swap && session.swap->stopped.empty();
  const Index most = SwapReport::most_interpreted(task);
  const bool is_too_large = !session.machine.is_gpu() && session.particles > most;
  const bool can_shrink =
      is_too_large && session.scene.recipe.settings.has("particles") && !session.scene.recipe.points;
  if (button(is_in        ? "Take it out###swap"
             : can_shrink ? "Swap it in, on fewer particles###swap"
                          : "Swap it in###swap",
             is_in ? "Go back to the engine's kernel." : "Run your kernel in every step of this scene.", !is_in)) {
    if (!is_in && can_shrink) context.send(command::Set{"particles", 864});
    context.send(is_in ? Command(command::SwapKernel{}) : command::SwapIn{});
  }
  remember_place(context, "Swap");
  ImGui::SameLine();
  parameter_control(context, "show_bug", em(6));
}

void draw_swap_times(const Context& context, const SwapReport& swap) {
  const std::array<std::pair<std::string, double>, 3> times{
      {{"yours", swap.time}, {"the reference", swap.reference_time}, {swap.engine_kernel, swap.engine_time}}};
  const double longest = std::max({swap.time, swap.reference_time, swap.engine_time, 1e-9});
  for (const auto& [name, time] : times) {
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const bool is_own = &name == &times[0].first;
    chart::fill({corner, corner + ImVec2(room().x * static_cast<float>(time / longest), em())},
                is_own ? context.colours.accent : context.colours.muted, 0.25F, em(0.15F));
    text(chart::fitted(std::format(" {}   {}", as_time(time), name), room().x));
  }
}

/// The student's counts as bars, with the right ones as lines across them.
void draw_swapped_histogram(const Context& context, const SwapReport& swap) {
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const ImVec2 size(room().x, em(3));
  ImGui::Dummy(size);
  tooltip("Your counts, with the right ones as lines.");
  const auto tallest = static_cast<float>(std::max(std::ranges::max(swap.right_histogram), 1));
  const float width = size.x / static_cast<float>(swap.histogram.size());
  const auto level = [&](int count) {
    return corner.y + size.y * (1 - std::clamp(static_cast<float>(count) / tallest, 0.0F, 1.0F));
  };
  for (std::size_t bin = 0; bin < swap.histogram.size(); ++bin) {
    const float left = corner.x + width * static_cast<float>(bin);
    const float right = level(swap.right_histogram[bin]);
    chart::fill({{left, level(swap.histogram[bin])}, {left + width - 1, corner.y + size.y}},
                swap.histogram[bin] == swap.right_histogram[bin] ? context.colours.accent : context.colours.reject);
    chart::rule({left, right}, {left + width - 1, right}, context.colours.ink);
  }
}

void draw_swap_report(Context& context, const SwapReport& swap) {
  if (!swap.stopped.empty()) coloured_paragraph(swap.stopped, context.colours.reject);
  if (swap.steps == 0) return;
  const char* how = swap.is_native ? "on the GPU" : "interpreted";
  if (const Type bold(1, true); swap.wrong_steps == 0) {
    coloured_paragraph(std::format("Right in {} of {}, {}.", with_commas(swap.steps), counted(swap.steps, "step"), how),
                       context.colours.accent);
  } else {
    coloured_paragraph(std::format("Faulty in {} of {}, {}. The engine's kernel stood in.",
                                   with_commas(swap.wrong_steps), counted(swap.steps, "step"), how),
                       context.colours.reject);
  }
  if (!swap.damage.sentence.empty()) {
    paragraph(swap.damage.sentence);
    if (context.viewer.study.get<bool>("show_bug")) note("Marked in the scene: " + swap.damage.legend + ".");
  }
  draw_findings(context, swap.findings);
  if (!swap.histogram.empty()) draw_swapped_histogram(context, swap);
  if (swap.is_native) draw_swap_times(context, swap);
  note(swap.is_native
           ? "The engine's time is from before the swap. Kernel timings charge this stage with the copies and checks."
           : "Kernel timings now charge this stage with the interpreter's time, which is no guide to a GPU's.");
}

void draw_swap(Context& context) {
  const std::optional<BenchStatus>& bench = context.viewer.bench;
  const std::optional<LabTask> task = bench ? task_of_exercise(bench->exercise->name) : std::nullopt;
  if (!task)
    return note(
        "The exercises count, warp-aggregation, grid-scan, fill, histogram and neighbours can run in the scene.");
  if (context.interactive) draw_swap_buttons(context, *task);
  if (context.session.swap) return draw_swap_report(context, *context.session.swap);
  note(std::format(
      "{} It runs on copies, and is checked in every step: interpreted on up to {} particles, and on the GPU "
      "beyond that.",
      part_played_by(*task), with_commas(SwapReport::most_interpreted(*task))));
}

}  // namespace

Panel swap_panel() {
  return {
      .name = "swap", .title = "In the scene", .help = "Run your kernel in place of the engine's.", .draw = draw_swap};
}

}  // namespace cellglass
