#include "engine/core/random.hpp"
#include "engine/core/text.hpp"
#include "engine/physics/model.hpp"
#include "tests/support/support.hpp"

namespace cellglass {
namespace {

TEST(Parameters, TakeNumbersFlagsAndChoicesAsPeopleTypeThem) {
  Settings settings = default_recipe("lennard-jones").settings;
  settings.set("particles", " 1e3 ");
  settings.set("shift", "True");
  settings.set("curve", "Morton");
  EXPECT_EQ(settings.get<int>("particles"), 1000);
  EXPECT_TRUE(settings.get<bool>("shift"));
  EXPECT_EQ(settings.get<CurveKind>("curve"), CurveKind::morton);
}

TEST(Parameters, RefuseBadValuesAndChangeNothing) {
  Settings settings = default_recipe("lennard-jones").settings;
  EXPECT_THAT([&] { settings.set("density", "0,8"); }, refused_with("must be a number"));
  EXPECT_THAT([&] { settings.set("density", "nan"); }, refused_with("must be from"));
  EXPECT_THAT([&] { settings.set("density", -1); }, refused_with("must be from"));
  EXPECT_THAT([&] { settings.set("particles", 10.5); }, refused_with("whole number"));
  EXPECT_THAT([&] { settings.set("densty", 1); }, refused_with("the nearest is 'density'"));
  EXPECT_THAT([&] { settings.set("structure", "verlett"); }, refused_with("the nearest is 'verlet'"));
  EXPECT_EQ(settings.get("density"), 0.8442);
}

TEST(Parameters, AllHaveHelpAndAnAllowedDefault) {
  for (const ModelType& type : model_types()) {
    const Settings settings = default_recipe(type.name).settings;
    for (const Parameter& parameter : settings.all()) {
      EXPECT_TRUE(parameter.help.ends_with('.')) << parameter.name;
      EXPECT_GE(parameter.value, parameter.allowed.low) << parameter.name;
      EXPECT_LE(parameter.value, parameter.allowed.high) << parameter.name;
    }
  }
}

TEST(Text, GroupsDigitsAndNamesSizes) {
  EXPECT_EQ(with_commas(999), "999");
  EXPECT_EQ(with_commas(1048576), "1,048,576");
  EXPECT_EQ(as_bytes(1536), "1.5 KiB");
  EXPECT_EQ(as_bytes(1010), "0.986 KiB");
}

TEST(Random, NormalDrawsHaveTheMomentsOfAGaussian) {
  constexpr int count = 200'000;
  std::array<double, 4> moments{};
  for (ParticleId id = 0; id < count; ++id) {
    const double x = Random(7, id, 3).normal();
    for (int k = 0; k < 4; ++k) moments[k] += std::pow(x, k + 1) / count;
  }
  EXPECT_NEAR(moments[0], 0, 0.01);
  EXPECT_NEAR(moments[1], 1, 0.015);
  EXPECT_NEAR(moments[3], 3, 0.1);
}

}  // namespace
}  // namespace cellglass
