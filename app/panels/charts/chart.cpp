#include "app/panels/charts/chart.hpp"

#include <imgui_internal.h>

#include <algorithm>
#include <cmath>

namespace cellglass::chart {
namespace {

ImDrawList& canvas() { return *ImGui::GetWindowDrawList(); }
ImVec2 rounded(ImVec2 point) { return {std::round(point.x), std::round(point.y)}; }
float stroke() { return std::max(std::round(em(0.06F)), 1.0F); }

std::vector<double> even_ticks(Range range, double least_step) {
  const double decade = std::pow(10, std::floor(std::log10(least_step)));
  const double digit = least_step / decade;
  const double step = decade * (digit > 5 ? 10 : digit > 2 ? 5 : digit > 1 ? 2 : 1);
  std::vector<double> ticks;
  for (auto k = std::llround(std::ceil(range.low / step - 1e-9)); static_cast<double>(k) * step <= range.high; ++k)
    ticks.push_back(static_cast<double>(k) * step);
  return ticks;
}

/// The densest pattern of leading digits whose closest pair is `least_gap` decades apart, or else whole decades.
std::vector<double> logarithmic_ticks(Range range, double least_gap) {
  const std::vector<double> digits = least_gap < std::log10(1.2)
                                         ? std::vector<double>{1, 1.2, 1.5, 2, 2.5, 3, 4, 5, 6, 8}
                                     : least_gap < std::log10(4.0 / 3) ? std::vector<double>{1, 1.5, 2, 3, 5, 7}
                                     : least_gap < std::log10(2.0)     ? std::vector<double>{1, 2, 5}
                                     : least_gap < std::log10(3.0)     ? std::vector<double>{1, 3}
                                                                       : std::vector<double>{1};
  std::vector<double> ticks;
  const int stride = static_cast<int>(std::ceil(least_gap));
  for (int power = static_cast<int>(std::floor(std::log10(range.low))); std::pow(10, power) <= range.high;
       power += stride) {
    for (const double digit : digits) {
      const double tick = digit * std::pow(10, power);
      if (tick >= range.low && tick <= range.high) ticks.push_back(tick);
    }
  }
  return ticks;
}

}  // namespace

Area Area::cut_top(float height) {
  const float edge = std::exchange(low.y, std::min(low.y + std::round(height), high.y));
  return {{low.x, edge}, {high.x, low.y}};
}

Area Area::cut_bottom(float height) {
  const float edge = std::exchange(high.y, std::max(high.y - std::round(height), low.y));
  return {{low.x, high.y}, {high.x, edge}};
}

Area Area::cut_left(float width) {
  const float edge = std::exchange(low.x, std::min(low.x + std::round(width), high.x));
  return {{edge, low.y}, {low.x, high.y}};
}

Area Area::cut_right(float width) {
  const float edge = std::exchange(high.x, std::max(high.x - std::round(width), low.x));
  return {{high.x, low.y}, {edge, high.y}};
}

Area rest_of_panel() { return {ImGui::GetCursorScreenPos(), ImGui::GetCursorScreenPos() + ImMax(room(), {0, 0})}; }

bool hover_item(const char* id, Area area) {
  ImGui::SetCursorScreenPos(area.low);
  ImGui::InvisibleButton(id, ImMax(area.high - area.low, {1, 1}));
  return ImGui::IsItemHovered();
}

bool has_mouse(Area area) {
  const bool is_held = ImGui::IsAnyItemActive() && !ImGui::IsMouseClicked(ImGuiMouseButton_Left);
  return !is_held && ImGui::IsWindowHovered(ImGuiHoveredFlags_AllowWhenBlockedByActiveItem) &&
         ImGui::IsMouseHoveringRect(area.low, area.high);
}

float Scale::operator()(double value) const {
  const double share = logarithmic ? std::log(value / values.low) / std::log(values.high / values.low)
                                   : (value - values.low) / (values.high - values.low);
  return static_cast<float>(from + share * (to - from));
}

double Scale::value_at(float place) const {
  const double share = (place - from) / (to - from);
  return logarithmic ? values.low * std::pow(values.high / values.low, share)
                     : std::lerp(values.low, values.high, share);
}

std::vector<double> Scale::ticks(float spacing) const {
  const double share = spacing / std::abs(to - from);
  const double least = share * (logarithmic ? std::log10(values.high / values.low) : values.high - values.low);
  if (!std::isnormal(least) || least < 0) return {};
  return logarithmic ? logarithmic_ticks(values, least) : even_ticks(values, least);
}

std::string fine_time(double microseconds) {
  return microseconds < 0.9995 ? std::format("{:.0f} ns", 1e3 * std::max(microseconds, 0.0)) : as_time(microseconds);
}

std::string time_tick(double microseconds, std::span<const double> ticks) {
  if (microseconds == 0) return "0";
  const double step = ticks.size() > 1 ? ticks[1] - ticks[0] : microseconds;
  const int power = step >= 1e5 && ticks.back() >= 1e6 ? 2 : step >= 100 && ticks.back() >= 1e3 ? 1 : 0;
  return std::format("{:.9g} {}", microseconds / std::pow(1e3, power), std::array{"µs", "ms", "s"}[power]);
}

float width_of(std::string_view words) {
  return ImGui::CalcTextSize(std::to_address(words.begin()), std::to_address(words.end())).x;
}

std::string fitted(std::string words, float width) {
  if (width_of(words) <= width) return words;
  while (!words.empty() && width_of(words + "…") > width) {
    while (words.size() > 1 && (words.back() & 0xC0) == 0x80) words.pop_back();  // the rest of a UTF-8 character
    words.pop_back();
  }
  return words.empty() ? words : words + "…";
}

std::string facts_that_fit(std::span<const std::string> facts, float width) {
  std::string line;
  for (const std::string& fact : facts) {
    std::string longer = line.empty() ? fact : std::format("{}  ·  {}", line, fact);
    if (width_of(longer) > width) break;
    line = std::move(longer);
  }
  return line;
}

float label(ImVec2 at, ImVec2 pivot, std::string_view words, glm::vec4 colour) {
  const ImVec2 size(width_of(words), line_height());
  const ImVec2 corner = rounded(at - size * pivot);
  canvas().AddText(corner, packed(colour), std::to_address(words.begin()), std::to_address(words.end()));
  return corner.x + size.x;
}

void label_ticks(const Scale& x, std::span<const double> ticks, Area room,
                 const std::function<std::string(double)>& words, glm::vec4 colour) {
  float free = room.low.x;
  for (const double tick : ticks) {
    const std::string name = words(tick);
    const float width = width_of(name);
    const float left = std::min(std::max(x(tick) - width / 2, room.low.x), room.high.x - width);
    if (left >= free) free = label({left, room.middle_y()}, {0, 0.5F}, name, colour) + em(0.4F);
  }
}

void fill(Area area, glm::vec4 colour, float alpha, float rounding) {
  if (area.width() > 0) canvas().AddRectFilled(area.low, area.high, packed(colour, alpha), rounding);
}

void hatch(Area area, glm::vec4 colour, float alpha) {
  fill(area, colour, 0.2F * alpha);
  const float pitch = em(0.3F);
  const float height = area.height();
  for (int k = 1; static_cast<float>(k) * pitch < area.width() + height; ++k) {
    // Each stripe rises to the right, and is cut where it leaves the area.
    const float foot = static_cast<float>(k) * pitch - height;
    const float first = std::max(-foot, 0.0F);
    const float last = std::min(area.width() - foot, height);
    canvas().AddLine({area.low.x + foot + first, area.high.y - first - 0.5F},
                     {area.low.x + foot + last - 0.5F, area.high.y - last}, packed(colour, 0.85F * alpha), stroke());
  }
}

void rule(ImVec2 from, ImVec2 to, glm::vec4 colour, float alpha) {
  const ImVec2 back(std::floor(stroke() / 2), std::floor(stroke() / 2));
  fill({rounded(ImMin(from, to)) - back, rounded(ImMax(from, to)) - back + ImVec2(stroke(), stroke())}, colour, alpha);
}

void error_mark(ImVec2 from, ImVec2 to, glm::vec4 colour) {
  const float half = std::round(em(0.2F));
  const ImVec2 cap = from.y == to.y && from.x != to.x ? ImVec2(0, half) : ImVec2(half, 0);
  rule(from, to, colour);
  for (const ImVec2 end : {from, to}) rule(end - cap, end + cap, colour);
}

Legend& Legend::add(Mark mark, glm::vec4 colour, std::string_view words) {
  const float key = mark == Mark::none ? 0 : em(1.25F);
  if (key + width_of(words) > area_.width()) return *this;
  const float y = std::round(area_.middle_y());
  const float half = std::round(em(mark == Mark::thin ? 0.1F : 0.28F));
  const Area box{{area_.low.x, y - half}, {area_.low.x + std::round(em(0.95F)), y + half}};
  if (mark == Mark::solid || mark == Mark::thin) fill(box, colour);
  if (mark == Mark::band) fill(box, colour, 0.25F);
  if (mark == Mark::ring) canvas().AddCircle((box.low + box.high) / 2, em(0.35F), packed(colour), 0, stroke());
  if (mark == Mark::hatched) hatch(box, colour);
  if (mark == Mark::error) error_mark({box.low.x, y}, {box.high.x, y}, colour);
  area_.low.x = label({area_.low.x + key, y}, {0, 0.5F}, words, ink_) + em(1.1F);
  return *this;
}

void details(std::string_view title, glm::vec4 colour, std::string_view words) {
  if (!ImGui::BeginTooltip()) return;
  {
    const Type usual(1);
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    fill({corner + ImVec2(0, em(0.2F)), corner + ImVec2(em(0.6F), em(0.8F))}, colour, 1, em(0.1F));
    ImGui::SetCursorPosX(ImGui::GetCursorPosX() + em(0.9F));
    heading(title);
    ImGui::PushTextWrapPos(em(22));
    text(words);
    ImGui::PopTextWrapPos();
  }
  ImGui::EndTooltip();
}

float button_width(std::string_view words) {
  return width_of(words) + 2 * ImGui::GetStyle().FramePadding.x + ImGui::GetStyle().ItemSpacing.x;
}

}  // namespace cellglass::chart
