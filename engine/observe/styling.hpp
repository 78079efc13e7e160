// Colours, sizes and a filter from the particles' columns, laid over the spheres that have been written.
#pragma once

#include "engine/analysis/quantities.hpp"
#include "engine/core/parameters.hpp"
#include "engine/raster/drawing.hpp"
#include "engine/search/search.hpp"

namespace cellglass {

struct Request;
struct Summary;

/// What a sphere's value stands for.
enum class Paint : std::uint8_t {
  scale,     ///< a place on the colour map
  category,  ///< a label, such as a cell or a cluster
  rgb        ///< a colour, as 0xRRGGBB
};
/// For a choice of the parameter `colour_by`.
Paint paint_of(std::string_view quantity);

struct SpeciesStyle {
  std::uint32_t colour;  ///< 0xRRGGBB
  float size;            ///< of 1 for the largest
};
/// Elements have their usual colours and covalent radii. Other species are of one size.
std::vector<SpeciesStyle> species_styles(const ParticleData& data);

/// Each is one of quantities_of() or of measure_names(), or else empty.
struct Styling {
  std::string size_by;  ///< radius is taken as it is, species by their styles, and any other is spread over a range
  std::string filter_by;
  Range filter;              ///< what is drawn, with both ends
  double full_colour = 255;  ///< in a column `colour`
};

/// Queues it, if there is anything to do. A sphere that is filtered out gets a radius of 0. `summary` may be null.
void style_spheres(const Search& search, const Request& request, const DrawBuffers& buffers, bool next,
                   Summary* summary);

/// Queues a copy of the selected particle's quantities into the summary.
void sample_selected(const Search& search, std::span<const std::string> names, Summary* summary);

}  // namespace cellglass
