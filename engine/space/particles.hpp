// Per-particle arrays. Whatever is declared as carried follows its particle through every reordering.
#pragma once

#include <algorithm>
#include <optional>
#include <set>
#include <string_view>

#include "engine/compat/conventions.hpp"
#include "engine/device/buffer.hpp"
#include "engine/space/carrier.hpp"
#include "engine/space/column.hpp"
#include "engine/space/particle_data.hpp"

namespace cellglass {

inline constexpr Index most_particles = 500'000'000;

/// A carried attribute is held twice, and neither array ever moves. It is double buffering: a step's move reads
/// `current` and writes `next`; the rebuild reads `next` and writes `current` in its own order. So any rebuild can be
/// run again.
template <class T>
struct Carried {
  T* current = nullptr;
  union {
    T* next;  // nvcc refuses an initialiser here, so write Carried<T>{}
    [[deprecated("use next")]] T* staged;
  };
};

class Particles {
 public:
  [[deprecated("there is no limit")]] static constexpr int most_carried = Carrier::most_columns + 1;

  /// Point k gets id k. Positions start in both arrays.
  Particles(Device& device, const Box& box, std::span<const Vec3d> points);
  /// Particles that have no positions yet: write their next copy before a search is built.
  Particles(Device& device, const Box& box, std::size_t count);

  Device& device() const { return *device_; }
  Index size() const { return size_; }
  const Box& box() const { return box_; }
  Carried<Position> positions() const { return carried<Position>("position"); }

  /// Declares an attribute that starts at zero. The name must outlive the particles. With no `columns`, a
  /// number or a Vec3 is one column of the same name. Declaring an attribute again may give it other columns.
  template <class T>
  Carried<T> carry(const char* name, const std::optional<ColumnList>& columns = {}) {
    static_assert(sizeof(T) % 4 == 0);
    declare<T>(name, Kind::carried, columns);
    return carried<T>(name);
  }

  /// Declares an attribute that is worked out afresh after each reordering, in the current order, and so is held once.
  template <class T>
  T* derive(const char* name, const std::optional<ColumnList>& columns = {}) {
    declare<T>(name, Kind::derived, columns);
    return find<T>(name);
  }

  /// The same for one that only describes the particles, and so is no part of a checkpoint.
  template <class T>
  T* annotate(const char* name, const std::optional<ColumnList>& columns = {}) {
    declare<T>(name, Kind::annotation, columns);
    return find<T>(name);
  }

  /// Declares an attribute that is indexed by id, and so stays where it is. That suits a large one that few read.
  template <class T>
  T* keep_by_id(const char* name, const std::optional<ColumnList>& columns = {}) {
    declare<T>(name, Kind::by_id, columns);
    return find<T>(name);
  }

  /// An annotation whose name is only known as the program runs.
  template <class T>
  T* annotate_as(const std::string& name) {
    const char* kept = names_.insert(name).first->c_str();
    declare({kept, sizeof(T), Kind::annotation, {}, {}, scalar_type_of<T>(), {ColumnInfo::of<T>(kept)}, "measures"},
            {});
    return find<T>(name);
  }

  /// Waits, and replaces what a file says about the particles, or takes it away. Its columns and `species` become
  /// columns here, in 32 bits, unless a model has one of the same name. They are no part of the state.
  void attach(std::shared_ptr<const ParticleData> data);
  const std::shared_ptr<const ParticleData>& data() const { return data_; }

  /// The current array of an attribute, or null if nobody has declared it.
  template <class T>
  T* find(std::string_view name) const {
    return carried<T>(name).current;
  }

  /// Every attribute's columns, in the order that they were declared.
  ColumnList columns() const;
  ColumnView column(std::string_view name) const;
  /// Waits. In id order, with a particle's components side by side. Throws InputError if there is no such column.
  std::vector<double> column_by_id(std::string_view name) const;
  /// Both copies of every attribute.
  std::vector<ArrayInfo> arrays() const;

  /// Queues `current[k] = next[order[k]]` for everything carried. With no order, or while `*only_if` is zero,
  /// the particles keep their places.
  void reorder(const Index* order, const std::uint32_t* only_if = nullptr);
  /// For a kernel that does the reordering itself, from next to current, or the other way. A carrier holds the
  /// positions and the first few attributes, so follow that kernel with reorder_the_rest(), which as a rule launches
  /// nothing.
  Carrier carrier(bool to_next = false) const { return carrier_of_group(0, to_next); }
  void reorder_the_rest(const Index* order) { gather("reorder", 1, order, nullptr, false); }
  /// Queues a copy from current to next, for a rebuild with no move before it.
  void copy_to_next();
  [[deprecated("use copy_to_next")]] void stage() { copy_to_next(); }
  /// Gives each copy the other's name, for recording a step that runs the other way. Call it again afterwards.
  void exchange_copies();
  /// Waits, and puts the next copy of the particles into a random order.
  void shuffle(std::uint64_t seed);

  /// A search is valid only for the arrangement that it was built for. The number changes whenever the current
  /// positions are rewritten, and is zero until there are any.
  std::uint64_t arrangement() const { return arrangement_; }
  /// For code that writes the current positions itself. A plain copy of next positions that have not changed since the
  /// last such copy leaves the arrangement as it was.
  void note_current_written(bool is_plain_copy);
  /// For code that writes the next positions itself.
  void note_next_written() { next_is_current_ = false; }

  /// Stretches the particles with their box, which must keep its kinds of boundary.
  void rescale(const Box& box) { box_ = box; }
  /// Waits, and fits the open axes of the box round the next positions, which stay where they are in space.
  void refit(double margin, double slack);

  /// These wait. They give the current state in id order.
  std::vector<Vec3d> points() const;
  std::vector<std::byte> bytes_by_id(std::string_view name) const;
  template <class T>
  std::vector<T> values_by_id(std::string_view name) const {
    const std::vector<std::byte> bytes = bytes_by_id(name);
    std::vector<T> values(bytes.size() / sizeof(T));
    std::copy(bytes.begin(), bytes.end(), reinterpret_cast<std::byte*>(values.data()));
    return values;
  }
  /// Of the positions and every carried attribute.
  std::uint64_t hash() const;

  /// Waits, and writes an attribute's current array from values in id order. Positions put the particles in id order.
  void assign_by_id(std::string_view name, std::span<const std::byte> values);

  enum class Kind : std::uint8_t { carried, by_id, derived, annotation, from_file };
  struct Attribute {
    const char* name;
    std::size_t width;
    Kind kind;
    Buffer<std::byte> current, next;
    ScalarType scalar;
    ColumnList columns;
    const char* label = name;  ///< in the accounts of memory, which outlive the particles

    bool lasts() const { return kind == Kind::carried || kind == Kind::by_id; }
    bool is_by_id() const { return kind == Kind::by_id || kind == Kind::from_file; }
    bool is_state() const { return kind != Kind::annotation && kind != Kind::from_file; }
  };
  std::span<const Attribute> attributes() const { return attributes_; }

 private:
  template <class T>
  Carried<T> carried(std::string_view name) const {
    const Attribute* found = attribute(name);
    if (found == nullptr) return {};
    assert(found->width == sizeof(T));
    return {reinterpret_cast<T*>(found->current.data()), reinterpret_cast<T*>(found->next.data())};
  }

  const Attribute* attribute(std::string_view name) const;
  const Attribute& declared(std::string_view name) const;
  template <class T>
  void declare(const char* name, Kind kind, const std::optional<ColumnList>& columns) {
    Attribute attribute{.name = name, .width = sizeof(T), .kind = kind, .scalar = scalar_type_of<T>()};
    if constexpr (std::is_same_v<T, Packed>) attribute.columns = detail::conventional_columns(name);
    if constexpr ((std::is_arithmetic_v<T> && sizeof(T) == size_of(scalar_type_of<T>())) || std::is_same_v<T, Vec3>)
      attribute.columns = {ColumnInfo::of<T>(name)};
    declare(std::move(attribute), columns);
  }
  void declare(Attribute attribute, const std::optional<ColumnList>& columns);
  std::pair<const Attribute*, const ColumnInfo*> find_column(std::string_view name) const;
  template <class T, class ValueAt>
  void attach_column(const std::string& name, int components, const ValueAt& value_at);
  Carrier carrier_of_group(int group, bool to_next) const;
  void gather(const char* label, int first_group, const Index* order, const std::uint32_t* only_if, bool to_next);

  Device* device_;
  Box box_;
  Index size_;
  std::vector<Attribute> attributes_;
  std::set<std::string> names_;  ///< of the attributes that have none in the source
  std::shared_ptr<const ParticleData> data_;
  std::uint64_t arrangement_ = 0;
  bool next_is_current_ = false;
};

/// Throws CapacityError for more particles than the engine's indices allow.
void check_particle_count(std::uint64_t count);

}  // namespace cellglass

#include "engine/compat/particles.hpp"
