// Deprecated: include engine/search/sort_rows.hpp.
#pragma once

#include "engine/search/sort_rows.hpp"

namespace cellglass {

template <class View>
using SettleRows [[deprecated("use SortRows")]] = SortRows<View>;

template <class View>
[[deprecated("use sort_rows")]] void settle(Device& device, const View& view, const Position* positions) {
  sort_rows(device, view, positions);
}

}  // namespace cellglass
