#include "app/panels/files/open_as.hpp"

#include <algorithm>

#include "app/panels/widgets/widgets.hpp"
#include "engine/io/columns.hpp"
#include "engine/io/formats.hpp"

namespace cellglass {
namespace {

const FileFormat* format_in(const OpenAsForm& form, const Path& path) {
  return form.format == 0 ? format_of_name(path) : &format_named(format_names()[form.format - 1]);
}

bool takes(const FileFormat* format, FileFormat::Takes option) { return format != nullptr && format->takes == option; }

/// Only the fields on show count.
ReadOptions options_in(const OpenAsForm& form, const Path& path) {
  const FileFormat* format = format_in(form, path);
  ReadOptions options;
  if (form.format > 0) options.format = format->name;
  if (takes(format, FileFormat::Takes::columns)) options.columns = split_column_choices(form.columns);
  if (takes(format, FileFormat::Takes::atom_style)) options.atom_style = trimmed(form.atom_style);
  return options;
}

void label_field(const char* label, float width) {
  ImGui::AlignTextToFramePadding();
  muted(label);
  ImGui::SameLine();
  ImGui::SetNextItemWidth(width);
}

void draw_reading_choices(Context& context, const Path& path) {
  OpenAsForm& form = context.view.open_as;
  std::vector<std::string> formats = format_names();
  const FileFormat* by_name = format_of_name(path);
  formats.insert(formats.begin(), by_name != nullptr ? std::format("auto ({})", by_name->name) : "choose one");
  label_field("format", em(9.5F));
  choose("##format", form.format, formats, "How the file is laid out, whatever its name. This is --format.");
  remember_place(context, "format");
  if (takes(format_in(form, path), FileFormat::Takes::columns)) {
    flow(em(15));
    label_field("columns", std::min(room().x - em(4), em(16)));
    text_field("##columns", form.columns, "x,y,z or 2,3,4",
               "The coordinates: two or three headings, or numbers from 1. This is --columns.");
    remember_place(context, "columns");
  }
  if (takes(format_in(form, path), FileFormat::Takes::atom_style)) {
    flow(em(15));
    label_field("atom style", em(10));
    text_field("##style", form.atom_style, "atomic, charge, full...", "As LAMMPS names it. This is --atom-style.");
    remember_place(context, "atom style");
  }
}

void wrapped_in(glm::vec4 colour, std::string_view words) {
  ImGui::PushStyleColor(ImGuiCol_Text, vec(colour));
  ImGui::PushTextWrapPos(0);
  text(words);
  ImGui::PopTextWrapPos();
  ImGui::PopStyleColor();
}

void draw_what_is_read(Context& context, const FileQuestion& question) {
  if (question.share_read) return muted(std::format("Reading: {:.0f}%", 100 * *question.share_read));
  const FilePreview& preview = question.preview;
  if (!preview.refusal.empty()) return wrapped_in(context.colours.reject, preview.refusal);
  const Box& box = preview.start.box;
  const bool is_periodic = box.is_periodic(0) || box.is_periodic(1) || (box.dimensions == 3 && box.is_periodic(2));
  text(std::format("{} particles, {}D, {}", with_commas(preview.particles), box.dimensions,
                   is_periodic ? "periodic" : "in open space"));
  for (const std::string& warning : preview.start.warnings) wrapped_in(context.colours.accent, as_sentence(warning));
  if (!ImGui::BeginTable("points", box.dimensions, ImGuiTableFlags_SizingStretchSame)) return;
  for (int axis = 0; axis < box.dimensions; ++axis) {
    ImGui::TableNextColumn();
    muted(std::string(1, "xyz"[axis]));
  }
  for (const Vec3d& point : preview.start.points) {
    for (int axis = 0; axis < box.dimensions; ++axis) {
      ImGui::TableNextColumn();
      text(std::format("{:.9g}", point[axis]));
    }
  }
  ImGui::EndTable();
}

}  // namespace

void draw_open_as(Context& context, const FileQuestion& question) {
  heading("Open " + question.path.filename().string());
  draw_reading_choices(context, question.path);
  const ReadOptions options = options_in(context.view.open_as, question.path);
  if (options != question.options) context.send(command::PreviewFileAs{options});

  ImGui::BeginDisabled(!question.share_read && !question.preview.refusal.empty());
  if (button("Open", "Read the file in this way.", true)) context.send(command::OpenFileAs{question.path, options});
  ImGui::EndDisabled();
  remember_place(context, "Open");
  ImGui::SameLine();
  if (button("Back", "Leave the file unopened.")) {
    context.send(command::CloseFileQuestion());
    context.send(command::DismissNotice());
  }
  remember_place(context, "Back to files");

  {
    const Region file("file", {room().x * 0.5F, 0}, no_scrolling);
    heading("The file starts");
    const Region lines("lines", {0, 0}, ImGuiWindowFlags_HorizontalScrollbar);
    const Type small(small_type);
    for (const std::string& line : question.preview.lines) text(line);
    if (question.preview.lines.empty() && !question.share_read) muted("It holds no plain text.");
  }
  ImGui::SameLine();
  const Region result("result", {0, 0});
  heading("What will be read");
  draw_what_is_read(context, question);
}

}  // namespace cellglass
