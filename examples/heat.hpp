// A model with a column of its own: particles that stand still, and pass heat to their neighbours.
#pragma once

#include "engine/cellglass.hpp"

namespace example {

using namespace cellglass;

class Heat final : public Model {
 public:
  /// "interact": the net flow of heat into each particle.
  struct Conduct {
    const float* temperatures;
    float* flows;

    KernelInfo describe() const {
      return KernelInfo(StageRole::interact).reads(temperatures).writes(flows).within(float_tolerance);
    }
    template <class Neighbours>
    CELLGLASS_HD void operator()(Index i, const Neighbours& neighbours) const {
      float flow = 0;
      neighbours.for_each(
          i, [&](Index j, Vec3 /*separation*/, float /*squared*/) { flow += temperatures[j] - temperatures[i]; });
      flows[i] = flow;
    }
  };

  /// "move": an Euler step.
  struct Warm {
    float* temperatures;
    const float* flows;
    float dt;

    KernelInfo describe() const { return KernelInfo(StageRole::move, "warm").reads(flows).updates(temperatures); }
    CELLGLASS_HD void operator()(Index i) const { temperatures[i] += flows[i] * dt; }
  };

  /// Particle 0 starts at 1000 K, and the rest at 0.
  explicit Heat(const World& world)
      : Model(world),
        temperatures_(particles().carry<float>("heat", ColumnList{{"heat", "K"}})),
        flows_(particles().derive<float>("flow")) {
    fill(device(), "start", temperatures_.current, std::min(particles().size(), 1U), 1000);
  }

  double cutoff() const override { return 1.2; }
  void move() override {
    particles().copy_to_next();
    launch(device(), {"move"}, particles().size(), Warm{temperatures_.next, flows_, parameter<float>("timestep")});
  }
  void interact(const Search& search, float /*dt*/) override {
    launch_over_neighbours(search, "interact", 2 * sizeof(float), Conduct{temperatures_.current, flows_});
  }
  std::vector<Reading> read(const Totals& /*totals*/, const Clock& /*clock*/) const override { return {}; }

 private:
  Carried<float> temperatures_;
  float* flows_;
};

inline ModelType heat_model() {
  return {.name = "heat",
          .length_unit = "a",
          .time_unit = "τ",
          .declare =
              [](Settings& settings) {
                declare_population(settings, 1000);
                declare_timestep(settings, 0.05);
              },
          .lay_out = [](const Recipe& recipe) { return fill_regions(recipe, recipe.settings.get<Index>("particles")); },
          .make = make_model<Heat>};
}

}  // namespace example
