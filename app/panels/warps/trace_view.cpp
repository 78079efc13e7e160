#include "app/panels/warps/trace_view.hpp"

#include "app/panels/layout/bars.hpp"
#include "app/panels/links/pointing.hpp"

namespace cellglass {
namespace {

/// It pauses, so that the scene stays as it was traced.
void go_to_stop(Context& context, std::size_t stop) {
  context.send(command::Set{"trace_stop", static_cast<double>(stop)});
  if (context.session.playing) context.send(command::Play{false});
}

void draw_specimen_buttons(Context& context, Picture picture) {
  const std::string chosen = specimen_for(context.viewer.study, picture);
  const auto offer = [&](const char* name, const char* help) {
    if (button(name, help, chosen == name)) {
      send_choice(context, "trace", name);
      context.send(command::TraceAgain{});
    }
    remember_place(context, std::string("trace ") + name);
    ImGui::SameLine(0, 1);
  };
  for (const Specimen& specimen : specimens()) {
    if (specimen.picture == picture) offer(specimen.name, specimen.help);
  }
  offer(own_specimen, "The kernel that is open in the Lab.");
  ImGui::Dummy({em(0.3F), 0});
}

void draw_place_slider(Context& context, const char* name, const char* word, std::size_t value, std::size_t count) {
  if (count < 2) return;
  flow(em(6.2F));
  ImGui::PushID(name);
  ImGui::SetNextItemWidth(em(6));
  const auto last = static_cast<double>(count - 1);
  if (slider("##place", value, {{0, last}, std::format("{} %.0f", word)}, context.parameter(name).help))
    context.send(command::Set{name, static_cast<double>(value)});
  remember_place(context, name);
  ImGui::PopID();
}

void draw_trace_controls(Context& context, Picture picture, const Study& study, const TracePlace& place) {
  flow(em(14));
  const std::size_t last = std::max<std::size_t>(place.stops.size(), 1) - 1;
  ImGui::PushItemFlag(ImGuiItemFlags_ButtonRepeat, true);
  for (const bool forwards : {false, true}) {
    const char* name = forwards ? "trace forwards" : "trace back";
    ImGui::BeginDisabled(place.stop == (forwards ? last : 0));
    if (ImGui::ArrowButton(name, forwards ? ImGuiDir_Right : ImGuiDir_Left))
      go_to_stop(context, forwards ? place.stop + 1 : place.stop - 1);
    ImGui::EndDisabled();
    tooltip(forwards ? "Step forwards through the trace." : "Step back through the trace.");
    remember_place(context, name);
    ImGui::SameLine(0, 1);
  }
  ImGui::PopItemFlag();
  std::size_t number = place.stop + 1;
  ImGui::SetNextItemWidth(em(7));
  if (slider("##stop", number, {{1, static_cast<double>(last + 1)}, std::format("%.0f of {}", last + 1)},
             "Drag through the trace."))
    go_to_stop(context, number - 1);
  draw_place_slider(context, "trace_block", "block", study.block, study.blocks);
  if (picture == Picture::sectors || picture == Picture::lanes || picture == Picture::banks)
    draw_place_slider(context, "trace_warp", "warp", place.warp, study.warps_per_block());
}

}  // namespace

chart::Area TraceView::headline(const std::string& words) const {
  // Room for two lines, so that the picture stays still from event to event.
  const float top = ImGui::GetCursorPosY();
  paragraph(words);
  ImGui::SetCursorPosY(std::max(ImGui::GetCursorPosY(), top + em(2.2F)));
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const ImVec2 size(room().x, std::max(room().y, em(7)));
  ImGui::Dummy(size);
  remember_place(context, "trace picture");
  return {corner, corner + size};
}

void TraceView::point_at_lane(std::size_t index, int lane) const {
  if (!context.interactive) return;
  const lab::TraceEvent& pointed = study.report.trace[index];
  if (const Study::Item* item = study.item_of(pointed.warp, lane))
    context.view.under_mouse = item->particle ? Pointer(pointer::ById{*item->particle}) : pointer::AtCell{item->cell};
  if (!ImGui::IsMouseClicked(ImGuiMouseButton_Left)) return;
  context.send(command::Set{"trace_lane", static_cast<double>(lane)});
  const auto stop = static_cast<std::size_t>(std::ranges::lower_bound(place.stops, index) - place.stops.begin());
  go_to_stop(context, std::min(stop, place.stops.size() - 1));
}

void draw_trace_picture(Context& context, Picture picture, void (*draw)(const TraceView&)) {
  if (context.interactive) draw_specimen_buttons(context, picture);
  const Study* study = context.viewer.trace.get();
  if (study == nullptr || study->name != specimen_for(context.viewer.study, picture)) return note("Tracing…");
  if (!study->failure.empty()) return note(study->failure);
  const TracePlace place(*study, picture, context.viewer.study);
  if (context.interactive) draw_trace_controls(context, picture, *study, place);
  if (place.event == nullptr) return note("In this block and warp, the kernel does nothing that this picture shows.");
  draw({context, *study, place, *place.event});
}

void draw_trace_title(Context& context) {
  const Study* study = context.viewer.trace.get();
  if (study == nullptr || !study->failure.empty()) return;
  const std::string words = std::format("{}, interpreted on {}{}{}", study->name, study->input,
                                        study->items.empty() ? "" : " at step " + with_commas(study->step),
                                        study->report.trace_is_cut ? "; the trace is cut short" : "");
  muted(shortened(words, room().x));
  tooltip(as_sentence(words));
}

std::string trace_csv(const Context& context) {
  std::string csv = "event,block,warp,line,operation,lane,array,byte,value\n";
  if (!context.viewer.trace) return csv;
  std::size_t number = 0;
  for (const lab::TraceEvent& event : context.viewer.trace->report.trace) {
    for (int lane = 0; lane < 32; ++lane) {
      if ((event.lanes >> lane & 1) == 0) continue;
      const auto address = std::ranges::find(event.addresses, lane, &lab::TraceEvent::Address::lane);
      csv += std::format(
          "{},{},{},{},{},{},{},{}\n", number, event.block, event.warp, event.line, event.operation, lane,
          address == event.addresses.end() ? "," : std::format("\"{}\",{}", address->array, address->offset),
          value_text(event, lane));
    }
    ++number;
  }
  return csv;
}

std::string access_words(const lab::TraceEvent& event) {
  constexpr std::array verbs{"uses", "reads", "writes", "makes an atomic on"};
  return std::format("Line {} {} {}", event.line, verbs[static_cast<int>(event.access)],
                     event.addresses.empty() ? "nothing" : event.addresses[0].array);
}

ImU32 ink_on(glm::vec4 colour) {
  return 0.3F * colour.r + 0.6F * colour.g + 0.1F * colour.b > 0.45F ? IM_COL32_BLACK : IM_COL32_WHITE;
}

}  // namespace cellglass
