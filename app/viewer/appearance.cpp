#include "app/viewer/appearance.hpp"

#include "engine/raster/bird.hpp"

#include <algorithm>

namespace cellglass {
namespace {

/// Keeps a colour map's range on the middle 98% of a distribution, in whole `units`, moving it only when it must.
void follow_bulk(Range& range, const Distribution& distribution, double unit) {
  const auto total = static_cast<double>(distribution.inside());
  if (total == 0) return;
  Range bulk;
  double below = 0;
  for (std::size_t bin = 0; below < 0.99 * total; below += distribution.counts[bin++]) {
    if (below <= 0.01 * total) bulk.low = distribution.edges[bin];
    bulk.high = distribution.edges[bin];
  }
  const double span = std::max(bulk.high - bulk.low, 2 * unit);
  const double slack = std::max(0.2 * span, unit);
  if (std::abs(bulk.low - range.low) <= slack && std::abs(bulk.low + span - range.high) <= slack) return;
  range = {std::floor(bulk.low / unit) * unit, std::ceil((bulk.low + span) / unit) * unit};
}

/// Keeps a range round all that is measured, with a little to spare at each end.
void follow_extremes(Range& range, double low, double high) {
  if (low > high) return;
  if (range.low <= low && high <= range.high && high - low > 0.7 * (range.high - range.low)) return;
  const double spare = high > low ? 0.05 * (high - low) : std::max(0.05 * std::abs(high), 0.5);
  range = {low >= 0 ? std::max(low - spare, 0.0) : low - spare, high + spare};
}

/// The scene carries one overlay at a time, and only one that the structure has.
Overlay overlay_for(Overlay wanted, const StructureInfo& structure, bool has_selection) {
  const bool lacking = (wanted == Overlay::curve && !structure.curve) ||
                       (wanted == Overlay::buckets && !structure.buckets) ||
                       (wanted == Overlay::boxes && !structure.is_tree) ||
                       ((wanted == Overlay::blocks || is_field(wanted)) && !structure.blocks);
  const Overlay overlay = lacking ? Overlay::occupancy : wanted;
  if (overlay == Overlay::occupancy && !structure.has_cells) return structure.is_tree ? Overlay::boxes : Overlay::none;
  const bool suits_selection = overlay == Overlay::curve || overlay == Overlay::buckets || overlay == Overlay::boxes;
  return has_selection && !suits_selection ? Overlay::none : overlay;
}

void choose_colours(Appearance& look, const std::string& name, const SessionSnapshot& session,
                    const ColourRanges& ranges) {
  look.colour_name = name == "rank" && !session.split ? "speed" : name;
  Request request;
  request.colour_by(look.colour_name);
  look.colour = request.colour;
  if (look.colour == ColourBy::speed) look.particle_range = {0, 1.25 * ranges.speed.high};
  if (look.colour == ColourBy::neighbours) look.particle_range = ranges.neighbours;
  if (look.colour == ColourBy::index) look.particle_range.high = std::max(session.particles, 1U);
  if (look.colour != ColourBy::quantity) return;
  look.particle_range = ranges.column;
  const auto column = std::ranges::find(session.quantities, name, &QuantityInfo::name);
  if (column != session.quantities.end()) look.colour_unit = column->unit;
}

Body body_for(const Appearance& look, const Settings& display, const SessionSnapshot& session) {
  const int chosen = display.get<int>("draw_as");
  const Body body = chosen == 0 ? session.scene.recipe.type().body : static_cast<Body>(chosen - 1);
  if (look.has_selection && display.get<bool>("isolate")) return Body::spheres;
  if (body == Body::birds) return session.particles <= most_birds ? body : Body::spheres;
  // A surface would blend categories, and hide what lies between the particles.
  const bool must_see_between = look.shows_lines() || (look.shows_slice() && look.box.dimensions == 2) ||
                                display.get<bool>("trails") || display.get<bool>("arrows") || session.next_stage != 0;
  return look.is_categorical() || (chosen == 0 && must_see_between) ? Body::spheres : body;
}

/// So long that a fast particle's arrow reaches about to the next arrow, rounded down to 1, 2 or 5 times a power of
/// ten.
float arrow_time_for(const SessionSnapshot& session, const ColourRanges& ranges) {
  const double arrows = std::clamp<double>(session.particles, 1, MotionRequest::most_arrows);
  const double spacing = std::pow(session.home.volume() / arrows, 1.0 / session.home.dimensions);
  return static_cast<float>(round_down(std::max(spacing, 3.0 * session.radii.common) * 1.5 / ranges.speed.high));
}

}  // namespace

double round_down(double value) {
  const double decade = std::pow(10, std::floor(std::log10(value)));
  return decade * (value >= 5 * decade ? 5 : value >= 2 * decade ? 2 : 1);
}

void ColourRanges::follow(const Snapshot& seen, ColourBy colour) {
  follow_bulk(occupancy, seen.occupancy, 1);
  follow_bulk(neighbours, seen.neighbours, 1);
  follow_bulk(speed, seen.speed, 0.1);
  if (colour == ColourBy::quantity)
    follow_extremes(column, seen.summary.colour_range.low, seen.summary.colour_range.high);
}

std::optional<ParticleId> selected_in(const Settings& display, const SessionSnapshot& session) {
  const double id = display.get("selected");
  return id >= 0 && id < session.particles ? std::optional(static_cast<ParticleId>(id)) : std::nullopt;
}

Appearance appearance_of(const Settings& display, const SessionSnapshot& session, const ColourRanges& ranges) {
  Appearance look{
      .box = session.box,
      .home = session.home,
      .drawn_from = session.obstacles.count == 0 ? session.box.fractions(session.home.origin).as<float>() : Vec3(),
      .obstacles = session.obstacles,
      .grid = session.grid,
      .slice = Slice(session.grid, session.box.dimensions, display.get<int>("slice_axis"), display.get("slice")),
      .has_selection = selected_in(display, session) && session.next_stage == 0,
      .occupancy_range = ranges.occupancy,
      .cutoff = static_cast<float>(session.search.cutoff),
      .skin = session.structure.skin ? static_cast<float>(session.structure.skin->width) : 0};
  look.overlay = overlay_for(display.get<Overlay>("overlay"), session.structure, look.has_selection);
  if (look.shows_field()) {
    const int field = static_cast<int>(look.overlay) - static_cast<int>(Overlay::density);
    look.field_range.high = std::max(session.seen.summary.block.largest[field], 1e-30F);
  }
  choose_colours(look, display.at("colour_by").text(), session, ranges);
  look.radius = session.radii.common;
  look.body = body_for(look, display, session);
  look.motion = {
      .headings = look.body == Body::birds,
      .trails = display.get<bool>("trails"),
      .arrow_time = display.get<bool>("arrows") && !session.scene.is_still() ? arrow_time_for(session, ranges) : 0};
  look.restyle(display);
  return look;
}

void Appearance::restyle(const Settings& display) {
  rasteriser = display.get<Rasteriser>("rasteriser");
  cut_away = display.get<bool>("cut_away");
  effects = display.get<Effects>("effects");
  clip = display.get<Clip>("clip");
  clip_at = display.get<float>("clip_at");
  has_floor = display.get<bool>("floor");
  isolate = display.get<bool>("isolate");

  // Water's spheres overlap to make a surface, a bird fills little of its sphere, and lines need room between spheres.
  const bool has_streaks = (motion.trails || motion.arrow_time > 0) && !isolates_selection();
  const float for_body = body == Body::water ? 1.4F : body == Body::birds ? 2.4F : has_streaks ? 0.5F : 1;
  radius_scale = display.get<float>("particle_size") * (!shows_lines() || has_selection ? for_body
                                                        : overlay == Overlay::curve     ? 0.3F
                                                                                        : 0.5F);
}

}  // namespace cellglass
