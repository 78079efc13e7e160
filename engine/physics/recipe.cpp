#include "engine/physics/recipe.hpp"

#include <algorithm>
#include <numbers>

#include "engine/core/errors.hpp"

namespace cellglass {
namespace {

/// The recipe at `scale` times its size, with whole lengths so that the lattice meets every face squarely.
Layout enlarged(const Recipe& recipe, double scale) {
  Layout layout{.box = recipe.box.scaled(scale)};
  for (int axis = 0; axis < recipe.box.dimensions; ++axis) {
    layout.box.lengths[axis] = std::max(std::round(layout.box.lengths[axis]), 1.0);
  }
  for (const Shape& shape : recipe.obstacles) {
    layout.obstacles.shapes[layout.obstacles.count++] = shape.scaled(static_cast<float>(scale));
  }
  return layout;
}

/// Adds free sites from the bottom up, until there are `count`.
void add_sites(Layout& layout, const Recipe& recipe, double scale, Index count) {
  const int dimensions = layout.box.dimensions;
  const auto distance_to_regions = [&](Vec3 site) {
    float least = recipe.regions.empty() ? 0 : HUGE_VALF;
    for (const Shape& region : recipe.regions) {
      least = std::min(least, region.nearest(site / static_cast<float>(scale), dimensions).distance);
    }
    return least * scale;
  };
  const auto is_blocked = [&](Vec3 site) {
    return std::any_of(layout.obstacles.shapes, layout.obstacles.shapes + layout.obstacles.count,
                       [&](const Shape& obstacle) { return obstacle.nearest(site, dimensions).distance < 0.5F; });
  };
  const Vector3<int> sites = layout.box.lengths.as<int>();
  for (int y = 0; y < sites.y; ++y) {
    for (int z = 0; z < sites.z; ++z) {
      for (int x = 0; x < sites.x && layout.points.size() < count; ++x) {
        const Vec3d site{x + 0.5, y + 0.5, dimensions == 3 ? z + 0.5 : 0};
        const double distance = distance_to_regions(site.as<float>());
        if (distance <= 0 && !is_blocked(site.as<float>())) layout.points.push_back(site);
        x += static_cast<int>(std::clamp<double>(distance - 1, 0, sites.x));  // strides over empty space
      }
    }
  }
}

}  // namespace

void Layout::scale(double factor) {
  box = box.scaled(factor);
  for (Shape& shape : obstacles.shapes) shape = shape.scaled(static_cast<float>(factor));
  for (Vec3d& point : points) point = point * factor;
}

Layout fill_box_with_crystal(const Box& box, Index count) {
  const bool flat = box.dimensions == 2;
  const std::vector<Vec3d> basis = flat ? std::vector<Vec3d>{{0, 0, 0}, {0.5, 0.5, 0}}
                                        : std::vector<Vec3d>{{0, 0, 0}, {0.5, 0.5, 0}, {0.5, 0, 0.5}, {0, 0.5, 0.5}};
  const Vec3d cell_shape{1, flat ? std::numbers::sqrt3 : 1, 1};

  // Cut the box more finely, always along the axis where the unit cell is most stretched, until there are enough sites.
  Vector3<std::uint64_t> cells{1, 1, 1};
  const auto stretch = [&](int axis) {
    return box.lengths[axis] / static_cast<double>(cells[axis]) / cell_shape[axis];
  };
  const auto sites = [&] { return cells.x * cells.y * cells.z * basis.size(); };
  while (sites() < count) {
    int widest = 0;
    for (int axis = 1; axis < box.dimensions; ++axis) widest = stretch(axis) > stretch(widest) ? axis : widest;
    ++cells[widest];
  }

  Layout layout{.box = box};
  layout.points.reserve(count);
  for (std::uint64_t k = 0; k < count; ++k) {
    const std::uint64_t site = k * sites() / count;
    const std::uint64_t cell = site / basis.size();
    const Vector3<std::uint64_t> corner{cell % cells.x, cell / cells.x % cells.y, cell / cells.x / cells.y};
    Vec3d shares = corner.as<double>() + basis[site % basis.size()] + Vec3d{0.25, 0.25, flat ? 0 : 0.25};
    for (int axis = 0; axis < 3; ++axis) shares[axis] /= static_cast<double>(cells[axis]);
    layout.points.push_back(box.point_at(shares));
  }
  return layout;
}

Layout fill_regions(const Recipe& recipe, Index count) {
  if (recipe.points) return {.box = recipe.box, .points = *recipe.points};
  if (recipe.obstacles.size() > Obstacles::most) throw InputError("a scene has at most 16 obstacles");
  const double root = 1.0 / recipe.box.dimensions;
  const double fullest = std::pow(std::max(count, 1U) / recipe.box.volume(), root);
  for (double scale = fullest; scale <= fullest * std::pow(2000, root);) {
    Layout layout = enlarged(recipe, scale);
    add_sites(layout, recipe, scale, count);
    if (layout.points.size() == count) return layout;
    // Creep up on the answer, so as not to pass the smallest scale that works by much.
    const double shortfall = count / std::max<double>(static_cast<double>(layout.points.size()), count / 8.0);
    scale *= std::max(std::pow(shortfall, 0.8 * root), 1.004);
  }
  throw InputError(
      "the regions leave no room for particles: they must cover a thousandth of the box, clear of obstacles");
}

}  // namespace cellglass
