#include "app/panels/step/step_arrows.hpp"

#include <algorithm>
#include <cmath>

#include "app/panels/widgets/widgets.hpp"
#include "app/render/palette.hpp"

namespace cellglass {
namespace {

using Polyline = std::vector<ImVec2>;

float apart(ImVec2 a, ImVec2 b) { return std::hypot(a.x - b.x, a.y - b.y); }

ImVec2 on_cubic(ImVec2 a, ImVec2 b, ImVec2 c, ImVec2 d, float t) {
  const float u = 1 - t;
  return a * (u * u * u) + b * (3 * u * u * t) + c * (3 * u * t * t) + d * (t * t * t);
}

void curve_to(Polyline& line, ImVec2 first_pull, ImVec2 second_pull, ImVec2 end, int pieces = 10) {
  const ImVec2 start = line.back();
  for (int k = 1; k <= pieces; ++k) {
    const ImVec2 point =
        on_cubic(start, first_pull, second_pull, end, static_cast<float>(k) / static_cast<float>(pieces));
    if (apart(point, line.back()) > 0.3F || k == pieces) line.push_back(point);
  }
}

/// Down, along the lane above `row`, and down again at `x`.
void cross_lane(Polyline& line, const ArrayRow& row, float x) {
  const ImVec2 start = line.back();
  const float depth = row.top - row.lane;
  const float y = row.lane + 0.3F * depth;
  const float bend = std::clamp((x - start.x) / 2, -2 * depth, 2 * depth);
  if (std::abs(bend) > 1) {
    curve_to(line, {start.x, y}, {start.x + bend / 2, y}, {start.x + bend, y});
    if (std::abs(x - bend - line.back().x) > 1) line.emplace_back(x - bend, y);
    curve_to(line, {x - bend / 3, y}, {x, y}, {x, row.lane + 0.62F * depth});
  }
  line.emplace_back(x, row.top);
}

const ArrayRow* row_showing(std::span<const ArrayRow> rows, ArrayEntry entry) {
  const auto found = std::ranges::find_if(rows, [&](const ArrayRow& row) { return row.shown.holds(entry); });
  return found == rows.end() ? nullptr : &*found;
}

float gutter_near(const ArrayRow& row, float x) {
  const float boxes = std::max(std::round((x - row.left) / row.pitch), 0.0F);
  return row.left + row.pitch * std::min(boxes, static_cast<float>(row.shown.count));
}

/// From the lane above `row`.
void descend(Polyline& line, const ArrayRow* row, const ArrayRow* target, float x) {
  for (; row < target; ++row) {
    cross_lane(line, *row, gutter_near(*row, x));
    line.emplace_back(line.back().x, row->bottom);
  }
  cross_lane(line, *target, x);
}

/// The scene's picture, if it is on show beside this panel.
class SceneOnScreen {
 public:
  explicit SceneOnScreen(const Context& context) : session_(&context.session) {
    const auto found = context.view.places.find("scene");
    if (found == context.view.places.end() || holds(found->second, ImGui::GetWindowPos() + ImGui::GetWindowSize() / 2))
      return;
    place_ = found->second;
    camera_ = camera_of(context.viewer, context.session, place_.size.x / place_.size.y);
    radius_ = context.session.radii.common * context.viewer.appearance.radius_scale;
  }

  /// Nothing if it is out of view.
  std::optional<ImVec2> centre_of(const Position& particle) const {
    const Vec3d point = decode(session_->box, particle);
    if (place_.size.x <= 0 || dot(point - camera_.eye(), camera_.back) >= 0) return std::nullopt;
    return holds(place_, project(point)) ? std::optional(project(point)) : std::nullopt;
  }
  float radius_of(const Position& particle) const {
    const Vec3d point = decode(session_->box, particle);
    return apart(project(point), project(point + camera_.right * radius_));
  }

 private:
  static bool holds(const ViewState::Place& place, ImVec2 point) {
    const ImVec2 within = point - place.corner;
    return within.x >= 0 && within.y >= 0 && within.x < place.size.x && within.y < place.size.y;
  }
  ImVec2 project(Vec3d point) const {
    const glm::vec2 shares = camera_.place_of(point);
    return place_.corner + ImVec2(shares.x, shares.y) * place_.size;
  }

  const SessionSnapshot* session_;
  ViewState::Place place_;
  Camera camera_;
  double radius_ = 0;
};

/// Of a few curves from the rim of a ring to `end`, the one that passes over the fewest `others`.
Polyline clearest_curve(ImVec2 centre, float ring, ImVec2 end, ImVec2 arrival, std::span<const ImVec2> others) {
  const float reach = 0.4F * apart(centre, end);
  const float heading = std::atan2(end.y - centre.y, end.x - centre.x);
  Polyline best;
  float least = FLT_MAX;
  for (const float turn : {0.3F, -0.3F, 0.0F, 0.6F, -0.6F, 0.9F, -0.9F, 1.3F, -1.3F}) {
    for (const float pull : {1.0F, 0.5F, 1.5F}) {
      const ImVec2 way(std::cos(heading + turn), std::sin(heading + turn));
      Polyline line{centre + way * ring};
      curve_to(line, line[0] + way * reach,
               end - arrival * std::min(reach * pull, 0.9F * apart(centre * arrival, end * arrival)), end, 48);
      float cost = 0;
      for (const ImVec2 point : line) {
        for (const ImVec2 other : others) cost += std::max(0.8F * ring - apart(point, other), 0.0F);
      }
      if (cost >= least) continue;
      least = cost;
      best = std::move(line);
    }
  }
  return best;
}

Polyline route_from_scene(Context& context, const SceneOnScreen& scene, ImVec2 centre, float ring,
                          std::span<const ArrayRow> rows, ArrayEntry to) {
  constexpr std::size_t most_avoided = 64;
  const SessionSnapshot& session = context.session;
  const std::vector<Position>& newest =
      session.is_before_reorder ? session.inspection.next : session.inspection.current;
  std::vector<ImVec2> others;
  for (const Position& particle : std::span(newest).first(newest.size() > most_avoided ? 0 : newest.size())) {
    if (const std::optional<ImVec2> other = scene.centre_of(particle); other && apart(*other, centre) > 0)
      others.push_back(*other);
  }
  const ArrayRow* target = row_showing(rows, to);
  const ArrayRow& first = rows.front();
  const float x = target->middle_of(to.place);
  Polyline line;
  if (centre.y + ring < first.lane &&
      (centre.x > ImGui::GetWindowPos().x || centre.y + 2 * ring < ImGui::GetWindowPos().y)) {
    line = clearest_curve(centre, ring, {target == &first ? x : gutter_near(first, x), first.lane}, {0, 1}, others);
  } else {
    const float left = ImGui::GetWindowPos().x;
    const bool is_from_left = centre.x < left;
    const ImVec2 edge(is_from_left ? left : left + ImGui::GetWindowWidth(),
                      first.lane + 0.3F * (first.top - first.lane));
    line = clearest_curve(centre, ring, edge, {is_from_left ? 1.0F : -1.0F, 0}, others);
  }
  descend(line, &first, target, x);
  return line;
}

/// Its head points down.
void draw_arrow(const Palette& colours, Polyline line, float head) {
  ImDrawList& list = *ImGui::GetWindowDrawList();
  const ImVec2 tip = line.back();
  line.back().y = std::max(tip.y - head / 2, line[line.size() - 2].y + 0.5F);
  list.AddPolyline(line.data(), static_cast<int>(line.size()), packed(colours.panel, 0.75F), 0, em(0.24F));
  list.AddPolyline(line.data(), static_cast<int>(line.size()), packed(colours.accent), 0, em(0.13F));
  list.AddTriangleFilled(tip, tip + ImVec2(-0.7F * head, -head), tip + ImVec2(0.7F * head, -head),
                         packed(colours.accent));
}

/// In the lane, beside the arrow's head, on the side that the arrow does not come from if there is room.
void draw_hop_label(const Palette& colours, const ArrayRow& row, float x, bool is_from_left, const std::string& label) {
  const Type type(std::min((row.top - row.lane) / em(), 1.15F), true);
  const ImVec2 size = ImGui::CalcTextSize(label.c_str());
  const float edge = ImGui::GetWindowPos().x;
  const float to_right = x + em(0.55F);
  const float to_left = x - em(0.55F) - size.x;
  const bool fits_right = to_right + size.x < edge + ImGui::GetWindowWidth();
  const ImVec2 corner(fits_right && (is_from_left || to_left < edge) ? to_right : std::max(to_left, edge),
                      (row.lane + row.top - size.y) / 2);
  ImDrawList& list = *ImGui::GetWindowDrawList();
  list.AddRectFilled(corner - ImVec2(em(0.15F), 0), corner + size + ImVec2(em(0.15F), 0), packed(colours.panel));
  list.AddText(corner, packed(colours.accent), label.c_str());
}

}  // namespace

std::vector<ImVec2> route_between(std::span<const ArrayRow> rows, ArrayEntry from, ArrayEntry to) {
  const ArrayRow* source = row_showing(rows, from);
  const ArrayRow* target = row_showing(rows, to);
  if (source == nullptr || target == nullptr || target <= source) return {};
  Polyline line{{source->middle_of(from.place), source->bottom}};
  descend(line, source + 1, target, target->middle_of(to.place));
  return line;
}

void draw_path(Context& context, std::span<const ArrayRow> rows, const ParticlePath& path) {
  ImDrawList& list = *ImGui::GetWindowDrawList();
  const SceneOnScreen scene(context);
  const std::optional<ImVec2> centre = scene.centre_of(path.position);
  std::optional<ArrayEntry> previous;
  for (const auto& [entry, label] : path.hops) {
    const ArrayRow* row = row_showing(rows, entry);
    if (row == nullptr) continue;
    const float x = row->middle_of(entry.place);
    const float head = std::min(0.42F * (row->top - row->lane), em(0.55F));
    bool is_from_left = true;
    if (previous) {
      const Polyline line = route_between(rows, *previous, entry);
      is_from_left = std::ranges::none_of(line, [&](ImVec2 point) { return point.y > row->lane && point.x > x + 1; });
      draw_arrow(context.colours, line, head);
    } else if (centre && ImGui::GetScrollY() == 0) {
      const float ring = std::max(scene.radius_of(path.position) + em(0.15F), em(0.4F));
      list.PushClipRect({0, 0},
                        {ImGui::GetIO().DisplaySize.x, std::max(list.GetClipRectMax().y, centre->y + 2 * ring)});
      list.AddCircle(*centre, ring, packed(context.colours.panel, 0.75F), 0, em(0.28F));
      list.AddCircle(*centre, ring, packed(context.colours.accent), 0, em(0.16F));
      draw_arrow(context.colours, route_from_scene(context, scene, *centre, ring, rows, entry), head);
      list.PopClipRect();
      is_from_left = centre->x <= x;
    }
    const ImVec2 half = row->box_size() / 2 + ImVec2(1, 1);
    list.AddRect(row->centre_of(entry.place) - half, row->centre_of(entry.place) + half, packed(context.colours.accent),
                 em(0.15F), 0, em(0.13F));
    draw_hop_label(context.colours, *row, x, is_from_left, label);
    previous = entry;
  }
}

void draw_flights(Context& context, std::span<const ArrayRow> rows, const KernelEffect& effect, float share,
                  glm::vec4 colour) {
  const SceneOnScreen scene(context);
  ImDrawList& list = *ImGui::GetWindowDrawList();
  list.PushClipRectFullScreen();
  for (const Flight& flight : effect.flights()) {
    const float travelled = flight.travelled(share);
    const ArrayRow* row = row_showing(rows, flight.to);
    if (travelled <= 0 || travelled >= 1 || row == nullptr) continue;
    const ImVec2 end = row->centre_of(flight.to.place);
    if (end.y < ImGui::GetWindowPos().y || end.y > ImGui::GetWindowPos().y + ImGui::GetWindowHeight()) continue;
    const auto* entry = std::get_if<ArrayEntry>(&flight.from);
    const ArrayRow* source = entry != nullptr ? row_showing(rows, *entry) : nullptr;
    const std::optional<ImVec2> known = source != nullptr  ? source->centre_of(entry->place)
                                        : entry == nullptr ? scene.centre_of(std::get<Position>(flight.from))
                                                           : std::nullopt;
    // What comes from out of view drops in from the lane.
    const ImVec2 start = known.value_or(ImVec2(end.x, row->lane));
    const ImVec2 rise(0, source == row ? 1.2F * (row->ids - row->top) : 0.4F * (end.y - start.y));
    const float eased = travelled * travelled * (3 - 2 * travelled);
    const ImVec2 at = on_cubic(start, source == row ? start - rise : start + rise, end - rise, end, eased);
    const bool is_id = context.session.inspection.arrays[flight.to.array].value == ArrayInfo::Meaning::particle_id;
    draw_value(at, row->box_size(), flight.value, is_id, packed(glm::mix(colour, glm::vec4(1), 0.35F)), IM_COL32_BLACK);
  }
  list.PopClipRect();
}

}  // namespace cellglass
