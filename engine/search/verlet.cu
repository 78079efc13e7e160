#include "engine/search/verlet.hpp"

#include "engine/search/neighbourhood.hpp"
#include "engine/search/settle.hpp"

namespace cellglass {
namespace {

using List = AssociationView<Index, std::uint64_t>;

/// "check skin": two particles that have each moved under half the skin cannot have crossed it between them.
struct CheckSkin {
  Space space;
  const Position* staged;
  const Position* anchors;
  float limit_squared;
  Verlet::State* state;

  CELLGLASS_HD void operator()(Index i) const {
    const Vec3 moved = space.separation(staged[i], anchors[i]);
    if (dot(moved, moved) > limit_squared || staged[i].id != anchors[i].id) atomic_store(state->stale, 1);
  }
};

struct Decide {
  Verlet::State* state;

  CELLGLASS_HD void operator()(Index /*i*/) const {
    const std::uint32_t stale = state->stale;
    *state = {
        .stale = 0, .rebuild_now = stale, .age = stale != 0 ? 0 : state->age + 1, .rebuilds = state->rebuilds + stale};
  }
};

/// "count list": each particle counts what lies within the cutoff plus the skin.
struct CountList {
  Neighbours<Counting::View> neighbours;
  List list;

  CELLGLASS_HD void operator()(Index i) const {
    if (i == 0) list.offsets[list.keys] = 0;
    list.offsets[i] = neighbours.for_each(i, [](Index /*j*/, Vec3 /*separation*/, float /*squared*/) {}).neighbours;
  }
};

/// "fill list": it walks the same cells again, and writes its row backwards from the end that the scan gave it.
struct FillList {
  Neighbours<Counting::View> neighbours;
  List list;
  Position* anchors;

  CELLGLASS_HD void operator()(Index i, Alarm alarm) const {
    if (list.needed() > list.capacity) {
      if (i == 0) alarm.overflow(list.offsets, list.needed());
      return;
    }
    std::uint64_t place = list.offsets[i];
    neighbours.for_each(i, [&](Index j, Vec3 /*separation*/, float /*squared*/) { list.content[--place] = j; });
    list.offsets[i] = place;
    anchors[i] = neighbours.positions[i];
  }
};

SearchOptions with_cutoff(SearchOptions options, double cutoff) {
  options.cutoff = cutoff;
  return options;
}

}  // namespace

Verlet::Verlet(Particles& particles, const SearchOptions& options)
    : particles_(&particles),
      cutoff_(options.cutoff),
      skin_(greater(lesser(options.skin * cutoff_, particles.box().largest_cutoff() - cutoff_), 0.0)),
      cells_(particles, with_cutoff(options, cutoff_ + skin_)),
      list_(particles.device(), particles.size(), 0, {"list offsets", "list content"}),
      anchors_(particles.device(), "list anchors", particles.size()),
      state_(particles.device(), "flags", 1) {
  state_.write({});
}

void Verlet::build() {
  Device& device = particles_->device();
  const Index count = particles_->size();
  const Space space(particles_->box());
  const Carried<Position> positions = particles_->positions();
  const std::uint32_t* rebuild_now = &state_.data()->rebuild_now;
  const double limit = greater(skin_ / 2 - 1e-5 * cutoff_, 0.0);  // short of half, by more than rounding

  launch(device, {"check skin", 2 * anchors_.bytes()}, count,
         CheckSkin{space, positions.staged, anchors_.data(), static_cast<float>(limit * limit), state_.data()});
  launch(device, {"check skin"}, 1, Decide{state_.data()});
  device.only_if(rebuild_now, [&] { cells_.group(); });
  cells_.reorder(rebuild_now);
  device.only_if(rebuild_now, [&] {
    const Neighbours<Counting::View> neighbours{cells_.view(), space, Cutoff(cutoff_ + skin_), positions.current};
    launch(device, {"count list"}, count, CountList{neighbours, list_.view()});
    scan(device, "scan", list_.view().offsets, list_.offsets().size());
    launch(device, {"fill list"}, count, FillList{neighbours, list_.view(), anchors_.data()});
    settle(device, view(), positions.current);
  });
}

bool Verlet::grow(const Fault& fault) {
  if (!list_.grow(fault)) return false;
  invalidate();
  return true;
}

std::vector<NamedArray> Verlet::arrays() const {
  using enum NamedArray::Meaning;
  std::vector<NamedArray> all = cells_.arrays();
  all.push_back(NamedArray::of("list offsets", list_.offsets(), current_particle));
  all.push_back(NamedArray::of("list", list_.content(), number, current_particle));
  return all;
}

}  // namespace cellglass
