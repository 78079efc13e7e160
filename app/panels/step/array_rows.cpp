#include "app/panels/step/array_rows.hpp"

#include <algorithm>
#include <format>

#include "app/panels/links/pointing.hpp"
#include "app/panels/widgets/widgets.hpp"
#include "app/render/palette.hpp"
#include "engine/core/text.hpp"

namespace cellglass {
namespace {

float names_width() { return em(7.2F); }
float pager_width() { return em(1.3F); }
bool shows_ids_beneath(const Inspection::Array& array) { return array.value == ArrayInfo::Meaning::next_particle; }

/// Such as "indices, by slot".
std::string contents_of(const Inspection& inspection, std::size_t k) {
  using enum ArrayInfo::Meaning;
  const Inspection::Array& array = inspection.arrays[k];
  const Inspection::Rows* rows = rows_bounded_by(inspection, k);
  const bool holds_counts =
      rows != nullptr && rows->step == 1 &&
      (rows->is_table() || (!array.is_final && array.made_by && array.made_by != StageRole::scan));
  const std::string values = array.value == particle_id ? "ids"
                             : is_an_index(array.value) ? "indices"
                             : holds_counts             ? "counts"
                             : array.value == slot      ? "slots"
                                                        : "numbers";
  if (is_an_index(array.place)) return values + ", by index";
  if (array.place == slot) return values + ", by slot";
  if (rows != nullptr && rows->step > 1) return std::format("{}, {} to a cell", values, rows->step);
  return values + (array.place == cell ? ", by cell" : rows != nullptr ? ", by stored cell" : "");
}

void draw_centred(ImVec2 centre, float size, float width, bool bold, ImU32 ink, const std::string& words) {
  ImFont* font = ImGui::GetIO().Fonts->Fonts[bold ? 1 : 0];
  const auto extent = [&] { return font->CalcTextSizeA(size, FLT_MAX, 0, words.c_str()); };
  size = std::round(size);
  size = std::max(std::floor(size * std::min(width / std::max(extent().x, 1.0F), 1.0F)), 4.0F);
  ImGui::GetWindowDrawList()->AddText(font, size, centre - extent() / 2 + ImVec2(0.5F, 0), ink, words.c_str());
}

/// The least in which the numbers near `first` can be read.
float least_pitch(const Inspection& inspection, std::size_t k, std::size_t first) {
  const Inspection::Array& array = inspection.arrays[k];
  std::uint64_t largest = array.value == ArrayInfo::Meaning::number ? 10 : std::max<std::size_t>(array.size, 11) - 1;
  for (std::size_t place = first; place < std::min(first + 64, array.values.size()); ++place) {
    if (is_in_use(inspection, {k, place})) largest = std::max(largest, array.values[place]);
  }
  const auto digits = [](std::uint64_t number) { return static_cast<float>(std::to_string(number).size()); };
  return std::ceil(em(0.58F + 0.47F * std::max(digits(largest), 0.75F * digits(array.values.size()))));
}

/// The first entry on show. It moves to one that is newly followed, unless the mouse is over the row.
std::size_t scrolled(StepState::Scroll& scroll, const ArrayRow& row, std::size_t size,
                     std::optional<std::size_t> followed) {
  const bool is_under_mouse =
      ImGui::IsWindowHovered() && ImGui::GetMousePos().y >= row.top && ImGui::GetMousePos().y < row.bottom;
  const std::size_t count = row.shown.count;
  if (followed && std::exchange(scroll.followed, followed) != followed && !is_under_mouse &&
      *followed - scroll.first >= count)
    scroll.first = *followed - std::min(*followed, count / 2);
  const float wheel = ImGui::GetIO().MouseWheelH + (ImGui::GetScrollMaxY() > 0 ? 0 : ImGui::GetIO().MouseWheel);
  if (is_under_mouse && wheel != 0)
    scroll.first = wheel < 0 ? scroll.first + 3 : std::max<std::size_t>(scroll.first, 3) - 3;
  return scroll.first = std::min(scroll.first, size - count);
}

void draw_array_name(Context& context, const ArrayRow& row) {
  const Inspection& inspection = context.session.inspection;
  const Inspection::Array& array = inspection.arrays[row.shown.array];
  const float left = row.left - names_width();
  const float middle = (row.top + row.ids) / 2;
  ImDrawList& list = *ImGui::GetWindowDrawList();
  ImGui::SetCursorScreenPos({left, row.top});
  ImGui::Dummy({names_width() - em(0.3F), row.bottom - row.top});
  const std::string copied =
      array.values.size() < array.size ? std::format(" The first {} are shown.", with_commas(array.values.size())) : "";
  tooltip(std::format("{}: {} {}.{}{}", array.name, with_commas(array.size), contents_of(inspection, row.shown.array),
                      copied, array.made_by ? "" : " No kernel has changed it in this step."));
  {
    const Type bold(1, true);
    list.AddText({left, middle - em(0.9F)}, packed(array.made_by ? context.colours.ink : context.colours.muted),
                 array.name);
  }
  const Type small(0.8F);
  list.AddText({left, middle + em(0.08F)}, packed(context.colours.muted),
               contents_of(inspection, row.shown.array).c_str());
  if (row.bottom > row.ids)
    list.AddText({row.left - ImGui::CalcTextSize("their ids").x - em(0.3F), row.bottom - em(0.8F)},
                 packed(context.colours.muted), "their ids");
}

void draw_pagers(Context& context, const ArrayRow& row) {
  const Inspection::Array& array = context.session.inspection.arrays[row.shown.array];
  const auto [k, first, count] = row.shown;
  if (count == array.values.size()) return;
  ImGui::PushID(static_cast<int>(k));
  for (const float way : {-1.0F, 1.0F}) {
    const ImVec2 size(pager_width(), row.box_size().y);
    const ImVec2 corner(row.left + row.pitch * static_cast<float>(count) + (way > 0 ? size.x : 0), row.boxes);
    const bool can_go = way < 0 ? first > 0 : first + count < array.values.size();
    ImGui::SetCursorScreenPos(corner);
    if (ImGui::InvisibleButton(way < 0 ? "earlier" : "later", size) && context.interactive)
      context.view.stepping.scrolls[array.name].first = way < 0 ? first - std::min(first, count) : first + count;
    tooltip(std::format("Show {} entries of the {}, as the wheel does.", way < 0 ? "earlier" : "later",
                        with_commas(array.size)));
    const ImVec2 centre = corner + size / 2;
    const ImVec2 tip(way * em(0.2F), 0);
    const ImVec2 half(0, em(0.3F));
    ImGui::GetWindowDrawList()->AddTriangleFilled(
        centre + tip, centre - tip + half * way, centre - tip - half * way,
        packed(ImGui::IsItemHovered() ? context.colours.accent : context.colours.muted, can_go ? 1 : 0.25F));
  }
  ImGui::PopID();
}

void answer_mouse(Context& context, ArrayEntry entry, const Position* particle, std::optional<Cell> cell) {
  const Inspection& inspection = context.session.inspection;
  const Inspection::Array& array = inspection.arrays[entry.array];
  std::string words = std::format("{}[{}] = {}", array.name, entry.place, array.values[entry.place]);
  if (!array.before.empty() && array.written[entry.place])
    words += std::format(", and was {}", array.before[entry.place]);
  if (array.value == ArrayInfo::Meaning::particle_id) {
    words += "\nThis is an id: the particle keeps it wherever it is moved.";
  } else if (is_an_index(array.value)) {
    words += particle != nullptr ? std::format("\nThis is an index, not an id. It leads to id {}.", particle->id)
             : is_in_use(inspection, entry) ? "\nThis is an index, left from an earlier step."
                                            : "\nNo row reaches this slot.";
  } else if (particle != nullptr || cell) {
    words += "\nIt belongs to " +
             (cell ? name_cell(*cell, context.session.box.dimensions) : std::format("id {}", particle->id)) + ".";
  }
  ImGui::SetTooltip("%s", words.c_str());
  if (particle != nullptr) {
    point_at(context, pointer::ById{particle->id});
  } else if (cell) {
    point_at(context, pointer::AtCell{*cell});
  }
}

void draw_entry(Context& context, const ArrayRow& row, std::size_t place, float progress, glm::vec4 colour) {
  const Inspection& inspection = context.session.inspection;
  const Inspection::Array& array = inspection.arrays[row.shown.array];
  const Palette& colours = context.colours;
  const ArrayEntry entry{row.shown.array, place};
  const bool is_id = array.value == ArrayInfo::Meaning::particle_id;
  const bool is_written = array.written[place] && progress > 0;
  const bool is_used = is_in_use(inspection, entry);
  const bool is_old = !array.made_by && !array.is_kept;
  const ImVec2 centre = row.centre_of(place);
  const ImVec2 size = row.box_size();
  draw_centred({centre.x, (row.top + row.boxes) / 2}, row.boxes - row.top, size.x, false, packed(colours.muted),
               std::to_string(place));
  const glm::vec4 plain = is_id ? colours.field_hovered : colours.field;
  draw_value(centre, size, is_used ? std::to_string(value_on_the_way(array, place, progress)) : "", is_id,
             is_written ? packed(colour) : packed(plain, is_used && !is_old ? 1 : 0.5F),
             is_written ? IM_COL32_BLACK : packed(is_old ? colours.muted : colours.ink));

  const Position* particle = particle_of(inspection, entry);
  const std::optional<Cell> cell = cell_of(inspection, entry);
  if (particle != nullptr && row.bottom > row.ids && (progress >= 1 || !array.written[place])) {
    draw_value({centre.x, (row.ids + row.bottom) / 2 + 1}, {size.x, row.bottom - row.ids - 2},
               std::to_string(particle->id), true, packed(colours.field_hovered), packed(colours.ink));
  }
  if (particle != nullptr ? is_lit(context, *particle) : cell && is_lit(context, *cell))
    outline_lit(context, centre - size / 2, centre + size / 2);
  if (ImGui::IsWindowHovered() &&
      ImGui::IsMouseHoveringRect({centre.x - row.pitch / 2, row.top}, {centre.x + row.pitch / 2, row.bottom}))
    answer_mouse(context, entry, particle, cell);
}

}  // namespace

void draw_value(ImVec2 centre, ImVec2 size, const std::string& value, bool is_id, ImU32 fill, ImU32 ink) {
  const float type = std::min(size.y, std::max(0.8F * size.y, em()));
  if (is_id) size.x = std::min(size.x, std::max(size.y, type * (0.4F + 0.47F * static_cast<float>(value.size()))));
  ImGui::GetWindowDrawList()->AddRectFilled(centre - size / 2, centre + size / 2, fill, is_id ? size.y / 2 : em(0.1F));
  draw_centred(centre, type, size.x - em(0.2F), is_id, ink, value);
}

std::vector<ArrayRow> lay_out_arrays(Context& context, std::span<const ParticlePath::Hop> path) {
  const Inspection& inspection = context.session.inspection;
  const auto& arrays = inspection.arrays;
  const float strips = 0.36F * static_cast<float>(std::ranges::count_if(arrays, shows_ids_beneath));
  const float height = std::clamp((room().y - 2) / (static_cast<float>(arrays.size()) + strips), em(2.55F), em(5.4F));
  const float width = std::max(room().x - names_width(), em(6));
  // Arrays with an entry for each particle or cell line up, if they all fit.
  std::size_t longest = 1;
  for (const Inspection::Array& array : arrays) {
    if (static_cast<float>(array.size) * em(1.55F) <= width) longest = std::max(longest, array.size);
  }
  const float usual =
      std::floor(longest > 1 ? std::min(width / static_cast<float>(longest), 0.75F * height) : 0.55F * height);

  std::vector<ArrayRow> rows;
  ImVec2 at = ImGui::GetCursorScreenPos();
  for (const std::size_t k : arrays_in_order(inspection)) {
    const Inspection::Array& array = arrays[k];
    // A capture has a size of its own, and must not move the window's rows.
    StepState::Scroll& kept = context.view.stepping.scrolls[array.name];
    StepState::Scroll copy{kept.first};
    ArrayRow row{.left = at.x + names_width(), .gutter = std::round(em(0.22F)), .lane = at.y};
    row.pitch = std::max(usual, least_pitch(inspection, k, kept.first));
    row.top = row.lane + std::round(0.34F * height);
    row.boxes = row.top + std::round(std::min(0.25F * height, em(0.95F)));
    row.ids = row.lane + std::floor(height);
    at.y = row.bottom = row.ids + (shows_ids_beneath(array) ? std::floor(0.35F * height) : 0);
    const bool fits = row.pitch * static_cast<float>(array.values.size()) <= width;
    row.shown = {k, 0, fits ? array.values.size() : static_cast<std::size_t>((width - 2 * pager_width()) / row.pitch)};
    const auto hop = std::ranges::find(path, k, [](const ParticlePath::Hop& h) { return h.entry.array; });
    row.shown.first = scrolled(context.interactive ? kept : copy, row, array.values.size(),
                               hop != path.end() ? std::optional(hop->entry.place) : std::nullopt);
    rows.push_back(row);
  }
  return rows;
}

void draw_array_row(Context& context, const ArrayRow& row, const KernelEffect& effect, float share, glm::vec4 colour) {
  const auto [k, first, count] = row.shown;
  draw_array_name(context, row);
  draw_pagers(context, row);
  for (std::size_t place = first; place < first + count; ++place)
    draw_entry(context, row, place, effect.progress_of({k, place}, share), colour);
  context.view.places[std::string("array ") + context.session.inspection.arrays[k].name] = {
      {row.left, row.boxes}, {row.pitch * static_cast<float>(count), row.ids - row.boxes}};
}

}  // namespace cellglass
