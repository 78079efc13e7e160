// Whole frames of the viewer, with no display: a step, every live histogram, the default panels and the spheres.
#include <algorithm>
#include <format>

#include "app/bench/bench.hpp"
#include "app/window/gui.hpp"
#include "app/window/headless.hpp"

namespace cellglass {
namespace {

/// The two rasterisers round differently at the very edges of spheres.
bool draw_alike(Application& app, Size size) {
  SceneRenderer renderer;
  const auto drawn_by = [&](Rasteriser rasteriser) {
    Appearance look = app.viewer.state().appearance;
    look.rasteriser = rasteriser;
    return renderer
        .draw(app.buffers, look, camera_of(app.viewer.state(), app.viewer.snapshot(), 1.0 * size.width / size.height),
              {size})
        .pixels();
  };
  return share_that_differs(drawn_by(Rasteriser::opengl), drawn_by(Rasteriser::kernels)) < 0.005;
}

void measure(const Bench& bench, BenchRow& row) {
  const HeadlessContext context;
  Application app(bench_scene("melt", static_cast<Index>(row.items), {{"steps_per_frame", "1"}}), Machine(bench.device),
                  true, {.guards_step_time = false});
  Viewer& viewer = app.viewer;
  viewer.time_kernels(false);
  viewer.apply(command::Advance{bench.steps(200)});
  viewer.update(Pace::exact);
  viewer.time_kernels(true);
  viewer.apply(command::SetPreference{"offer_lesson", 0});
  Gui gui(false);
  GuiOptions options =
      options_for_capture(bench.shrink == 1 ? Size{1920, 1080} : Size{640, 360}, nullptr, false, false);
  options.supersample = 1;
  const auto frame = [&] {
    viewer.update(Pace::live);
    gui.draw(app, options);
    glFinish();
  };
  const auto median_frame = [&](std::size_t frames) {
    std::vector<double> times(frames);
    for (int warming = 0; warming < 3; ++warming) frame();
    for (double& time : times) time = microseconds_of(frame);
    std::ranges::sort(times);
    return times[frames / 2];
  };

  // The panels leave the scene only part of the window, so it is drawn finer, to have a whole window's pixels.
  frame();
  const ImVec2 room = app.view.places.at("scene").size;
  options.supersample = std::sqrt(static_cast<float>(options.size.width * options.size.height) / (room.x * room.y));
  row.median_us = median_frame(bench.shrink == 1 ? 61 : 3);
  row.note = std::format("spheres by {}", gui.renderer().rasteriser() == Rasteriser::kernels ? "kernels" : "OpenGL");
  viewer.time_kernels(false);
  row.note += std::format("; {:.0f} µs untimed", median_frame(bench.shrink == 1 ? 61 : 3));
  viewer.time_kernels(true);
  viewer.update(Pace::exact);
  row.verified = draw_alike(app, options.size) && found_every_pair(viewer.session().simulation());

  viewer.apply(command::Set{"kernels", static_cast<double>(Kernels::plain)});
  viewer.apply(command::Set{"method", static_cast<double>(HistogramMethod::cub)});
  viewer.apply(command::Set{"rasteriser", static_cast<double>(Rasteriser::opengl)});
  row.baseline_us = median_frame(bench.shrink == 1 ? 9 : 3);
}

}  // namespace

void bench_frames(const Bench& bench) {
  bench.row("frame/melt", 1'048'576, {.most_us = 4000}, [&](BenchRow& row) { measure(bench, row); });
  bench.row("frame/melt", 16'384'000, {.most_us = 11'000}, [&](BenchRow& row) { measure(bench, row); });
  bench.row("frame/melt", 50'000'000, {.most_us = 25'000}, [&](BenchRow& row) { measure(bench, row); });
}

}  // namespace cellglass
