// Species, columns and measures, on the command line and in the viewer.
#include "engine/io/delimited_rows.hpp"
#include "tests/app/support.hpp"

namespace cellglass {
namespace {

TEST_ON_BOTH_BACKENDS(Species);

/// Two waters, which are the same in the second frame but for a hydrogen that has left.
Path two_waters(const Scratch& scratch) {
  const std::string start =
      "6\nLattice=\"10 0 0 0 10 0 0 0 10\" Properties=species:S:1:pos:R:3:charge:R:1\n"
      "O 2 2 2 -0.8\nH 3.2 2 2 0.4\nH 2 3.2 2 0.4\nO 7 7 7 -0.8\nH 8.2 7 7 0.4\n";
  return scratch.write("waters.xyz", start + "H 7 8.2 7 0.4\n" + start + "H 7 1 1 0.4\n");
}

TEST_P(Species, AreCountedWithTheirPairsAndClusters) {
  const Scratch scratch;
  const Words command = Words{"inspect", two_waters(scratch), "--cutoff", "2"} + on(GetParam());
  const nlohmann::json result = json_from(command + Words{"--measure", "cluster,coordination_H"});
  EXPECT_EQ(result["species"].dump(), R"({"H":4,"O":2})");
  EXPECT_EQ(result["species_pairs"].dump(), R"({"H-H":2,"H-O":4})");
  EXPECT_EQ(result["coordination"]["H around O"], 2);
  EXPECT_EQ(result["clusters"]["sizes"].dump(), R"({"3":2})");
  EXPECT_DOUBLE_EQ(result["measures"]["coordination_H"].get<double>(), 8.0 / 6);
  EXPECT_EQ(json_from(command + Words{"--species", "H"})["pairs"], 2);
  for (const Words& wrong : {Words{"--measure", "q5"}, Words{"--frame-range", "1:1"}, Words{"--frame-range", "5:9"},
                             Words{"--rdf", scratch / "waters.xyz"}})
    EXPECT_EQ(run_program(command + wrong).status, 2) << wrong[1];
}

TEST_P(Species, HaveTheirGAveragedOverFrames) {
  const Scratch scratch;
  const nlohmann::json result = json_from(Words{"inspect", two_waters(scratch), "--cutoff", "2", "--rdf",
                                                scratch / "g.csv", "--rdf-bins", "2", "--frame-range", "0:"} +
                                          on(GetParam()));
  EXPECT_EQ(result["mean_pairs"], 5);
  const std::string csv = read_file(scratch / "g.csv", 1000);
  ASSERT_THAT(csv, testing::StartsWith("r,g,H-H,H-O,O-O\n0.5,0,0,0,0\n1.5,"));
  const Fields row = fields_of(std::string_view(csv).substr(csv.find("1.5,")), ',');
  const double chance = 4.18879020479 * 7 / 1000;
  EXPECT_NEAR(*field_number(row[1]), 5 / (15 * chance), 1e-6);
  EXPECT_NEAR(*field_number(row[3]), 3.5 / (8 * chance), 1e-6);
}

TEST_P(Species, AreDrawnInTheirColoursAndCanBeFilteredAndRead) {
  NEEDS_GL();
  const Scratch scratch;
  TestApp app(
      scene_with(load_scene(two_waters(scratch)), {{"effects", "none"}, {"overlay", "none"}, {"floor", "false"}}),
      options());
  app.options = {.size = {800, 500}, .scale = 0.8F};
  app.pause();
  app.view.tab = "columns";
  const auto red_pixels = [&] {
    app.frames(2);
    const Image image = app.picture(&panel_named("scene"));
    int red = 0;
    for (std::size_t k = 0; k < image.pixels.size(); k += 4)
      red += image.pixels[k] > 90 && image.pixels[k] > 3 * image.pixels[k + 1] ? 1 : 0;
    return red;
  };
  const int with_oxygen = red_pixels();
  EXPECT_GT(with_oxygen, 400);
  app.frames(1);
  app.click(app.point_in("species H", {0.5F, 0.5F}));
  for (const char* rasteriser : {"opengl", "kernels"}) {
    app.choose("rasteriser", rasteriser);
    EXPECT_LT(red_pixels(), with_oxygen / 3) << rasteriser;
  }
  EXPECT_EQ(app.snapshot.seen.summary.filtered_in, 4);

  app.choose("colour_by", "cluster_size");
  app.set("bond_length", 1.3);
  app.set("selected", 3);
  app.frames(3);
  const Snapshot& seen = app.snapshot.seen;
  const auto picked = std::ranges::find(seen.picked, "cluster_size");
  ASSERT_NE(picked, seen.picked.end());
  EXPECT_EQ(seen.summary.picked[picked - seen.picked.begin()], 3);
  EXPECT_EQ(app.viewer.session().exported_frame().columns.back().values, std::vector<double>(6, 3));
}

TEST_P(Species, OfAMixtureHaveATableThatCanBeEdited) {
  NEEDS_GL();
  TestApp app(small("glass", {{"particles", "256"}, {"effects", "none"}}), options());
  app.options = {.size = {1280, 1000}, .scale = 0.8F, .supersample = 0.1F};
  app.pause();
  app.view.show_controls = true;
  app.frames(3);
  const double before = app.viewer.session().totals().potential;
  app.click(app.point_in("epsilon_ab", {0.25F, 0.5F}));
  EXPECT_NEAR(app.parameter("epsilon_ab").value, 0.5, 0.2);
  EXPECT_GT(app.viewer.session().totals().potential, before + 100);
}

}  // namespace
}  // namespace cellglass
