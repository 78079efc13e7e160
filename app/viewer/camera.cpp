#include "app/viewer/camera.hpp"

#include <algorithm>

namespace cellglass {
namespace {

void turn(Camera& camera, double yaw, double pitch) {
  yaw = glm::radians(yaw);
  pitch = glm::radians(pitch);
  const Vec3d front = cross({1, 0, 0}, camera.sky);
  const Vec3d level = Vec3d{std::sin(yaw), 0, 0} + front * std::cos(yaw);
  camera.back = level * std::cos(pitch) + camera.sky * std::sin(pitch);
  camera.right = cross(camera.sky, level);
  camera.up = cross(camera.back, camera.right);
}

Vec3d middle_shares(const Box& box) { return {0.5, 0.5, box.dimensions == 3 ? 0.5 : 0}; }
double diagonal(const Box& box) { return 2 * length(box.along_edges(middle_shares(box))); }

double distance_to_frame(const Camera& camera, const Box& box) {
  const double margin = box.dimensions == 3 ? 1.04 : 1.08;
  double distance = 0;
  for (int k = 0; k < 1 << box.dimensions; ++k) {
    const Vec3d corner = box.along_edges(Vector3<int>{k & 1, k >> 1 & 1, k >> 2}.as<double>() - middle_shares(box));
    const double across = std::max(std::abs(dot(corner, camera.right)) * camera.focal.x,
                                   std::abs(dot(corner, camera.up)) * camera.focal.y);
    distance = std::max(distance, (camera.orthographic ? 0 : dot(corner, camera.back)) + margin * across);
  }
  return distance;
}

void set_clamped(Settings& display, std::string_view name, double value) {
  const Range allowed = display.at(name).allowed;
  display.set(name, std::clamp(value, allowed.low, allowed.high));
}

}  // namespace

Camera::Camera(const Settings& display, const Box& home, const Focus& focus, double aspect) {
  const bool flat = home.dimensions == 2;
  orthographic = flat || display.get<bool>("orthographic");
  if (!flat && display.at("up").text() == "z") sky = {0, 0, 1};
  const double lens = 4.2;
  focal = {lens / aspect, lens};
  // It is framed from one fixed angle, so that orbiting does not zoom.
  turn(*this, flat ? 0 : 32, flat ? 0 : 24);
  const double whole = distance_to_frame(*this, home);
  if (!flat) turn(*this, display.get("yaw"), display.get("pitch"));

  const Vec3d middle = home.point_at(middle_shares(home));
  target = middle + Vec3d{display.get("pan_x"), display.get("pan_y"), display.get("pan_z")} * diagonal(home);
  target += (focus.point - target) * focus.blend;
  const double close = std::min(whole, focus.radius * std::max(focal.x, focal.y));
  distance = std::lerp(whole, close, focus.blend) / display.get("zoom");

  near_plane = distance / 20;
  far_plane = 1e4 * std::max(distance, whole);  // which costs a perspective's depths no precision
  if (!orthographic) return;

  // The eye stands back until all is in front of it, and the lens grows to match.
  const double reach = flat ? std::min(distance, diagonal(home)) : 8 * diagonal(home) + length(target - middle);
  focal *= 2 * reach / distance;
  distance = 2 * reach;
  near_plane = reach;
  far_plane = 3 * reach;
}

glm::mat4 Camera::view_from(Vec3d origin) const {
  const Vec3d offset = origin - eye();
  const auto row = [&](Vec3d axis) { return glm::vec4(to_glm(axis), dot(axis, offset)); };
  return glm::transpose(glm::mat4(row(right), row(up), row(back), glm::vec4(0, 0, 0, 1)));
}

glm::vec2 Camera::place_of(Vec3d point) const {
  const Vec3d offset = point - eye();
  return 0.5F + 0.5F * focal * glm::vec2(dot(offset, right), -dot(offset, up)) /
                    static_cast<float>(orthographic ? distance : -dot(offset, back));
}

Vec3d Camera::point_at(glm::vec2 place) const {
  const glm::vec2 slope = (2.0F * place - 1.0F) / focal;
  return target + (right * slope.x - up * slope.y) * distance;
}

void orbit(Settings& display, glm::vec2 drag) {
  display.set("yaw", std::remainder(display.get("yaw") - 240 * drag.x, 360));
  set_clamped(display, "pitch", display.get("pitch") + 180 * drag.y);
}

void pan(Settings& display, const Camera& camera, const Box& home, glm::vec2 drag) {
  const Vec3d shift = (camera.target - camera.point_at(0.5F + drag)) / diagonal(home);
  for (int axis = 0; axis < 3; ++axis) {
    const std::string name = std::string("pan_") + "xyz"[axis];
    set_clamped(display, name, display.get(name) + shift[axis]);
  }
}

void zoom(Settings& display, double factor) { set_clamped(display, "zoom", display.get("zoom") * factor); }

}  // namespace cellglass
