// A one-to-many association: row k of `content` runs from offsets[k] to offsets[k + 1].
// The idea is that of CMS's OneToManyAssoc. associate.hpp has the kernels that build one.
#pragma once

#include "engine/device/buffer.hpp"

namespace cellglass {

/// What kernels see. While it is being built, `offsets` holds counts, then the ends of rows, and at last their starts.
template <class Value = Index, class Counter = std::uint32_t>
struct AssociationView {
  Counter* offsets = nullptr;  ///< keys + 1 of them
  Value* content = nullptr;    ///< null in an association that only counts
  Index keys = 0;
  Counter capacity = 0;

  // Building: zero the offsets, count, scan them, fill.

  CELLGLASS_HD void count(Index key) const { warp_aggregated_add<1>(offsets, key); }
  CELLGLASS_HD void count(Index key, Counter entries) const { atomic_add(offsets[key], entries); }

  /// False if there was no room. The offsets come out right all the same, and needed() says how much was wanted.
  CELLGLASS_HD bool fill(Index key, Value value) const {
    const Counter place = warp_aggregated_add<-1>(offsets, key);
    if (place < capacity) content[place] = value;
    return place < capacity;
  }

  /// Room for several entries of one row at once; it is empty if they do not fit.
  CELLGLASS_HD StridedSpan<Value> claim(Index key, Counter entries) const {
    const Counter end = atomic_add(offsets[key], Counter{0} - entries);
    return end <= capacity ? StridedSpan<Value>{content + (end - entries), entries} : StridedSpan<Value>{};
  }

  // Reading.

  CELLGLASS_HD Counter needed() const { return offsets[keys]; }
  CELLGLASS_HD Counter size() const { return offsets[keys] - offsets[0]; }
  CELLGLASS_HD Counter size(Index key) const { return offsets[key + 1] - offsets[key]; }
  CELLGLASS_HD StridedSpan<Value> all() const { return {content + offsets[0], size()}; }
  CELLGLASS_HD StridedSpan<Value> row(Index key) const { return between(key, key); }

  /// The rows from `first` to `last`, both included, which lie one after another.
  CELLGLASS_HD StridedSpan<Value> between(Index first, Index last) const {
    return {content + offsets[first], offsets[last + 1] - offsets[first]};
  }

  /// The rows within `reach` keys of `key`. With a histogram's bins as keys, these are the entries near a value.
  CELLGLASS_HD StridedSpan<Value> near(Index key, Index reach) const {
    return between(key - min(key, reach), key + min(keys - 1 - key, reach));
  }

  RowLayout layout() const { return RowLayout::from_offsets(offsets, keys); }

  /// One of several associations that are built together, with key k of segment s stored as s * keys_each + k.
  CELLGLASS_HD AssociationView segment(Index which, Index keys_each) const {
    return {offsets + std::size_t{which} * keys_each, content, keys_each, capacity};
  }
};

/// Builds an association in one pass, when each thread has a whole row and any key will do for it.
template <class Value>
struct BulkFill {
  AssociationView<Value> target;
  /// Rows in the high half and entries in the low, so that one atomic claims both. Starts at zero.
  /// It counts on past the capacity, up to 2^32 entries.
  std::uint64_t* cursor = nullptr;

  /// The key that the row was given, or no_index if there was no room.
  template <class Row>
  CELLGLASS_HD Index append(const Row& row) const {
    const std::uint64_t before = atomic_add(*cursor, (std::uint64_t{1} << 32) + row.size());
    const auto key = static_cast<Index>(before >> 32);
    const auto start = static_cast<Index>(before);
    if (key <= target.keys) target.offsets[key] = start;
    if (key >= target.keys || start + row.size() > target.capacity) return no_index;
    for (std::size_t k = 0; k < row.size(); ++k) target.content[start + k] = row[k];
    return key;
  }

  CELLGLASS_HD Index rows() const { return static_cast<Index>(*cursor >> 32); }
  CELLGLASS_HD Index entries() const { return static_cast<Index>(*cursor); }

  /// A kernel to launch afterwards over keys + 1 indices: it closes the last row and empties the unused keys.
  CELLGLASS_HD void operator()(Index key) const {
    if (key >= rows()) target.offsets[key] = entries();
  }
};

/// Storage whose sizes are fixed at compile time, to be placed in a buffer or inside another struct.
template <Index key_count, std::size_t entry_count, class Value = Index, class Counter = std::uint32_t>
struct FixedAssociation {
  Counter offsets[key_count + 1];
  Value content[entry_count];

  /// Reads nothing, so the host may call it through a device pointer.
  CELLGLASS_HD AssociationView<Value, Counter> view() { return {offsets, content, key_count, entry_count}; }
};

/// Storage in device memory, which can grow.
template <class Value = Index, class Counter = std::uint32_t>
class Association {
 public:
  struct Labels {
    const char* offsets = "offsets";
    const char* content = "content";
  };

  Association(Device& device, Index keys, std::size_t capacity, Labels labels = {})
      : device_(&device),
        labels_(labels),
        offsets_(device, labels.offsets, std::size_t{keys} + 1),
        content_(device, labels.content, capacity) {}

  AssociationView<Value, Counter> view() const {
    return {offsets_.data(), content_.data(), static_cast<Index>(offsets_.size() - 1),
            static_cast<Counter>(content_.size())};
  }

  const Buffer<Counter>& offsets() const { return offsets_; }
  const Buffer<Value>& content() const { return content_; }

  /// If the fault is this association's overflow, makes room with an eighth to spare. Build it again afterwards.
  bool grow(const Fault& fault) {
    if (!fault.overflowed(offsets_.data())) return false;
    content_ = {};
    content_ = Buffer<Value>(*device_, labels_.content, fault.needed + fault.needed / 8);
    return true;
  }

 private:
  Device* device_;
  Labels labels_;
  Buffer<Counter> offsets_;
  Buffer<Value> content_;
};

}  // namespace cellglass
