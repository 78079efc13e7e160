#include "engine/analysis/measures.hpp"

#include "engine/device/launch.hpp"

namespace cellglass {
namespace {

/// The spherical harmonic of degree l and order m is a polynomial in z times (x + iy)^m, so no angle is ever needed.
/// By the addition theorem, q_l² is the sum over m of (l - |m|)! / (l + |m|)! times the squared mean of that product.
struct Harmonics {
  static constexpr int most = 6;
  int degree;
  float real[most + 1] = {}, imaginary[most + 1] = {};

  CELLGLASS_HD void add(Vec3 direction) {
    float a = 1;  // a + ib is (x + iy)^m
    float b = 0;
    float first = 1;  // (2m - 1)!!, which starts Legendre's recurrence in the degree
    CELLGLASS_UNROLL
    for (int m = 0; m <= most; ++m) {
      if (m > degree) break;
      float before = 0;
      float value = first;
      for (int l = m + 1; l <= degree; ++l) {
        const float next = ((2.0F * l - 1) * direction.z * value - (l + m - 1.0F) * before) / static_cast<float>(l - m);
        before = value;
        value = next;
      }
      real[m] += value * a;
      imaginary[m] += value * b;
      const float turned = a * direction.x - b * direction.y;
      b = a * direction.y + b * direction.x;
      a = turned;
      first *= 2.0F * m + 1;
    }
  }

  CELLGLASS_HD float squared(int m) const { return real[m] * real[m] + imaginary[m] * imaginary[m]; }

  CELLGLASS_HD float steinhardt() const {
    float weight = 2;
    float sum = squared(0);
    CELLGLASS_UNROLL
    for (int m = 1; m <= most; ++m) {
      if (m > degree) break;
      weight /= static_cast<float>((degree + m) * (degree - m + 1));
      sum += weight * squared(m);
    }
    return std::sqrt(sum);
  }
  /// Of order 6 the polynomial is the constant 11!!.
  CELLGLASS_HD float hexatic() const { return std::sqrt(squared(most)) / 10'395; }
};

/// "order"
template <class View>
struct MeasureOrder {
  Neighbours<View> neighbours;
  int degree;
  bool is_hexatic;
  float* order;

  CELLGLASS_HD void operator()(Index i) const {
    Harmonics sums{degree};
    float bonds = 0;
    neighbours.for_each(i, [&](Index /*j*/, Vec3 bond, float /*squared*/) {
      if (is_hexatic) bond.z = 0;
      const float distance = length(bond);
      if (distance == 0) return;
      sums.add(bond / distance);
      ++bonds;
    });
    order[i] = bonds > 0 ? (is_hexatic ? sums.hexatic() : sums.steinhardt()) / bonds : NAN;
  }
};

/// "coordination": with no `species`, every bond counts.
template <class View>
struct CountBonds {
  Neighbours<View> neighbours;
  ColumnView species;
  int wanted;
  std::int32_t* counts;

  CELLGLASS_HD void operator()(Index i) const {
    std::int32_t count = 0;
    neighbours.for_each(i, [&](Index j, Vec3 /*bond*/, float /*squared*/) {
      count += !species || species.at<int>(j) == wanted ? 1 : 0;
    });
    counts[i] = count;
  }
};

/// A union-find over ids, for many threads at once. A parent is always lower than its child, so no cycle can form, and
/// the root is the lowest id whichever thread comes first.
struct Forest {
  ParticleId* parents;

  CELLGLASS_HD ParticleId root_of(ParticleId id) const {
    for (ParticleId parent = atomic_load(parents[id]); parent != id;) {
      const ParticleId above = atomic_load(parents[parent]);
      if (above != parent) atomic_store(parents[id], above);  // a short cut for the next to come this way
      id = parent;
      parent = above;
    }
    return id;
  }

  CELLGLASS_HD void join(ParticleId a, ParticleId b) const {
    for (;;) {
      a = root_of(a);
      b = root_of(b);
      if (a == b || atomic_cas(parents[max(a, b)], max(a, b), min(a, b)) == max(a, b)) return;
    }
  }
};

struct PlantForest {
  Forest forest;
  std::uint32_t* members;

  CELLGLASS_HD void operator()(Index id) const {
    forest.parents[id] = id;
    members[id] = 0;
  }
};

template <class View>
struct JoinBonded {
  Neighbours<View> neighbours;
  Forest forest;

  CELLGLASS_HD void operator()(Index i) const {
    neighbours.for_each(i, [&](Index j, Vec3 /*bond*/, float /*squared*/) {
      if (j < i) forest.join(neighbours.positions[i].id, neighbours.positions[j].id);
    });
  }
};

struct NameClusters {
  const Position* positions;
  Forest forest;
  std::uint32_t *clusters, *members;

  CELLGLASS_HD void operator()(Index i) const {
    clusters[i] = forest.root_of(positions[i].id);
    add_one(members, clusters[i]);
  }
};

struct SizeClusters {
  const std::uint32_t *clusters, *members;
  std::uint32_t* sizes;

  CELLGLASS_HD void operator()(Index i) const { sizes[i] = members[clusters[i]]; }
};

template <class View>
void find_clusters(Particles& particles, const Neighbours<View>& bonds) {
  Device& device = particles.device();
  const Index count = particles.size();
  auto* clusters = particles.annotate_as<std::uint32_t>("cluster");
  const auto parents = device.workspace().borrow<ParticleId>("clusters", count);
  const auto members = device.workspace().borrow<std::uint32_t>("clusters", count);
  const Forest forest{parents.data()};
  launch(device, {"clusters"}, count, PlantForest{forest, members.data()});
  launch(device, {"clusters"}, count, JoinBonded<View>{bonds, forest});
  launch(device, {"clusters"}, count, NameClusters{bonds.positions, forest, clusters, members.data()});
  launch(device, {"clusters"}, count,
         SizeClusters{clusters, members.data(), particles.annotate_as<std::uint32_t>("cluster_size")});
}

}  // namespace

std::vector<std::string> measure_names(const Particles& particles) {
  std::vector<std::string> names{"q4", "q6", "psi6", "cluster", "cluster_size", "coordination"};
  const std::size_t species = particles.data() ? particles.data()->species.size() : 0;
  for (std::size_t k = 0; species > 1 && species <= 16 && k < species; ++k)
    names.push_back("coordination_" + particles.data()->species[k]);
  return names;
}

void measure(const Search& search, std::span<const std::string> names, double bond_length) {
  Particles& particles = search.particles();
  const std::vector<std::string> known = measure_names(particles);
  const auto is_wanted = [&](std::string_view name) { return std::ranges::count(names, name) > 0; };
  if (std::ranges::none_of(known, is_wanted)) return;
  const double reach = min(bond_length, particles.box().largest_cutoff());
  search.with_neighbours_within(reach, [&]<class View>(const Neighbours<View>& bonds) {
    if (is_wanted("cluster") || is_wanted("cluster_size")) find_clusters(particles, bonds);
    int species = -1;  // the first coordination is of all of them
    for (const std::string& name : known) {
      const bool is_count = name.starts_with("coordination");
      const int counted = is_count ? species++ : -1;
      if (!is_wanted(name) || name.starts_with("cluster")) continue;
      if (is_count) {
        launch(particles.device(), {"coordination"}, particles.size(),
               CountBonds<View>{bonds, counted < 0 ? ColumnView() : particles.column("species"), counted,
                                particles.annotate_as<std::int32_t>(name)});
      } else {
        launch(particles.device(), {"order"}, particles.size(),
               MeasureOrder<View>{bonds, name == "q4" ? 4 : 6, name == "psi6", particles.annotate_as<float>(name)});
      }
    }
  });
}

}  // namespace cellglass
