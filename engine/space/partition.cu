#include "engine/space/partition.hpp"

#include "engine/core/errors.hpp"
#include "engine/device/launch.hpp"

namespace cellglass {
namespace {

/// Cells along each axis of the box, so that there is one histogram bin for each key.
int cells_across(int dimensions) { return dimensions == 3 ? 32 : 256; }

Curve hilbert_curve(int dimensions) {
  const int across = cells_across(dimensions);
  return {CurveKind::hilbert, dimensions, {across, across, dimensions == 3 ? across : 1}};
}

int checked_ranks(int ranks) {
  if (ranks < 2 || ranks > most_ranks) throw InputError("a partition has 2 to 64 ranks, not " + std::to_string(ranks));
  return ranks;
}

/// Each particle notes how far along the Hilbert curve it lies.
struct MakeKeys {
  Space space;
  Curve curve;
  std::uint64_t across;
  const Position* positions;
  std::int32_t* keys;

  KernelInfo describe() const { return KernelInfo(StageRole::partition, "keys").reads(positions).writes(keys); }
  CELLGLASS_HD void operator()(Index i) const {
    Cell cell;
    for (int axis = 0; axis < 3; ++axis) {
      cell[axis] =
          static_cast<int>((positions[i].ticks[axis] - space.first_tick(axis)) * across >> space.tick_bits(axis));
    }
    keys[i] = static_cast<std::int32_t>(curve.key_of(cell));
  }
};

/// "split curve": a balanced split gives a key to the rank in whose share of the particles the middle of that key's run
/// falls.
struct SplitCurve {
  const std::uint32_t* up_to;  ///< the scanned histogram
  Index keys;
  std::uint64_t ranks;
  Split split;
  std::uint8_t* owner_of_key;
  RankLoads* loads;

  KernelInfo describe() const {
    return KernelInfo(StageRole::partition).reads(up_to).writes(owner_of_key).updates_atomically(loads);
  }
  CELLGLASS_HD void operator()(Index key) const {
    const Index before = key == 0 ? 0 : up_to[key - 1];
    const Index count = up_to[key] - before;
    const std::uint64_t even = key * ranks / keys;
    const std::uint64_t balanced = min((before + count / 2) * ranks / max<Index>(up_to[keys - 1], 1), ranks - 1);
    owner_of_key[key] = static_cast<std::uint8_t>(split == Split::even ? even : balanced);
    if (count == 0) return;
    atomic_add(loads->even[even], count);
    atomic_add(loads->balanced[balanced], count);
  }
};

/// Each particle goes to the rank that owns its key.
struct AssignOwners {
  const std::int32_t* keys;
  const std::uint8_t* owner_of_key;
  std::uint8_t* owners;

  KernelInfo describe() const {
    return KernelInfo(StageRole::partition, "assign owners").reads(keys, owner_of_key).writes(owners);
  }
  CELLGLASS_HD void operator()(Index i) const { owners[i] = owner_of_key[keys[i]]; }
};

/// "send lists": counts them, or fills them. A particle may be in several.
struct ListSends {
  AssociationView<> lists;
  Index ranks;
  const Position* positions;
  const std::uint8_t* owners;
  const std::uint8_t* last_owner_by_id;
  const std::uint64_t* halo_masks;
  bool filling;

  KernelInfo describe() const {
    return KernelInfo(StageRole::partition, filling ? "fill sends" : "count sends")
        .reads(positions, owners, last_owner_by_id, halo_masks)
        .updates_atomically(lists.offsets)
        .writes(filling ? lists.content : nullptr)
        .as_sets(lists.layout());
  }
  CELLGLASS_HD void operator()(Index i, Alarm alarm) const {
    const auto send = [&](Index segment, Index from, Index to) {
      const Index key = (segment * ranks + from) * ranks + to;
      if (!filling) {
        lists.count(key);
      } else if (!lists.fill(key, i)) {
        alarm.overflow(lists.offsets, lists.needed());
      }
    };
    const Index last = last_owner_by_id[positions[i].id];
    if (last != 0 && last - 1 != owners[i]) send(0, last - 1, owners[i]);
    for (std::uint64_t mask = halo_masks[i]; mask != 0; mask &= mask - 1) {
      send(1, owners[i], count_bits(~mask & (mask - 1)));
    }
  }
};

/// Each particle notes its owner, so that the next step can tell who moved.
struct NoteOwners {
  const Position* positions;
  const std::uint8_t* owners;
  std::uint8_t* last_owner_by_id;

  KernelInfo describe() const {
    return KernelInfo(StageRole::partition, "note owners").reads(positions, owners).writes(last_owner_by_id);
  }
  CELLGLASS_HD void operator()(Index i) const { last_owner_by_id[positions[i].id] = owners[i] + 1; }
};

}  // namespace

Partition::Partition(Particles& particles, int ranks, Split split)
    : particles_(&particles),
      ranks_(checked_ranks(ranks)),
      split_(split),
      curve_(hilbert_curve(particles.box().dimensions)),
      key_counts_(particles.device(), {Edges<std::int32_t>::even(0, 1 << curve_.bits(), 1U << curve_.bits())}),
      keys_(particles.device(), "partition", particles.size()),
      owner_of_key_(particles.device(), "partition", key_counts_.view().bins(0)),
      last_owner_by_id_(particles.device(), "partition", particles.size()),
      loads_(particles.device(), "partition", 1),
      lists_(particles.device(), 2 * pairs(), particles.size() / 4, {"send lists", "send lists"}),
      owners_(particles.annotate<std::uint8_t>("rank")),
      halo_masks_(particles.annotate<std::uint64_t>("halo", ColumnList())) {
  // A particle is in at most one list for each rank, and the lists' offsets are 32 bits wide.
  if (std::uint64_t{particles.size()} * ranks > 0xE0000000) {
    throw CapacityError("particles times ranks must be under 3.7 billion; use fewer ranks");
  }
}

void Partition::assign() {
  Device& device = particles_->device();
  const Index count = particles_->size();
  const Box& box = particles_->box();
  const Index bins = key_counts_.view().bins(0);
  const auto across = static_cast<std::uint64_t>(cells_across(box.dimensions));
  launch(device, {"split curve"}, count,
         MakeKeys{Space(box), curve_, across, particles_->positions().current, keys_.data()});
  key_counts_.count("split curve", {keys_.data(), count});
  scan(device, "split curve", key_counts_.view().counters, bins);
  fill(device, "split curve", loads_.data(), 1, {});
  launch(device, {"split curve"}, bins,
         SplitCurve{key_counts_.view().counters, bins, static_cast<std::uint64_t>(ranks_), split_, owner_of_key_.data(),
                    loads_.data()});
  launch(device, {"split curve"}, count, AssignOwners{keys_.data(), owner_of_key_.data(), owners_});
}

void Partition::pack() {
  Device& device = particles_->device();
  const Index count = particles_->size();
  const Position* positions = particles_->positions().current;
  ListSends sends{lists_.view(), static_cast<Index>(ranks_), positions, owners_, last_owner_by_id_.data(), halo_masks_,
                  false};
  fill(device, "send lists", sends.lists.offsets, lists_.offsets().size(), 0);
  launch(device, {"send lists"}, count, sends);
  scan(device, "send lists", sends.lists.offsets, lists_.offsets().size());
  sends.filling = true;
  launch(device, {"send lists"}, count, sends);
  launch(device, {"send lists"}, count, NoteOwners{positions, owners_, last_owner_by_id_.data()});
}

}  // namespace cellglass
