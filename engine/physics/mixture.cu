// Lennard-Jones atoms of up to four species, with an ε, a σ and a cutoff for each pair of them.
#include "engine/physics/mixture.hpp"

#include "engine/core/random.hpp"
#include "engine/physics/lennard_jones.hpp"
#include "engine/physics/motion.hpp"
#include "engine/search/neighbour_pass.hpp"

namespace cellglass {
namespace {

constexpr std::string_view species_letters = "abcd";

/// "interact": as for one species, with each pair's terms from the table. With `TwoRuns`, a neighbour's species follows
/// from the id in its position, and the atom's two entries stay in registers, so the table costs no load at all.
template <bool TwoRuns>
struct InteractMixture {
  Packed* forces;
  float* virials;
  Packed* velocities;
  float dt;
  bool in_any_order;
  MixtureTable table;

  KernelInfo describe() const {
    return KernelInfo(StageRole::interact)
        .reads(table.terms, table.species_by_id)
        .writes(forces, virials)
        .within(float_tolerance)
        .updates(velocities)
        .within(float_tolerance);
  }
  template <class Neighbours>
  CELLGLASS_HD void operator()(Index i, const Neighbours& neighbours) const {
    const MixtureSums sums = add_pairs(i, neighbours);
    forces[i] = {sums.force, (sums.virial - sums.attraction) * (1.0F / 24)};
    virials[i] = sums.virial / 2;
    if (dt == 0) return;
    const Packed velocity = velocities[i];
    velocities[i] = {velocity.vector + sums.force * (dt / 2), velocity.scalar};
  }

  template <class Neighbours>
  CELLGLASS_HD MixtureSums add_pairs(Index i, const Neighbours& neighbours) const {
    MixtureSums sums;
#ifndef __CUDA_ARCH__
    if constexpr (std::is_base_of_v<TunedLoop, Neighbours>) {
      if (in_any_order) {
        neighbours.for_each_batch(i, [&](const Probe& probe, StridedSpan<const Index> batch) {
          return add_mixture(probe, batch, table, sums);
        });
        return sums;
      }
    }
#endif
    const PairTerms* row = table.row_of(neighbours.positions[i].id);
    const PairTerms with_a = load(row);
    const PairTerms with_b = load(row + 1);
    // The tuned loops hand over the id that came with the position.
    neighbours.for_each(i, [&](Index j, Vec3 separation, float squared, auto... given_id) {
      const ParticleId id = sizeof...(given_id) > 0 ? (0U + ... + given_id) : neighbours.positions[j].id;
      const PairTerms terms =
          TwoRuns ? either(id < table.first_b, with_a, with_b) : load(row + table.species_by_id[id]);
      if (squared >= terms.cutoff_squared) return;
      const float inverse2 = reciprocal(squared);
      const float inverse6 = inverse2 * inverse2 * inverse2;
      const float virial = inverse6 * (terms.push * inverse6 - terms.pull);
      sums.force += separation * (inverse2 * virial);
      sums.virial += virial;
      sums.attraction += terms.pull * inverse6 + terms.shift;
    });
    return sums;
  }

  /// Member by member, which keeps both in registers.
  CELLGLASS_HD static PairTerms either(bool first, PairTerms a, PairTerms b) {
    return {first ? a.push : b.push, first ? a.pull : b.pull, first ? a.cutoff_squared : b.cutoff_squared,
            first ? a.shift : b.shift};
  }
};

PairLaw law_between(const Settings& settings, int one, int other) {
  return {settings.get(pair_parameter("epsilon", one, other)), settings.get(pair_parameter("sigma", one, other)),
          settings.get(pair_parameter("cutoff", one, other))};
}

double longest_cutoff(const Settings& settings) {
  double longest = 0;
  for (int one = 0; one < settings.get<int>("species"); ++one) {
    for (int other = 0; other <= one; ++other) longest = max(longest, law_between(settings, one, other).cutoff);
  }
  return longest;
}

ParticleData named_species() { return {.species = {"A", "B", "C", "D"}}; }

class Mixture final : public LennardJonesModel {
 public:
  explicit Mixture(const World& world) : LennardJonesModel(world), terms_(device(), "pair table", uploaded_.size()) {
    const std::shared_ptr<const ParticleData>& data = world.layout.data;
    if (!data) {
      particles().attach(std::make_shared<const ParticleData>(named_species()));
      return;
    }
    counts_ = data->species_counts();
    is_in_two_runs_ = species() <= 2 && std::ranges::is_sorted(data->species_of);
  }

  double cutoff() const override { return longest_cutoff(world().settings); }

  void interact(const Search& search, float dt) override {
    update_table();
    is_in_two_runs_ ? interact_as<true>(search, dt) : interact_as<false>(search, dt);
  }

  /// Atoms that swell at once would overlap.
  bool can_follow(std::string_view name, double value) const override {
    return name.starts_with("sigma_") ? value < 1.1 * parameter(name) : LennardJonesModel::can_follow(name, value);
  }

  Radii radii() const override {
    Radii radii{.species = particles().column("species")};
    for (int k = 0; k < species(); ++k) radii.of_species[k] = parameter<float>(pair_parameter("sigma", k, k)) / 2;
    return radii;
  }

 private:
  using Terms = std::array<PairTerms, most_model_species * most_model_species>;

  int species() const { return parameter<int>("species"); }
  std::uint64_t melting_steps() const override { return parameter<std::uint64_t>("melting_steps"); }

  std::vector<std::pair<PairLaw, double>> shares_of_laws() const override {
    const double pairs = std::pow(max<Index>(particles().size(), 1), 2);
    std::vector<std::pair<PairLaw, double>> shares;
    for (int one = 0; one < std::min<int>(species(), std::ssize(counts_)); ++one) {
      for (int other = 0; other < std::min<int>(species(), std::ssize(counts_)); ++other)
        shares.emplace_back(law_between(world().settings, one, other), 1.0 * counts_[one] * counts_[other] / pairs);
    }
    return shares;
  }

  /// It waits, but only after a change.
  void update_table() {
    Terms terms{};
    for (int one = 0; one < species(); ++one) {
      for (int other = 0; other < species(); ++other) {
        const PairLaw law = law_between(world().settings, one, other);
        terms[one * most_model_species + other] = {
            static_cast<float>(48 * law.epsilon * std::pow(law.sigma, 12)),
            static_cast<float>(24 * law.epsilon * std::pow(law.sigma, 6)), Cutoff(law.cutoff).squared,
            parameter<bool>("shift") ? static_cast<float>(12 * law.energy_at_cutoff()) : 0};
      }
    }
    if (std::exchange(uploaded_, terms) != terms) terms_.upload(terms);
  }

  template <bool TwoRuns>
  void interact_as(const Search& search, float dt) {
    MixtureTable table{.terms = terms_.data(),
                       .species = species(),
                       .first_b = static_cast<ParticleId>(counts_.empty() ? 0 : counts_[0])};
    if (!TwoRuns) table.species_by_id = reinterpret_cast<const std::uint32_t*>(particles().column("species").first);
    launch_over_neighbours(search, "interact", 3 * sizeof(Packed) + sizeof(float),
                           InteractMixture<TwoRuns>{forces(), virials(), particles().find<Packed>("velocity"), dt,
                                                    !device().options().deterministic, table});
  }

  Terms uploaded_{};
  Buffer<PairTerms> terms_;
  std::vector<std::uint64_t> counts_;
  bool is_in_two_runs_ = false;
};

void declare(Settings& settings) {
  LennardJonesModel::declare(settings, false);
  settings.declare({.name = "melting_steps",
                    .help = "The thermostat first holds a temperature of 4 for this many steps, to melt the lattice.",
                    .kind = Parameter::Kind::integer,
                    .allowed = {0, 1e9},
                    .slider = {0, 2000}});
  settings.declare({.name = "species",
                    .help = "How many kinds of atom there are: A, B, C and D.",
                    .group = Parameter::Group::scene,
                    .kind = Parameter::Kind::integer,
                    .value = 2,
                    .allowed = {1, most_model_species},
                    .restarts = true});
  for (int k = 1; k < most_model_species; ++k) {
    settings.declare({.name = std::string("share_") + species_letters[k],
                      .help = "The share of the atoms that are of this species. The rest are A.",
                      .group = Parameter::Group::scene,
                      .value = 0.2,
                      .allowed = {0, 1},
                      .restarts = true});
  }
  for (int other = 0; other < most_model_species; ++other) {
    for (int one = 0; one <= other; ++one) {
      const auto add = [&](const char* what, const char* unit, const char* help, double value, Range allowed,
                           Range slider) {
        settings.declare({.name = pair_parameter(what, one, other),
                          .unit = unit,
                          .help = help,
                          .value = value,
                          .allowed = allowed,
                          .slider = slider});
      };
      add("epsilon", "ε", "The depth of this pair's well.", 1, {0, 100}, {0, 2});
      add("sigma", "σ", "The distance at which this pair's potential is zero.", 1, {0.1, 10}, {0.5, 1.5});
      add("cutoff", "σ", "Beyond this distance, the pair feels nothing.", 2.5, {0.5, 20}, {0.8, 4});
    }
  }
}

/// Each species has a run of ids.
std::vector<std::uint32_t> species_in_runs(const Settings& settings, std::size_t count) {
  std::vector<std::uint32_t> species(count);
  double others = 0;
  for (std::uint32_t k = settings.get<std::uint32_t>("species") - 1; k > 0; --k) {
    const auto end = species.end() - std::llround(others * static_cast<double>(count));
    others += settings.get(std::string("share_") + species_letters[k]);
    if (others > 1 + 1e-9) throw InputError("the shares of the species add up to more than 1");
    others = min(others, 1.0);
    std::fill(species.end() - std::llround(others * static_cast<double>(count)), end, k);
  }
  return species;
}

template <class T>
void shuffle(std::vector<T>& values, std::uint64_t seed) {
  Random random(seed, no_index);
  for (std::size_t k = values.size(); k > 1; --k) std::swap(values[k - 1], values[random.bits() % k]);
}

Layout lay_out(const Recipe& recipe) {
  Layout layout = LennardJonesModel::lay_out(recipe, longest_cutoff(recipe.settings));
  layout.data = recipe.data_of_points();
  if (layout.data && !layout.data->species.empty()) {
    if (layout.data->species.size() > recipe.settings.get<std::size_t>("species"))
      throw InputError("the file has more species than the parameter 'species' allows");
    return layout;
  }
  ParticleData data = layout.data ? *layout.data : ParticleData{.count = layout.points.size()};
  data.species = named_species().species;
  data.species.resize(recipe.settings.get<std::size_t>("species"));
  data.species_of = species_in_runs(recipe.settings, data.count);
  // A file's atoms keep their ids. A lattice's sites are dealt out to the ids instead, which keeps the runs.
  const auto seed = recipe.settings.get<std::uint64_t>("seed");
  recipe.points ? shuffle(data.species_of, seed) : shuffle(layout.points, seed);
  layout.data = std::make_shared<const ParticleData>(std::move(data));
  return layout;
}

}  // namespace

std::string pair_parameter(std::string_view what, int one, int other) {
  return std::string(what) + '_' + species_letters[min(one, other)] + species_letters[max(one, other)];
}

ModelType mixture_model() { return {"mixture", "σ", "τ", 0, false, declare, lay_out, make_model<Mixture>}; }

}  // namespace cellglass
