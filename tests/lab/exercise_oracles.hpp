// Each built-in exercise solved serially on the host, from its statement. Where any order is right, they take the
// particles backwards, which is not the interpreter's order.
#pragma once

#include <algorithm>
#include <cmath>

#include "engine/lab/exercises/values.hpp"

namespace cellglass::lab {

class OracleData {
 public:
  explicit OracleData(CaseValues& values) : values_(values) {}

  double real(std::string_view name, int place = 0, int component = 0) { return find(name).at(place, component); }
  int whole(std::string_view name, int place = 0) { return static_cast<int>(real(name, place)); }
  void put(std::string_view name, int place, double number, int component = 0) {
    CaseValue& value = find(name);
    value.set(place, component, number);
    if (!value.array.initialised.empty())
      std::fill_n(value.array.initialised.begin() + place * std::ptrdiff_t(value.type.bytes()), value.type.bytes(),
                  true);
  }
  /// Returns the value from before.
  int increment(std::string_view name, int place) {
    put(name, place, real(name, place) + 1);
    return whole(name, place) - 1;
  }
  Vec3d point(std::string_view name, int place) {
    return {real(name, place, 0), real(name, place, 1), real(name, place, 2)};
  }

 private:
  CaseValue& find(std::string_view name) {
    return values_.at(
        std::ranges::find(values_, name, [](const CaseValue& one) -> std::string_view { return one.array.name; }) -
        values_.begin());
  }

  CaseValues& values_;
};

namespace oracles {

inline void move(OracleData& d, int i) { d.put("moved", i, d.real("x", i) + d.real("v", i) * d.real("dt")); }

inline void cell_keys(OracleData& d, int i) {
  int key = 0;
  for (int axis = 2; axis >= 0; --axis) {
    int cell = 0;
    while (cell + 1 < d.whole("side") && d.real("positions", i, axis) >= (cell + 1) * d.real("cell_size")) ++cell;
    key = key * d.whole("side") + cell;
  }
  d.put("keys", i, key);
}

inline void count(OracleData& d, int i) { d.increment("counts", d.whole("keys", i)); }

template <int length>
void scan(OracleData& d, int first) {
  if (first % length != 0) return;
  for (int i = first, sum = 0; i < std::min(first + length, d.whole("n")); sum += d.whole("counts", i++))
    d.put("offsets", i, sum);
}

inline void fill(OracleData& d, int i) {
  const int key = d.whole("keys", i);
  d.put("content", d.whole("offsets", key) + d.increment("cursors", key), i);
}

inline void reorder(OracleData& d, int i) {
  for (int c = 0; c < 4; ++c) d.put("sorted", d.whole("destinations", i), d.real("positions", i, c), c);
}

inline void slot_table(OracleData& d, int i) {
  const int key = d.whole("keys", i), slot = d.increment("counts", key);
  if (slot < d.whole("capacity")) d.put("table", slot * d.whole("cells") + key, i);
}

inline void morton_keys(OracleData& d, int i) {
  const int cell[] = {d.whole("x", i), d.whole("y", i), d.whole("z", i)};
  int key = 0;
  for (int bit = 0; bit < 30; ++bit) key |= (cell[bit % 3] >> (bit / 3) & 1) << bit;
  d.put("keys", i, key);
}

inline void histogram(OracleData& d, int i) {
  const double bin = d.real("values", i) / d.real("width");
  if (bin >= 0 && bin < d.real("bins")) d.increment("counts", static_cast<int>(bin));
}

inline void histogram_edges(OracleData& d, int i) {
  const double value = d.real("values", i);
  const int bins = d.whole("bins");
  int passed = 0;
  while (passed <= bins && d.real("edges", passed) <= value) ++passed;
  if (passed >= 1 && passed <= bins) d.increment("counts", passed - 1);
}

inline void neighbours(OracleData& d, int first) {
  if (first != 0) return;
  std::vector<Vec3d> points(d.whole("n"));
  for (int i = 0; i < d.whole("n"); ++i) points[i] = d.point("positions", i);
  for (int i = 0; i < d.whole("n"); ++i) {
    const auto near = std::ranges::count_if(points, [&](Vec3d q) { return dot(q - points[i], q - points[i]) < 1; });
    d.put("neighbours", i, static_cast<double>(near - 1));
  }
}

inline void all_pairs(OracleData& d, int i) {
  const Vec3d own = d.point("bodies", i);
  const double softening = d.real("softening");
  Vec3d sum{};
  for (int j = d.whole("n"); j-- > 0;) {
    const Vec3d apart = d.point("bodies", j) - own;
    sum = sum + apart * (d.real("bodies", j, 3) / std::pow(dot(apart, apart) + softening * softening, 1.5));
  }
  for (int c = 0; c < 3; ++c) d.put("accelerations", i, sum[c], c);
}

inline void block_map(OracleData& d, int i) {
  const int key = d.whole("keys", i), capacity = d.whole("capacity");
  int slot = static_cast<int>((static_cast<std::uint32_t>(key) * 2654435761U) >> 10) % capacity;
  while (d.whole("table", slot) != key && d.whole("table", slot) != -1) slot = (slot + 1) % capacity;
  if (d.whole("table", slot) == key) return;
  d.put("table", slot, key);
  d.put("numbers", slot, d.increment("used", 0));
}

}  // namespace oracles

inline CaseValues solved_on_host(const std::string& exercise, CaseValues values) {
  const std::map<std::string, void (*)(OracleData&, int)> steps{{"move", oracles::move},
                                                                {"cell-keys", oracles::cell_keys},
                                                                {"count", oracles::count},
                                                                {"block-scan", oracles::scan<256>},
                                                                {"grid-scan", oracles::scan<1 << 30>},
                                                                {"fill", oracles::fill},
                                                                {"reorder", oracles::reorder},
                                                                {"slot-table", oracles::slot_table},
                                                                {"morton-keys", oracles::morton_keys},
                                                                {"histogram", oracles::histogram},
                                                                {"histogram-edges", oracles::histogram_edges},
                                                                {"warp-aggregation", oracles::count},
                                                                {"neighbours", oracles::neighbours},
                                                                {"all-pairs", oracles::all_pairs},
                                                                {"block-map", oracles::block_map}};
  const auto step = steps.at(exercise);
  OracleData data(values);
  for (int i = data.whole("n"); i-- > 0;) step(data, i);
  return values;
}

}  // namespace cellglass::lab
