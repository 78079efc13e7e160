#include "engine/space/particles.hpp"

#include <algorithm>
#include <cstring>
#include <numeric>

#include "engine/core/errors.hpp"
#include "engine/core/random.hpp"
#include "engine/core/text.hpp"
#include "engine/device/launch.hpp"

namespace cellglass {
namespace {

/// "reorder": each place in memory fetches every attribute of the particle that belongs there.
struct Gather {
  Carrier carrier;
  const Index* order;
  const std::uint32_t* only_if;
  bool is_move;  ///< of particles that stay where they are

  KernelInfo describe() const {
    return KernelInfo(is_move ? StageRole::move : StageRole::reorder)
        .reads(order, only_if, carrier.sources())
        .writes(carrier.targets());
  }
  CELLGLASS_HD void operator()(Index place) const {
    const Index source = order != nullptr && (only_if == nullptr || *only_if != 0) ? order[place] : place;
    carrier.copy(place, source, load(carrier.from + source));
  }
};

}  // namespace

void check_particle_count(std::uint64_t count) {
  if (count <= most_particles) return;
  throw CapacityError(with_commas(count) + " particles are too many; the limit is " + with_commas(most_particles));
}

Particles::Particles(Device& device, const Box& box, std::size_t count)
    : device_(&device), box_(box), size_(static_cast<Index>(count)) {
  check_particle_count(count);
  carry<Position>("position");
}

Particles::Particles(Device& device, const Box& box, std::span<const Vec3d> points)
    : Particles(device, box, points.size()) {
  box.check_points(points);
  const Carried<Position> arrays = positions();
  std::vector<Position> encoded(size_);
  for (Index i = 0; i < size_; ++i) encoded[i] = encode(box, points[i], i);
  for (Position* array : {arrays.current, arrays.next})
    device.copy_now(array, encoded.data(), size_ * sizeof(Position));
  note_current_written(true);
}

const Particles::Attribute* Particles::attribute(std::string_view name) const {
  const auto found = std::ranges::find(attributes_, name, &Attribute::name);
  return found == attributes_.end() ? nullptr : &*found;
}

const Particles::Attribute& Particles::declared(std::string_view name) const {
  const Attribute* found = attribute(name);
  if (found == nullptr) throw InputError("the particles have no attribute '" + std::string(name) + "'");
  return *found;
}

void Particles::declare(Attribute attribute, const std::optional<ColumnList>& columns) {
  const std::string name = attribute.name;
  if (columns) attribute.columns = *columns;
  for (const ColumnInfo& column : attribute.columns) {
    if (column.components < 1 || column.components > 3 || column.offset % size_of(column.scalar) != 0 ||
        column.offset + column.components * size_of(column.scalar) > attribute.width) {
      throw Error("the column '" + std::string(column.name) + "' does not fit in the attribute '" + name + "'");
    }
  }
  if (const auto old = std::ranges::find(attributes_, name, &Attribute::name); old != attributes_.end()) {
    if (old->width != attribute.width || old->kind != attribute.kind)
      throw Error("the attribute '" + name + "' is declared in two ways");
    if (columns) old->columns = *columns;
    return;
  }
  // Positions are always written before they are read, and a short query would notice their being cleared.
  const Memory memory = attributes_.empty() && device_->options().pooled ? Memory::uncleared : Memory::device;
  attribute.current = {*device_, attribute.label, size_ * attribute.width, memory};
  if (attribute.kind == Kind::carried) attribute.next = {*device_, attribute.name, size_ * attribute.width, memory};
  attributes_.push_back(std::move(attribute));
}

Carrier Particles::carrier_of_group(int group, bool to_next) const {
  const auto [current, next] = positions();
  Carrier carrier{.to = to_next ? next : current, .from = to_next ? current : next};
  int seen = 0;
  for (const Attribute& a : std::span(attributes_).subspan(1)) {
    if (a.kind != Kind::carried || seen++ / Carrier::most_columns != group) continue;
    carrier.columns[carrier.column_count++] = {(to_next ? a.next : a.current).data(),
                                               (to_next ? a.current : a.next).data(), static_cast<Index>(a.width)};
  }
  return carrier;
}

void Particles::exchange_copies() {
  for (Attribute& attribute : attributes_) {
    if (attribute.kind == Kind::carried) std::swap(attribute.current, attribute.next);
  }
}

void Particles::gather(const char* label, int first_group, const Index* order, const std::uint32_t* only_if,
                       bool to_next) {
  for (int group = first_group;; ++group) {
    const Carrier carrier = carrier_of_group(group, to_next);
    if (group > 0 && carrier.column_count == 0) return;
    const std::size_t bytes = carrier.bytes() + (order != nullptr ? sizeof(Index) : 0);
    launch(*device_, {label, bytes * size_}, size_, Gather{carrier, order, only_if, to_next});
  }
}

void Particles::reorder(const Index* order, const std::uint32_t* only_if) {
  gather("reorder", 0, order, only_if, false);
  note_current_written(order == nullptr);
}

void Particles::note_current_written(bool is_plain_copy) {
  if (!is_plain_copy || !next_is_current_) ++arrangement_;
  next_is_current_ = is_plain_copy;
}

void Particles::copy_to_next() {
  gather("move", 0, nullptr, nullptr, true);
  next_is_current_ = true;
}

void Particles::shuffle(std::uint64_t seed) {
  std::vector<Index> order(size_);
  std::iota(order.begin(), order.end(), 0);
  Random random(seed, 0);
  for (Index i = size_; i > 1; --i) std::swap(order[i - 1], order[random.bits() % i]);
  const Buffer<Index> on_device(*device_, "permutation", order);
  reorder(on_device.data());
  copy_to_next();
}

void Particles::refit(double margin, double slack) {
  std::vector<Position> next = download(*device_, positions().next, size_);
  std::vector<Vec3d> points(size_);
  for (Index i = 0; i < size_; ++i) points[i] = decode(box_, next[i]);
  box_ = box_.enclosing(points, margin, slack);
  for (Index i = 0; i < size_; ++i) next[i] = encode(box_, points[i], next[i].id);
  device_->copy_now(positions().next, next.data(), size_ * sizeof(Position));
  note_next_written();
}

std::vector<Vec3d> Particles::points() const {
  std::vector<Vec3d> points(size_);
  for (const Position& p : download(*device_, positions().current, size_)) points[p.id] = decode(box_, p);
  return points;
}

std::vector<std::byte> Particles::bytes_by_id(std::string_view name) const {
  const Attribute& a = declared(name);
  std::vector<std::byte> values = a.current.download();
  if (a.is_by_id()) return values;
  const std::vector<Position> current = download(*device_, positions().current, size_);
  std::vector<std::byte> ordered(values.size());
  for (Index i = 0; i < size_; ++i) std::memcpy(&ordered[current[i].id * a.width], &values[i * a.width], a.width);
  return ordered;
}

void Particles::assign_by_id(std::string_view name, std::span<const std::byte> values) {
  const Attribute& a = declared(name);
  if (values.size() != a.current.size())
    throw InputError("the values of '" + std::string(name) + "' have the wrong size");
  std::vector<std::byte> ordered(values.begin(), values.end());
  if (!a.is_by_id() && name != "position") {
    const std::vector<Position> current = download(*device_, positions().current, size_);
    for (Index i = 0; i < size_; ++i) std::memcpy(&ordered[i * a.width], &values[current[i].id * a.width], a.width);
  }
  device_->copy_now(a.current.data(), ordered.data(), ordered.size());
  if (name == "position") note_current_written(false);
}

std::uint64_t Particles::hash() const {
  std::uint64_t hash = scramble(size_);
  for (const Attribute& a : attributes_) {
    if (a.kind != Kind::carried) continue;
    const std::vector<std::byte> bytes = bytes_by_id(a.name);
    for (std::size_t at = 0; at < bytes.size(); at += sizeof(std::uint32_t)) {
      std::uint32_t word = 0;
      std::memcpy(&word, &bytes[at], sizeof word);
      hash = scramble(hash ^ word);
    }
  }
  return hash;
}

}  // namespace cellglass
