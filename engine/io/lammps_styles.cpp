#include "engine/io/lammps_styles.hpp"

#include <algorithm>
#include <format>

#include "engine/core/text.hpp"

namespace cellglass {
namespace {

// Dielectric and template are each here twice: as LAMMPS's examples have them, and as its manual does.
constexpr auto atom_styles = std::to_array<AtomStyle>({
    {"atomic", "itxyz"},
    {"charge", "itrxyz"},
    {"molecular", "iitxyz"},
    {"full", "iitrxyz"},
    {"sphere", "itrrxyz"},
    {"hybrid", "itxyz+"},
    {"amoeba", "iitrxyz"},
    {"angle", "iitxyz"},
    {"apip", "itxyz"},
    {"body", "itfrxyz"},
    {"bond", "iitxyz"},
    {"bpm/sphere", "iitrrxyz"},
    {"dielectric", "iitrxyzrrrrrrrr"},
    {"dielectric", "itrxyzrrrrrrrr"},
    {"dipole", "itrxyzrrr"},
    {"dpd", "itrxyz"},
    {"edpd", "itrrxyz"},
    {"electron", "itrirxyz"},
    {"ellipsoid", "itfrxyz"},
    {"line", "iitfrxyz"},
    {"mdpd", "itrxyz"},
    {"meso", "itrrrxyz"},
    {"mesont", "iitiirrrixyz"},
    {"oxdna", "itxyz"},
    {"peri", "itrrxyz"},
    {"rheo", "itirxyz"},
    {"rheo/thermal", "itirrxyz"},
    {"smd", "itirrrrrrrxyz"},
    {"sph", "itrrrxyz"},
    {"spin", "itxyzrrrr"},
    {"tdpd", "itxyz+"},
    {"template", "iiiitxyz"},
    {"template", "itiiixyz"},
    {"tri", "iitfrxyz"},
    {"wavepacket", "itririrrxyz"},
});

constexpr std::size_t image_flags = 3;
constexpr std::size_t places_compared = 1000;

}  // namespace

bool AtomStyle::fits(std::size_t width) const {
  // A hybrid's parts may add no columns at all.
  if (columns.ends_with('+')) return width >= columns.size() - 1;
  return width == columns.size() || width == columns.size() + image_flags;
}

std::string_view AtomStyle::heading(std::size_t column, std::size_t width) const {
  const std::size_t type = columns.find('t');
  if (column == 0 || column == type) return column == 0 ? "id" : "type";
  if (column == 1) return "molecule";
  if (column >= columns.size() && !columns.ends_with('+') && width == columns.size() + image_flags)
    return std::array{"ix", "iy", "iz"}[column - columns.size()];
  if (name.ends_with("sphere") && column < x_column()) return column == type + 1 ? "diameter" : "density";
  constexpr std::array charged{"charge", "full", "amoeba", "dielectric", "dipole", "electron", "wavepacket"};
  return column == type + 1 && std::ranges::count(charged, name) > 0 ? "charge" : "";
}

std::vector<std::string> atom_style_names() {
  std::set<std::string> names;
  for (const AtomStyle& style : atom_styles) names.emplace(style.name);
  return {names.begin(), names.end()};
}

std::string atom_style_in(std::string_view text) {
  text = trimmed(text);
  std::string name = lower_case(text.substr(0, text.find_first_of(" \t:,;")));
  name = name.substr(0, name.find("/kk"));
  return std::ranges::count(atom_styles, name, &AtomStyle::name) > 0 ? name : "";
}

const AtomStyle* find_atom_style(std::string_view name, std::size_t width) {
  const auto* found = std::ranges::find_if(
      atom_styles, [&](const AtomStyle& style) { return style.name == name && style.fits(width); });
  return found == atom_styles.end() ? nullptr : found;
}

bool AtomStyleFinder::Reading::is_rare() const {
  return std::ranges::all_of(
      styles, [](const AtomStyle* style) { return style->columns.ends_with('+') || style->name == "spin"; });
}

bool AtomStyleFinder::Reading::agrees_on_type() const {
  return std::ranges::all_of(
      styles, [&](const AtomStyle* style) { return style->columns.find('t') == styles[0]->columns.find('t'); });
}

bool AtomStyleFinder::is_in_doubt() const {
  return readings_.size() > 1 || (readings_.size() == 1 && (readings_[0].is_rare() || !readings_[0].agrees_on_type()));
}

const std::vector<const AtomStyle*>& AtomStyleFinder::styles_with_x_in(std::size_t column) const {
  return std::ranges::find(readings_, column, &Reading::x_column)->styles;
}

AtomStyleFinder::AtomStyleFinder(std::size_t width, double types, const LammpsCell& cell)
    : types_(types), cell_(cell), values_(width) {
  for (const AtomStyle& style : atom_styles) {
    if (!style.fits(width)) continue;
    auto reading = std::ranges::find(readings_, style.x_column(), &Reading::x_column);
    if (reading == readings_.end()) reading = readings_.insert(reading, Reading{.x_column = style.x_column()});
    reading->styles.push_back(&style);
  }
  std::ranges::sort(readings_, {}, &Reading::x_column);
}

bool AtomStyleFinder::allows(const AtomStyle& style, const std::vector<std::string_view>& row) const {
  for (std::size_t k = 0; k < row.size(); ++k) {
    const char kind = k < style.columns.size() ? style.columns[k] : 'i';
    if (kind == '+') break;
    const double value = values_[k];
    const bool whole = value == std::floor(value);
    const bool is_label = std::isnan(value) && (row[k][0] < '0' || row[k][0] > '9');
    if (kind == 'i' && !whole) return false;
    if (kind == 'f' && value != 0 && value != 1) return false;
    if (kind == 't' && !is_label && (!whole || value < 1 || value > types_)) return false;
    // A coordinate that is no number is left for the reader to report.
    if (kind == 'r' && std::isnan(value)) return false;
  }
  return true;
}

bool AtomStyleFinder::is_outside(Vec3d point) const {
  Frame::Axes edges = cell_.edges;
  for (int axis = 0; axis < 3; ++axis) {
    if (edges[axis] == Vec3d{}) edges[axis][axis] = 1;
  }
  for (int axis = 0; axis < 3; ++axis) {
    const Vec3d normal = cross(edges[(axis + 1) % 3], edges[(axis + 2) % 3]);
    const double fraction = dot(point - cell_.origin, normal) / dot(edges[axis], normal);
    if (cell_.periodic[axis] && std::abs(fraction - 0.5) > 0.55) return true;
  }
  return false;
}

void AtomStyleFinder::add(const std::vector<std::string_view>& row) {
  for (std::size_t k = 0; k < row.size(); ++k) values_[k] = parse_number(row[k]).value_or(NAN);
  ++rows_;
  for (Reading& reading : readings_) {
    std::erase_if(reading.styles, [&](const AtomStyle* style) { return !allows(*style, row); });
    const Vec3d point{values_[reading.x_column], values_[reading.x_column + 1], values_[reading.x_column + 2]};
    if (!std::isfinite(dot(point, point))) continue;
    reading.outside += is_outside(point) ? 1 : 0;
    if (rows_ <= places_compared) reading.places.insert({point.x, point.y, point.z});
    for (int axis = 0; axis < 3; ++axis) {
      reading.has_decimal_point[axis] |= row[reading.x_column + axis].find('.') != std::string_view::npos;
      reading.low[axis] = std::min(reading.low[axis], point[axis]);
      reading.high[axis] = std::max(reading.high[axis], point[axis]);
    }
  }
  std::erase_if(readings_, [](const Reading& reading) { return reading.styles.empty(); });
}

unsigned AtomStyleFinder::doubts(const Reading& reading) const {
  const Vec3d span = reading.high - reading.low;
  const std::size_t compared = std::min(rows_, places_compared);
  const auto [x_decimal, y_decimal, z_decimal] = reading.has_decimal_point;
  const bool has_integers = !x_decimal || !y_decimal || (!z_decimal && span.z > 0);
  const bool is_lattice = !x_decimal && !y_decimal && !z_decimal && rows_ > 1 && reading.places.size() == compared;
  // A slab across x, followed by a charge, looks just like a charge followed by a slab across z.
  const auto is_slab = [&](const Reading& other) {
    const Vec3d size = other.high - other.low;
    return &other != &reading && 4 * size.z <= std::min(size.x, size.y);
  };
  const bool is_thin = 4 * span.x <= std::min(span.y, span.z) && std::ranges::none_of(readings_, is_slab);
  const std::array signs{
      10 * reading.outside > rows_,          // a tenth of the atoms miss the box
      4 * reading.places.size() < compared,  // they stand on each other, as image flags do
      has_integers && !is_lattice,           // as types and molecules are
      reading.is_rare() && is_thin,          // x hardly varies, as with a charge
  };
  unsigned bits = 0;
  for (const bool sign : signs) bits = 2 * bits + (sign ? 1 : 0);
  return bits;
}

std::optional<std::size_t> AtomStyleFinder::x_column() const {
  for (const Reading& reading : readings_) {
    const unsigned own = doubts(reading);
    // A rival is ruled out if it raises every doubt that this reading does, and another.
    const auto is_ruled_out = [&](const Reading& rival) {
      return &rival == &reading || ((doubts(rival) & own) == own && doubts(rival) != own);
    };
    const bool wins =
        reading.is_rare() ? readings_.size() == 1 && own == 0 : std::ranges::all_of(readings_, is_ruled_out);
    if (wins) return reading.x_column;
  }
  return std::nullopt;
}

std::string AtomStyleFinder::choices() const {
  std::string text;
  for (const Reading& reading : readings_) {
    std::vector<std::string> names;
    for (const AtomStyle* style : reading.styles) {
      if (std::ranges::count(names, style->name) == 0) names.emplace_back(style->name);
    }
    text += std::format("{} {} to {} ({})", text.empty() ? "columns" : " or", reading.x_column + 1,
                        reading.x_column + 3, joined(names));
  }
  return text;
}

}  // namespace cellglass
