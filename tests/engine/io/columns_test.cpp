// Species and columns, from every format and back out again.
#include "engine/core/elements.hpp"
#include "engine/core/random.hpp"
#include "engine/io/checkpoint.hpp"
#include "engine/io/export.hpp"
#include "engine/io/series.hpp"
#include "tests/support/samples.hpp"
#include "tests/support/scenes.hpp"

namespace cellglass {
namespace {

using Strings = std::vector<std::string>;

Frame frame_of(const Path& path, const ReadOptions& options = {}, std::size_t index = 0) {
  return open_trajectory(path, options)->read(index);
}

std::vector<double> column_of(const Frame& frame, const char* name) {
  const DataColumn* column = frame.data.find(name);
  return column != nullptr ? column->values : std::vector<double>();
}

std::string species_in_order(const ParticleData& data) {
  std::string names;
  for (const std::uint32_t k : data.species_of) names += data.species[k];
  return names;
}

TEST(Samples, OfEveryFormatHoldTheSameParticles) {
  const Scratch scratch;
  // The letters say what else it has: species, velocities, charge, colour, and a box.
  const std::map<std::string, std::string_view> samples{
      {"ase.xyz", "svqb"},  {"ase.cif", "sb"},    {"POSCAR", "sb"},     {"hoomd.gsd", "svqb"}, {"text.ply", "qc"},
      {"big.ply", "qc"},    {"old.las", "qc"},    {"old.laz", "qc"},    {"new.laz", "qc"},     {"text.vtk", "vq"},
      {"binary.vtk", "vq"}, {"text.vtp", "vq"},   {"base64.vtp", "vq"}, {"zipped.vtp", "vq"},  {"raw.vtp", "vq"},
      {"water.trr", "vb"},  {"water.gro", "svb"}, {"water.pdb", "sb"},  {"water.txyz", "sb"},  {"scan.pts", "c"},
      {"model.cif", "s"}};
  for (const auto& [name, letters] : samples) {
    SCOPED_TRACE(name);
    const auto has = [&](char letter) { return letters.find(letter) != std::string_view::npos; };
    const Frame frame = frame_of(sample_in(scratch, name));
    ASSERT_EQ(frame.points.size(), 12);
    std::vector<double> velocities;
    std::vector<double> charges;
    std::vector<double> colours;
    for (int k = 0; k < 12; ++k) {
      EXPECT_LT(length(frame.points[k] - sample_point(k)), name == "water.gro" ? 0.006 : 1e-6) << k;
      if (has('v')) velocities.insert(velocities.end(), {k / 8.0, -k / 4.0, 1});
      if (has('q')) charges.push_back((k - 5) / 4.0);
      if (has('c')) colours.insert(colours.end(), {20.0 * k, 0, 255});
    }
    EXPECT_EQ(species_in_order(frame.data), has('s') ? "OHHOHHOHHOHH" : "");
    EXPECT_THAT(column_of(frame, "velocity"), testing::Pointwise(testing::DoubleNear(1e-6), velocities));
    EXPECT_EQ(column_of(frame, "charge"), charges);
    EXPECT_EQ(column_of(frame, "colour"), colours);
    EXPECT_EQ(frame.box.is_periodic(0), has('b'));
    EXPECT_LT(length(frame.box.lengths - (has('b') ? Vec3d{4, 5, 6} : Box().lengths)), 1e-6);
  }
}

TEST(Samples, ThatAreDamagedAreReadOrRefusedByName) {
  const Scratch scratch;
  Random random(7, 0);
  for (const EmbeddedFile& sample : embedded_samples()) {
    for (int trial = 0; trial < 24; ++trial) {
      std::string bytes(sample.bytes);
      const std::size_t at = random.bits() % bytes.size();
      trial % 3 == 0 ? bytes.resize(at) : static_cast<void>(bytes[at] = static_cast<char>(random.bits()));
      const Path path = scratch.write(std::string(sample.name), bytes);
      try {
        const Frame frame = frame_of(path);
        for (const DataColumn& column : frame.data.columns)
          EXPECT_EQ(column.values.size(), frame.points.size() * column.components);
      } catch (const InputError& error) {
        EXPECT_THAT(error.what(), testing::StartsWith(path.string()));
      }
    }
  }
}

TEST(Gsd, FallsBackToFrame0AndHasRelativeTiltsAboutTheOrigin) {
  const Scratch scratch;
  const Frame second = frame_of(sample_in(scratch, "hoomd.gsd"), {}, 1);
  EXPECT_EQ(second.points[3], (sample_point(3) + Vec3d{1, 1, 1}));
  EXPECT_EQ(second.data.species, (Strings{"H", "O"}));
  EXPECT_EQ(column_of(second, "radius"), std::vector<double>(12, 0.25));
  EXPECT_EQ(column_of(second, "energy").at(2), -3);
  EXPECT_EQ((Vec3d{second.box.xy, second.box.xz, second.box.yz}), (Vec3d{1.25, 3, -1.5}));
  EXPECT_EQ(second.box.point_at({0.5, 0.5, 0.5}), Vec3d());
  const Frame flat = frame_of(sample_in(scratch, "flat.gsd"));
  EXPECT_EQ(flat.box.dimensions, 2);
  EXPECT_EQ(flat.box.volume(), 20);
}

TEST(Cif, MultipliesACrystalsSitesByItsSpaceGroup) {
  const Scratch scratch;
  const Frame salt = frame_of(scratch.write(
      "salt.cif",
      "data_salt\n_cell_length_a 5.64(2)\n_cell_length_b 5.64\n_cell_length_c 5.64\n_cell_angle_alpha "
      "90\n_cell_angle_beta 90\n"
      "_cell_angle_gamma 90\n_symmetry_space_group_name_H-M 'F m -3 m'\nloop_\n_atom_site_label\n_atom_site_fract_x\n"
      "_atom_site_fract_y\n_atom_site_fract_z\nNa1 0 0 0\nCl1 0.5 0.5 0.5\n"));
  EXPECT_EQ(species_in_order(salt.data), "NaNaNaNaClClClCl");
  EXPECT_EQ(true_pairs(salt.box, salt.points, 2.83).size(), 12);
  EXPECT_EQ(frame_of(sample_in(scratch, "model.cif"), {}, 1).points[0], (sample_point(0) + Vec3d{1, 1, 1}));
}

TEST(Elements, AreToldFromTheNamesOfAtoms) {
  for (const auto& [name, residue, symbol] : {std::tuple{"CA", "ALA", "C"},
                                              {"CA", "CA", "Ca"},
                                              {"1HB", "SER", "H"},
                                              {"HG1", "THR", "H"},
                                              {"NA", "NA+", "Na"},
                                              {"SOD", "SOD", "Na"},
                                              {"ZN", "ZN2", "Zn"},
                                              {"NE2", "HIS", "N"},
                                              {"MW", "SOL", "MW"},
                                              {"Cl-", "", "Cl"}})
    EXPECT_EQ(element_of_atom(name, residue), symbol) << name;
}

TEST(Columns, OfATableAreNamedJoinedAndKeptAsText) {
  const Scratch scratch;
  const Frame frame =
      frame_of(scratch.write("a.csv",
                             "Element,x,y,z,VX,VY,VZ,cell,Temp "
                             "(K),note,Radius\n=cmd(),0,0,0,1,2,3,7,NA,warm,0.5\nNa+,1,1,1,4,5,6,8,3.5,cold,1\n"));
  EXPECT_EQ(frame.data.species, (Strings{"Na+", "cmd"}));
  Strings names;
  for (const DataColumn& column : frame.data.columns) names.push_back(column.shown_name());
  EXPECT_EQ(names, (Strings{"velocity", "file_cell", "Temp_K", "radius"}));
  EXPECT_EQ(column_of(frame, "velocity"), (std::vector<double>{1, 2, 3, 4, 5, 6}));
  EXPECT_THAT(column_of(frame, "Temp_K"), testing::ElementsAre(testing::IsNan(), 3.5));
  EXPECT_THAT(frame.warnings, testing::IsEmpty());
  EXPECT_THAT(frame_of(scratch.write("b.csv", "x,y,charge\n0,0,(1.5)\n1,1,2\n2,2,3\n")).warnings,
              testing::ElementsAre(testing::HasSubstr("'charge' mixes numbers with other text")));
}

constexpr std::string_view two_ions =
    "ions\n2 atoms\n2 atom types\n-5 5 xlo xhi\n0 9 ylo yhi\n0 9 zlo zhi\nMasses\n\n1 22.99 # Na\n2 35.45 # Cl\nAtoms "
    "# full\n\n"
    "20 7 2 -1.0 1.1 2.2 3.3 0 1 0\n10 6 1 1.0 14.123456789012 5 6 0 0 0\nVelocities\n\n20 4 5 6\n10 1 2 3\n";

TEST(Columns, OfLammpsFollowTheirAtomsIntoOrder) {
  const Scratch scratch;
  const Frame frame = frame_of(scratch.write("ions.data", two_ions));
  EXPECT_EQ(species_in_order(frame.data), "NaCl");
  const std::map<const char*, std::vector<double>> expected{{"id", {10, 20}},
                                                            {"molecule", {6, 7}},
                                                            {"charge", {1, -1}},
                                                            {"type", {1, 2}},
                                                            {"mass", {22.99, 35.45}},
                                                            {"velocity", {1, 2, 3, 4, 5, 6}},
                                                            {"image", {0, 0, 0, 0, 1, 0}}};
  for (const auto& [name, values] : expected) EXPECT_EQ(column_of(frame, name), values) << name;
}

TEST(Topologies, NameATrajectoryAndLetSpeciesBeChosen) {
  const Scratch scratch;
  const Path trajectory = sample_in(scratch, "water.trr");
  const Path names = sample_in(scratch, "water.gro");
  const Frame oxygens = frame_of(trajectory, {.topology = names, .species = {"O"}});
  EXPECT_EQ(column_of(oxygens, "id"), (std::vector<double>{1, 4, 7, 10}));
  EXPECT_LT(length(oxygens.points.at(1) - sample_point(3)), 1e-6);
  EXPECT_THAT([&] { frame_of(trajectory, {.species = {"O"}}); }, refused_with("--topology"));
  EXPECT_THAT([&] { frame_of(names, {.species = {"O", "N"}}); }, refused_with("unknown species 'N'"));
  const Path psf = scratch.write("one.psf", "PSF\n\n 1 !NATOM\n 1 W 1 TIP3 OH2 OT -0.834 15.9994 0\n");
  EXPECT_THAT([&] { frame_of(trajectory, {.topology = psf}); }, refused_with("has 12 particles, but the topology"));
  EXPECT_EQ(column_of(frame_of(scratch.write("one.csv", "x,y\n1,2\n"), {.topology = psf}), "charge"),
            std::vector{-0.834});
}

TEST(Series, RunInTheOrderOfTheirNumbers) {
  const Scratch scratch;
  for (const std::string number : {"100", "20", "003"})
    scratch.write("run." + number + ".xyz", "1\n\nAr " + number + " 0 0\n");
  scratch.write("run.old.xyz", "");
  const Path pattern = series_with(scratch / "run.20.xyz");
  ASSERT_EQ(pattern, scratch / "run.*.xyz");
  const auto series = open_trajectory(pattern);
  ASSERT_EQ(series->frames(), 3);
  for (const auto& [frame, x] : {std::pair{2, 100}, {0, 3}, {1, 20}}) EXPECT_EQ(series->read(frame).points[0].x, x);
  EXPECT_EQ(load_scene(pattern).inputs().size(), 3);
  EXPECT_THAT([&] { open_trajectory(scratch / "walk.*.xyz"); }, refused_with("no file has that name"));
}

TEST_ON_BOTH_BACKENDS(OwnColumns);

TEST_P(OwnColumns, ComeBackFromEveryExportAsTheyWereRead) {
  const Scratch scratch;
  const std::string turned =
      "2\nLattice=\"0 9 9 9 0 9 9 9 0\" Properties=species:S:1:pos:R:3:cell:I:1\nA 0.1 20.2 0.3 5\nB 1 2 3 6\n";
  for (const Path& path :
       {scratch.write("ions.data", two_ions), scratch.write("turned.xyz", turned), sample_in(scratch, "flat.gsd")}) {
    const Frame given = frame_of(path);
    Simulation simulation(scene_with(load_scene(path), {{"cutoff", "1.5"}}).recipe, options());
    for (const std::string name : {"out.xyz", "out.gsd", "out.csv"}) {
      SCOPED_TRACE(path.filename().string() + " as " + name);
      ParticleWriter writer(scratch / name, Overwrite::allow);
      writer.add({simulation.search(), {}, simulation.recipe()});
      writer.commit();
      const Frame back = frame_of(scratch / name);
      EXPECT_EQ(back.points, name == "out.csv" && !given.data.unturned.empty() ? given.data.unturned : given.points);
      EXPECT_EQ(species_in_order(back.data), species_in_order(given.data));
      EXPECT_TRUE(name == "out.csv" || back.box == given.box);
      for (const DataColumn& column : given.data.columns) {
        EXPECT_THAT(column_of(back, column.shown_name().c_str()),
                    testing::Pointwise(testing::DoubleNear(name == "out.gsd" ? 2e-6 : 0), column.values))
            << column.name;
      }
      EXPECT_EQ(column_of(back, "neighbours"), simulation.particles().column_by_id("neighbours"));
    }
  }
}

TEST_P(OwnColumns, ThatAModelDropsAreNoLongerOffered) {
  const Scratch scratch;
  const Scene still = scene_with(load_scene(scratch.write("a.csv", "x,y,radius,age\n0,0,1,5\n1.1,0,1,6\n")),
                                 {{"quantity_1", "radius"}, {"quantity_2", "age"}});
  const Scene scene = set_in_motion(still, "mixture");
  write_checkpoint(scratch / "a.state", scene, Simulation(scene.recipe, options()).save(), Overwrite::refuse);
  const Settings display = load_scene(scratch / "a.state").display;
  EXPECT_EQ(display.at("quantity_1").text(), "speed");
  EXPECT_EQ(display.at("quantity_2").text(), "age");
  EXPECT_EQ(display.at("colour_by").text(), "species");
}

TEST_P(OwnColumns, StartASimulationAndOutliveTheFileInACheckpoint) {
  const Scratch scratch;
  const Path path = scratch.write("a.xyz",
                                  "3\nLattice=\"9 0 0 0 9 0 0 0 9\" Properties=species:S:1:pos:R:3:velo:R:3\n"
                                  "B 1 1 1 0.5 0 0\nA 2.1 1 1 0 0.25 0\nB 5 5 5 0 0 -1\n");
  for (const char* model : {"grains", "lennard-jones", "mixture"}) {
    const Scene scene = set_in_motion(load_scene(path), model, 1);
    Simulation simulation(scene.recipe, options(true));
    EXPECT_EQ(simulation.particles().column_by_id("velocity"), (std::vector<double>{0.5, 0, 0, 0, 0.25, 0, 0, 0, -1}))
        << model;
    write_checkpoint(scratch / "a.state", scene, simulation.save(), Overwrite::allow);
  }
  Simulation unbroken(set_in_motion(load_scene(path), "mixture", 1).recipe, options(true));
  remove(path);
  const Scene saved = load_scene(scratch / "a.state");
  Simulation resumed(saved.recipe, options(true));
  resumed.restore(*saved.state);
  EXPECT_EQ(resumed.particles().column_by_id("species"), (std::vector<double>{1, 0, 1}));
  for (Simulation* one : {&unbroken, &resumed}) one->advance(20);
  EXPECT_EQ(resumed.state_hash(), unbroken.state_hash());
}

}  // namespace
}  // namespace cellglass
