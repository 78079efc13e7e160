#include "engine/observe/styling.hpp"

#include "engine/core/elements.hpp"
#include "engine/device/launch.hpp"
#include "engine/observe/snapshot.hpp"

namespace cellglass {
namespace {

/// A quantity, for particles in the order of some positions.
struct PlacedQuantity {
  QuantityView view;
  Space space;
  const Position* positions;

  CELLGLASS_HD explicit operator bool() const { return view.is_coordinate || view.column; }
  CELLGLASS_HD float operator()(Index i) const {
    return view(i, view.is_coordinate ? space.offset(positions[i]) : Vec3());
  }
};

PlacedQuantity placed_quantity(const Particles& particles, std::string_view name, const Position* positions) {
  QuantityView view = name.empty() ? QuantityView() : quantity_named(particles, name);
  view.column.follow(positions);
  return {view, Space(particles.box()), positions};
}

struct MeasureRange {
  PlacedQuantity quantity;
  ValueRange* range;

  CELLGLASS_HD void operator()(Index i) const { range->widen(quantity(i)); }
};

/// The table of species goes to the device as a kernel's argument, so that nothing waits for a copy.
struct WriteSpeciesStyles {
  SpeciesStyle given[most_species];
  SpeciesStyle* styles;

  CELLGLASS_HD void operator()(Index k) const { styles[k] = given[k]; }
};

struct StyleSpheres {
  enum class Size : std::uint8_t { unchanged, radius, species, spread };

  PlacedQuantity colour, size, filter;
  Paint paint;
  bool colours_species;
  Size sizing;
  float brightness;  ///< takes a colour's component to between 0 and 255
  float low, high;
  const SpeciesStyle* styles;
  const ValueRange* size_range;
  Sphere* spheres;
  Summary* summary;

  CELLGLASS_HD void operator()(Index i) const {
    if (colour && paint != Paint::scale) spheres[i].value = static_cast<float>(value_of(i));
    if (sizing != Size::unchanged) spheres[i].radius = radius_of(i, spheres[i].radius);
    if (!filter) return;
    const float value = filter(i);
    const bool passes = value >= low && value <= high;
    if (!passes) spheres[i].radius = 0;
    if (summary == nullptr) return;
    summary->filter_range.widen(value);
    if (passes) add_one(&summary->filtered_in, 0);
  }

  CELLGLASS_HD std::uint32_t value_of(Index i) const {
    const ColumnView& column = colour.view.column;
    if (colours_species) return styles[column.at<Index>(i)].colour;
    if (paint == Paint::category) {
      const auto label = column.at<double>(i);
      return std::abs(label) < 1e18 ? static_cast<std::int64_t>(label) & 4095 : 0;  // the shader has few digits
    }
    std::uint32_t rgb = 0;
    for (int c = 0; c < 3; ++c) {
      const float level = column.at(i, c) * brightness;
      rgb = rgb << 8 | (level > 0 ? static_cast<std::uint32_t>(std::rint(min(level, 255.0F))) : 0);
    }
    return rgb;
  }

  CELLGLASS_HD float radius_of(Index i, float usual) const {
    const float value = size(i);
    if (!(std::abs(value) < INFINITY)) return 0.3F * usual;
    if (sizing == Size::radius) return max(value, 1e-3F * usual);
    if (sizing == Size::species) return usual * styles[static_cast<Index>(value)].size;
    const float span = size_range->high - size_range->low;
    return span > 0 ? usual * (0.3F + 0.9F * (value - size_range->low) / span) : usual;
  }
};

struct SampleSelected {
  QuantityView quantities[Summary::most_picked];
  Summary* summary;

  CELLGLASS_HD void operator()(Index k) const {
    const Selection& selection = summary->selection;
    summary->picked[k] = selection.index != no_index ? quantities[k](selection.index, selection.offset) : NAN;
  }
};

}  // namespace

Paint paint_of(std::string_view quantity) {
  if (quantity == "species" || quantity == "colour") return Paint::rgb;
  constexpr std::array<std::string_view, 8> labels{"cell",     "warp",    "rank", "cluster",
                                                   "molecule", "residue", "type", "classification"};
  return std::ranges::count(labels, quantity) > 0 ? Paint::category : Paint::scale;
}

std::vector<SpeciesStyle> species_styles(const ParticleData& data) {
  constexpr std::array<std::uint32_t, 12> colours{0x4A9BE8, 0xF2A03D, 0x5CC689, 0xE2638B, 0xA583E6, 0xE6D85A,
                                                  0x4CCFD4, 0xC47B55, 0xB5DE6B, 0xF2A6D2, 0x9AA5B4, 0xD9534F};
  const bool has_elements = data.has_elements();
  std::vector<SpeciesStyle> styles;
  float largest = 0;
  for (const std::string& name : data.species) {
    const Element* element = has_elements ? element_named(name) : nullptr;
    styles.push_back(element != nullptr ? SpeciesStyle{element->colour, element->radius}
                                        : SpeciesStyle{colours[styles.size() % colours.size()], 0.3F});
    largest = max(largest, styles.back().size);
  }
  for (SpeciesStyle& style : styles) style.size /= largest;
  return styles;
}

void style_spheres(const Search& search, const Request& request, const DrawBuffers& buffers, bool next,
                   Summary* summary) {
  using Size = StyleSpheres::Size;
  const Styling& styling = request.styling;
  const Paint paint = request.colour == ColourBy::quantity ? paint_of(request.colour_quantity) : Paint::scale;
  if (paint == Paint::scale && styling.size_by.empty() && styling.filter_by.empty()) return;
  const Particles& particles = search.particles();
  Device& device = particles.device();
  const Position* positions = next ? particles.positions().next : particles.positions().current;
  const auto styles = device.workspace().borrow<SpeciesStyle>("draw buffers", most_species);
  const auto size_range = device.workspace().borrow<ValueRange>("draw buffers", 1);
  StyleSpheres kernel{.colour = placed_quantity(particles, request.colour_quantity, positions),
                      .size = placed_quantity(particles, styling.size_by, positions),
                      .filter = placed_quantity(particles, styling.filter_by, positions),
                      .paint = paint,
                      .colours_species = request.colour_quantity == "species",
                      .brightness = static_cast<float>(255 / styling.full_colour),
                      .low = static_cast<float>(styling.filter.low),
                      .high = static_cast<float>(styling.filter.high),
                      .styles = styles.data(),
                      .size_range = size_range.data(),
                      .spheres = buffers.spheres,
                      .summary = summary};
  if (kernel.size)
    kernel.sizing = styling.size_by == "radius"    ? Size::radius
                    : styling.size_by == "species" ? Size::species
                                                   : Size::spread;
  if (kernel.colours_species || kernel.sizing == Size::species) {
    // A model's own column of that name holds no index into the table.
    if (!particles.data() || particles.data()->species.empty()) return;
    WriteSpeciesStyles table{.styles = styles.data()};
    std::ranges::copy(species_styles(*particles.data()), table.given);
    launch(device, {"draw buffers"}, particles.data()->species.size(), table);
  }
  if (kernel.sizing == Size::spread) {
    fill(device, "draw buffers", size_range.data(), 1, ValueRange());
    launch(device, {"draw buffers"}, particles.size(), MeasureRange{kernel.size, size_range.data()});
  }
  launch(device, {"draw buffers"}, particles.size(), kernel);
}

void sample_selected(const Search& search, std::span<const std::string> names, Summary* summary) {
  const std::vector<QuantityInfo> all = quantities_of(search.particles());
  SampleSelected kernel{.summary = summary};
  for (std::size_t k = 0; k < names.size(); ++k) {
    if (const auto found = std::ranges::find(all, names[k], &QuantityInfo::name); found != all.end())
      kernel.quantities[k] = found->view;
  }
  launch(search.particles().device(), {"selection"}, names.size(), kernel);
}

}  // namespace cellglass
