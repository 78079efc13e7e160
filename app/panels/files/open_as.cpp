#include "app/panels/files/open_as.hpp"

#include <algorithm>

#include "app/panels/widgets/widgets.hpp"
#include "engine/io/columns.hpp"
#include "engine/io/formats.hpp"
#include "engine/io/line_reader.hpp"

namespace cellglass {
namespace {

constexpr std::size_t lines_previewed = 40;
constexpr std::size_t points_previewed = 5;

std::vector<std::string> first_lines(const Path& path) {
  std::vector<std::string> found;
  try {
    LineReader lines(path);
    for (auto line = lines.next(); line && found.size() < lines_previewed; line = lines.next())
      found.emplace_back(line->substr(0, 300));
  } catch (const InputError&) {
    found.clear();
  }
  return found;
}

FilePreview read_preview(const Path& path, const ReadOptions& options, const Progress& progress) {
  FilePreview preview{.lines = first_lines(path)};
  try {
    preview.start = open_trajectory(path, options)->read(0, progress);
    std::vector<Vec3d>& points = preview.start.points;
    preview.particles = points.size();
    points.resize(std::min(points.size(), points_previewed));
    points.shrink_to_fit();
  } catch (const InputError& error) {
    // The form's heading names the file already.
    std::string_view refusal = error.what();
    if (refusal.starts_with(path.string())) refusal.remove_prefix(path.string().size() + 2);
    preview.refusal = as_sentence(std::string(refusal));
  }
  return preview;
}

const FileFormat* format_in(const OpenAs& form) {
  return form.format == 0 ? format_of_name(form.path) : &format_named(format_names()[form.format - 1]);
}

bool form_takes(const OpenAs& form, FileFormat::Takes option) {
  return format_in(form) != nullptr && format_in(form)->takes == option;
}

/// Only the fields on show count.
ReadOptions options_in(const OpenAs& form) {
  ReadOptions options;
  if (form.format > 0) options.format = format_in(form)->name;
  if (form_takes(form, FileFormat::Takes::columns)) options.columns = split_column_choices(form.columns);
  if (form_takes(form, FileFormat::Takes::atom_style)) options.atom_style = trimmed(form.atom_style);
  return options;
}

/// A read that is out of date is left to stop in its own time, so that typing never waits for it.
void keep_preview_fresh(OpenAs& form) {
  const ReadOptions options = options_in(form);
  if (form.reading && options != form.previewed) {
    form.reading->cancel();
    form.previewed.reset();
  }
  if (form.reading && form.reading->done()) {
    try {
      if (auto preview = std::exchange(form.reading, nullptr)->take()) form.preview = std::move(*preview);
    } catch (const std::exception& error) {
      form.preview.refusal = as_sentence(error.what());
    }
  }
  if (form.reading || options == form.previewed) return;
  form.previewed = options;
  form.reading = std::make_unique<Job<FilePreview>>(
      [path = form.path, options](const Progress& progress) { return read_preview(path, options, progress); });
}

void label_field(const char* label, float width) {
  ImGui::AlignTextToFramePadding();
  muted(label);
  ImGui::SameLine();
  ImGui::SetNextItemWidth(width);
}

void draw_reading_choices(Context& context, OpenAs& form) {
  std::vector<std::string> formats = format_names();
  const FileFormat* by_name = format_of_name(form.path);
  formats.insert(formats.begin(), by_name != nullptr ? std::format("auto ({})", by_name->name) : "choose one");
  label_field("format", em(9.5F));
  choose("##format", form.format, formats, "How the file is laid out, whatever its name. This is --format.");
  remember_place(context, "format");
  if (form_takes(form, FileFormat::Takes::columns)) {
    flow(em(15));
    label_field("columns", std::min(room().x - em(4), em(16)));
    text_field("##columns", form.columns, "x,y,z or 2,3,4",
               "The coordinates: two or three headings, or numbers from 1. This is --columns.");
    remember_place(context, "columns");
  }
  if (form_takes(form, FileFormat::Takes::atom_style)) {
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

void draw_what_is_read(Context& context, const OpenAs& form) {
  if (form.reading) return muted(std::format("Reading: {:.0f}%", 100 * form.reading->status().share));
  const FilePreview& preview = form.preview;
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

void ask_how_to_open(const Path& path, ViewState& view) {
  view.open_as = std::make_shared<OpenAs>(OpenAs{.path = path});
  view.tab = "files";
}

void draw_open_as(Context& context) {
  ViewState& view = context.view;
  OpenAs& form = *view.open_as;
  heading("Open " + form.path.filename().string());
  draw_reading_choices(context, form);
  keep_preview_fresh(form);

  ImGui::BeginDisabled(!form.reading && !form.preview.refusal.empty());
  if (button("Open", "Read the file in this way.", true))
    context.session.post(
        [&view, path = form.path, options = options_in(form)] { open_particle_file(path, options, view); });
  ImGui::EndDisabled();
  remember_place(context, "Open");
  ImGui::SameLine();
  if (button("Back", "Leave the file unopened.")) {
    context.session.post([&session = context.session, &view] {
      view.open_as.reset();
      session.notice.reset();
    });
  }
  remember_place(context, "Back to files");

  {
    const Region file("file", {room().x * 0.5F, 0}, no_scrolling);
    heading("The file starts");
    const Region lines("lines", {0, 0}, ImGuiWindowFlags_HorizontalScrollbar);
    const Type small(small_type);
    for (const std::string& line : form.preview.lines) text(line);
    if (form.preview.lines.empty() && !form.reading) muted("It holds no plain text.");
  }
  ImGui::SameLine();
  const Region result("result", {0, 0});
  heading("What will be read");
  draw_what_is_read(context, form);
}

}  // namespace cellglass
