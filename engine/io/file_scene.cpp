// Making a scene out of a frame of a particle file: to look at, or for a model to start from.
#include <algorithm>
#include <format>

#include "engine/analysis/bulk.hpp"
#include "engine/core/errors.hpp"
#include "engine/core/random.hpp"
#include "engine/core/text.hpp"
#include "engine/io/display.hpp"
#include "engine/io/scene.hpp"
#include "engine/io/trajectory.hpp"
#include "engine/physics/model.hpp"

namespace cellglass {
namespace {

struct Spacing {
  double nearest = 1;
  double shell = 1;     ///< a distance that holds about twenty others
  double evenness = 1;  ///< that distance where the points are dense, as a share of the typical one
};

/// Medians over a few particles, each compared with all the others.
Spacing typical_spacing(const std::vector<Vec3d>& points, const Progress& progress = {}) {
  constexpr std::size_t shell_size = 20;
  std::vector<double> nearest;
  std::vector<double> shell;
  for (ParticleId sample = 0; sample < 31 && !points.empty(); ++sample) {
    if (progress) progress(1, "measuring the spacing");
    const Vec3d centre = points[Random(0, sample).bits() % points.size()];
    std::vector<double> closest;
    for (const Vec3d& point : points) {
      const double squared = dot(point - centre, point - centre);
      if (squared == 0 || (closest.size() == shell_size && squared >= closest.back())) continue;
      closest.insert(std::ranges::upper_bound(closest, squared), squared);
      closest.resize(std::min(closest.size(), shell_size));
    }
    if (closest.empty()) return {};
    nearest.push_back(std::sqrt(closest.front()));
    shell.push_back(std::sqrt(closest.back()));
  }
  if (nearest.empty()) return {};
  std::ranges::sort(nearest);
  std::ranges::sort(shell);
  return {nearest[nearest.size() / 2], shell[shell.size() / 2], shell[shell.size() / 10] / shell[shell.size() / 2]};
}

double rounded_down_to_two_digits(double value) {
  const double place = std::pow(10, std::floor(std::log10(value)) - 1);
  return parse_number(std::format("{:.2g}", std::floor(value / place) * place)).value_or(value);
}

/// Evenly spread particles about touch. They are smaller if the density varies, so that the dense parts show through
/// the rest, or if they are few, so that each shows. Together they always cover enough of the frame to be seen.
double radius_to_draw(const Spacing& spacing, std::size_t count, double frame) {
  const double touching = std::max(0.5 * spacing.nearest, 0.2 * std::min(spacing.shell, 5 * spacing.nearest));
  const double through = spacing.evenness > 0.8 ? 1 : std::max(std::pow(spacing.evenness / 0.8, 2), 0.25);
  const double visible = frame * std::min(1.0 / 250, 0.3 / std::sqrt(static_cast<double>(count) + 1));
  return std::max(count < 100 ? 0.3 * spacing.nearest : touching * through, visible);
}

/// A scan or a map, which is open and shallow in z, is laid flat. The slice goes through the middle of the bulk, and
/// is left off if its cells would run on far outside the picture.
void aim_at(const Box& bulk, const Box& whole, Settings& display) {
  const Vec3d widths = bulk.widths();
  if (whole.is_open(0) && whole.is_open(2) && widths.z < 0.5 * std::min(widths.x, widths.y)) {
    for (const char* axis : {"up", "slice_axis"}) display.set(axis, "z");
  }
  if (diagonal_of(bulk) < diagonal_of(whole)) display.set("overlay", "none");
  const Vec3d middle = whole.fractions(bulk.point_at({0.5, 0.5, 0.5}));
  display.set("slice", std::clamp(middle[display.get<int>("slice_axis")], 0.0, 1.0));
}

/// Lennard-Jones atoms that are about a σ apart are in its units already. The other models lay out from a spacing of 1.
double natural_scale(std::string_view model, const std::vector<Vec3d>& points) {
  const double nearest = typical_spacing(points).nearest;
  if (model != "lennard-jones") return nearest;
  return nearest > 0.85 && nearest < 1.35 ? 1 : nearest / 1.1;
}

}  // namespace

Scene scene_of_file(const FileSource& source, const Progress& progress) {
  Frame frame = open_trajectory(source.path, source.reading)->read(source.frame, progress);
  if (source.box) frame.impose(*source.box);
  Scene scene{.title = source.path.filename().string(),
              .recipe = default_recipe("still"),
              .display = default_display(),
              .length_unit = frame.length_unit,
              .file = source,
              .warnings = frame.warnings};

  const Spacing spacing = typical_spacing(frame.points, progress);
  const auto propose = [&](const char* name, double value, double most) {
    Parameter& parameter = scene.recipe.settings.at(name);
    parameter.value =
        std::clamp(rounded_down_to_two_digits(std::min(value, most)), parameter.allowed.low, parameter.allowed.high);
    parameter.slider = {parameter.value / 5, std::min(parameter.value * 3, most)};
    parameter.unit = frame.length_unit;
  };
  propose("cutoff", spacing.shell * 1.05, frame.box.largest_cutoff());
  const double margin = scene.recipe.settings.get("cutoff") / 4;
  const Box whole = frame.box.enclosing(frame.points, margin);
  const Box bulk = bulk_of(frame.points, whole, margin);
  propose("radius", radius_to_draw(spacing, frame.points.size(), diagonal_of(bulk)), HUGE_VAL);

  aim_at(bulk, whole, scene.display);
  scene.recipe.box = frame.box;
  scene.recipe.points = std::make_shared<const std::vector<Vec3d>>(std::move(frame.points));
  offer_quantities(scene.display, scene.recipe);
  scene.display.set("colour_by", "neighbours");
  scene.display.set("steps_per_frame", 1);
  scene.display.set("cut_away", 0.0);
  return scene;
}

Scene set_in_motion(const Scene& still, std::string_view model, std::optional<double> scale) {
  if (!still.is_still() || !still.file) throw InputError("only a frame of a particle file can start a simulation");
  const Settings settings = default_recipe(model).settings;
  if (!settings.has("particles")) return still;
  Scene scene = still;
  scene.file->scale = scale.value_or(natural_scale(model, *still.recipe.points));
  scene.length_unit = model_type(model).length_unit;
  scene.display.set("colour_by", "speed");
  if (settings.has("gravity")) scene.display.set("up", "y");
  scene.display.set("steps_per_frame", default_display().get("steps_per_frame"));

  Layout layout{.box = still.recipe.box.enclosing(*still.recipe.points, scene.file->scale),
                .points = *still.recipe.points};
  for (Vec3d& point : layout.points) point -= layout.box.origin;
  layout.box.origin = {};
  layout.scale(1 / scene.file->scale);
  for (int axis = 0; axis < layout.box.dimensions && settings.has("gravity"); ++axis) {
    if (!layout.box.is_open(axis)) continue;
    if (!Space(layout.box).is_upright())
      throw InputError("under gravity, open faces become walls, which cannot be tilted");
    layout.box.boundaries[axis] = Boundary::wall;
  }
  scene.recipe = recipe_starting_from(std::move(layout), model);
  offer_quantities(scene.display, scene.recipe);
  return scene;
}

Recipe recipe_starting_from(Layout start, std::string_view model) {
  Recipe recipe = default_recipe(model);
  const auto count = static_cast<double>(start.points.size());
  Parameter& particles = recipe.settings.at("particles");
  particles.allowed = particles.slider = {count, count};
  particles.value = count;
  if (recipe.settings.has("density")) recipe.settings.set("density", count / start.box.volume());
  recipe.box = start.box;
  recipe.points = std::make_shared<const std::vector<Vec3d>>(std::move(start.points));
  return recipe;
}

}  // namespace cellglass
