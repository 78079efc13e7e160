// Models that declare no columns for a Packed attribute rely on what the first release assumed of it.
#pragma once

#include <string_view>

#include "engine/space/column.hpp"

namespace cellglass::detail {

inline ColumnList conventional_columns(std::string_view attribute) {
  if (attribute == "velocity") return {ColumnInfo::vector_part("velocity"), ColumnInfo::scalar_part("mass")};
  if (attribute == "force") return {ColumnInfo::vector_part("force"), ColumnInfo::scalar_part("potential")};
  return {};
}

}  // namespace cellglass::detail
