// The contract of a spatial index: it yields the candidates near any point. Having cells is optional.
#pragma once

#include <concepts>

#include "engine/search/options.hpp"

namespace cellglass {
namespace detail {

struct AnyVisitor {
  CELLGLASS_HD void operator()(Index /*j*/) const {}
};

}  // namespace detail

/// What kernels see. `for_each_near(p, visit)` calls `visit(j)` once for every point j within the cutoff of p, and for
/// any others that it cannot rule out, and returns how many calls it made.
template <class View>
concept IndexView = std::is_trivially_copyable_v<View> && requires(const View view, Position p) {
  { view.for_each_near(p, detail::AnyVisitor()) } -> std::same_as<Index>;
};

/// What a self-join reads: the candidates of the indexed point i, from numbered rows that the panels can show.
/// `for_each_candidate` may visit i itself, but leaves it out of the count that it returns.
template <class View>
concept SelfJoinView = std::is_trivially_copyable_v<View> && requires(const View view, Index i, Position p) {
  { view.for_each_candidate(i, p, detail::AnyVisitor()) } -> std::same_as<Index>;
  { view.keys() } -> std::same_as<Index>;
  { view.key_of(i, p) } -> std::same_as<Index>;
  { view.row(i) } -> std::same_as<StridedSpan<Index>>;
  { view.content() } -> std::same_as<const Index*>;
};

/// An index whose rows are the cells of a grid.
template <class View>
concept CellView = IndexView<View> && SelfJoinView<View> && requires(const View view, Index key) {
  { view.grid } -> std::convertible_to<Grid>;
  { view.cell_at(key) } -> std::same_as<Cell>;
  view.for_each_member(key, detail::AnyVisitor());
};

template <class Structure>
concept HasCells = requires(const Structure structure) {
  { structure.cells() } -> CellView;
};

/// `build()` queues kernels that index the points as they then lie. A structure may also have `bool grow(const
/// Fault&)`, to answer an overflow that it raised; `arrays()`, to name its buffers; and a static `summary`, for the
/// panels.
template <class Structure>
concept SpatialIndex =
    std::constructible_from<Structure, IndexedPoints, const SearchOptions&> && requires(Structure structure) {
      { Structure::name } -> std::convertible_to<const char*>;
      structure.build();
    } && (HasCells<Structure> || requires(const Structure structure) {
      { structure.view() } -> IndexView;
    });

/// A structure that Search holds by type, so that every neighbour loop is compiled for it. Its build also takes the
/// particles from their next copy to their current one.
template <class Structure>
concept SearchStructure = HasCells<Structure> && requires(Structure structure, Fault fault) {
  structure.build();
  { structure.grow(fault) } -> std::same_as<bool>;
  { structure.view() } -> SelfJoinView;
  { structure.arrays() } -> std::same_as<std::vector<ArrayInfo>>;
  { structure.describe() } -> std::same_as<StructureInfo>;
};

}  // namespace cellglass
