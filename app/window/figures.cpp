#include "app/window/figures.hpp"

#include "app/render/palette.hpp"
#include "app/window/figure_reader.hpp"
#include "engine/core/text.hpp"

namespace cellglass {
namespace {

std::string figure_extension(const Path& path) { return lower_case(path.extension().string()); }

}  // namespace

bool is_figure_file(const Path& path) {
  return std::ranges::count(std::array{".svg", ".pdf", ".csv"}, figure_extension(path)) > 0;
}

void check_can_save_figure(const Path& path, const Panel* alone, Overwrite overwrite) {
  check_writable(path, overwrite);
  if (figure_extension(path) != ".csv" || (alone != nullptr && alone->csv != nullptr)) return;
  std::vector<std::string> plots;
  for (const Panel& panel : all_panels()) {
    if (panel.csv != nullptr) plots.emplace_back(panel.name);
  }
  throw InputError("a CSV holds the numbers of one of these panels, so choose one: " + joined(plots));
}

void save_figure(Application& app, Gui& gui, GuiOptions options, const Path& path, Overwrite overwrite) {
  const std::string extension = figure_extension(path);
  if (extension == ".csv") return write_file(path, gui.csv_of(app, *options.alone), overwrite);
  options.is_for_a_figure = options.lays_out_only = true;
  // Tables take two frames to find their sizes, and the glyphs to find their places in the atlas.
  for (int frame = 0; frame < 3; ++frame) gui.draw(app, options);
  VectorFigure figure = read_figure(options.transparent);
  if (!options.transparent) {
    const glm::vec2 size = figure.size;
    const Palette& colours = palette(app.viewer.state().preferences.settings.at("theme").text() == "dark");
    figure.items.insert(figure.items.begin(), {{{0, 0}, size},
                                               glm::u8vec4(glm::round(colours.window * 255.0F)),
                                               VectorFigure::Shape{{{{0, 0}, {size.x, 0}, size, {0, size.y}}}}});
  }
  write_file(path, extension == ".svg" ? encode_svg(figure) : encode_pdf(figure), overwrite);
}

}  // namespace cellglass
