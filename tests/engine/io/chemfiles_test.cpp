// Trajectories that are read through chemfiles. The small DCD and XTC files are laid out here, byte by byte.
#include <chemfiles.hpp>

#include <algorithm>
#include <bit>
#include <format>

#include "engine/io/trajectory.hpp"
#include "tests/support/support.hpp"

namespace cellglass {
namespace {

template <class... Values>
std::string little_endian(Values... values) {
  return (std::string(reinterpret_cast<const char*>(&values), sizeof values) + ...);
}

template <class... Values>
std::string big_endian(Values... values) {
  return little_endian(__builtin_bswap32(std::bit_cast<std::uint32_t>(values))...);
}

std::string fortran_record(const std::string& bytes) {
  const std::string size = little_endian(static_cast<int>(bytes.size()));
  return size + bytes + size;
}

/// As NAMD and LAMMPS write it. Frame f has atoms at (1 + f, 2, 3) and (4, 5, 6). `cell` is a, gamma, b, beta, alpha,
/// c.
std::string dcd(int frames, const std::string& cell, int atoms = 2) {
  std::string bytes = fortran_record("CORD" + little_endian(frames, 0, 1, frames, 0, 0, 0, 0, 0, 1.0F,
                                                            cell.empty() ? 0 : 1, 0, 0, 0, 0, 0, 0, 0, 0, 24)) +
                      fortran_record(little_endian(1) + std::string(80, ' ')) + fortran_record(little_endian(atoms));
  for (int f = 0; f < frames; ++f) {
    bytes += (cell.empty() ? "" : fortran_record(cell)) + fortran_record(little_endian(1.0F + f, 4.0F)) +
             fortran_record(little_endian(2.0F, 5.0F)) + fortran_record(little_endian(3.0F, 6.0F));
  }
  return bytes;
}

/// The same atoms in nanometres, which GROMACS leaves uncompressed when there are under ten. `box` has an edge a row.
std::string xtc(int frames, const std::string& box, int atoms = 2) {
  std::string bytes;
  for (int f = 0; f < frames; ++f) {
    bytes +=
        big_endian(1995, atoms, f, 1.0F * f) + box + big_endian(atoms, 0.1F + 0.1F * f, 0.2F, 0.3F, 0.4F, 0.5F, 0.6F);
  }
  return bytes;
}

std::string leaning_xtc_box() { return big_endian(5.0F, 0, 0, 1.0F, 6.0F, 0, 2.0F, -1.5F, 7.0F); }

auto is_near(Vec3d expected, double tolerance = 1e-5) {
  return testing::Truly([=](Vec3d found) { return length(found - expected) < tolerance; });
}

void expect_three_frames(Trajectory& trajectory) {
  EXPECT_EQ(trajectory.frames(), 3);
  for (const int f : {2, 0, 1}) {
    const Frame frame = trajectory.read(f);
    EXPECT_THAT(frame.points, testing::ElementsAre(is_near({1.0 + f, 2, 3}), is_near({4, 5, 6})));
    EXPECT_EQ(frame.length_unit, "Å");
  }
}

TEST(Dcd, TakesItsAnglesAsDegreesOrAsCosines) {
  const Scratch scratch;
  for (const std::string& cell :
       {little_endian(10.0, 60.0, 20.0, 90.0, 90.0, 30.0), little_endian(10.0, 0.5, 20.0, 0.0, 0.0, 30.0)}) {
    const auto trajectory = open_trajectory(scratch.write("a.dcd", dcd(3, cell)));
    expect_three_frames(*trajectory);
    const Box box = trajectory->read(1).box;
    EXPECT_THAT(box.lengths, is_near({10, 10 * std::sqrt(3.0), 30}));
    EXPECT_THAT((Vec3d{box.xy, box.xz, box.yz}), is_near({10, 0, 0}));
    EXPECT_THAT(box.boundaries, testing::Each(Boundary::periodic));
  }
}

TEST(Xtc, IsInNanometresAndKeepsItsTilt) {
  const Scratch scratch;
  const auto trajectory = open_trajectory(scratch.write("a.xtc", xtc(3, leaning_xtc_box())));
  expect_three_frames(*trajectory);
  const Box box = trajectory->read(1).box;
  EXPECT_THAT(box.lengths, is_near({50, 60, 70}));
  EXPECT_THAT((Vec3d{box.xy, box.xz, box.yz}), is_near({10, 20, -15}));
}

TEST(Xtc, CompressedFramesOfAChangingBoxComeBackWithinTheirPrecision) {
  const Scratch scratch;
  const auto box_of = [](int f) { return Box::with(Boundary::periodic, {20.0 + f, 30, 40}); };
  chemfiles::Trajectory writer(scratch / "a.xtc", 'w');
  for (int f = 0; f < 3; ++f) {
    chemfiles::Frame frame(chemfiles::UnitCell({20.0 + f, 30, 40}));
    for (const Vec3d& p : uniform_points(box_of(f), 200, f)) frame.add_atom(chemfiles::Atom("A"), {p.x, p.y, p.z});
    writer.write(frame);
  }
  writer.close();

  const std::string bytes = read_file(scratch / "a.xtc", 1 << 20);
  const auto whole = open_trajectory(scratch / "a.xtc");
  const auto cut = open_trajectory(scratch.write("cut.xtc", bytes.substr(0, bytes.size() - 100)));
  for (const auto& [trajectory, f] : {std::pair{whole.get(), 2}, {whole.get(), 0}, {cut.get(), 1}}) {
    const Frame frame = trajectory->read(f);
    const std::vector<Vec3d> points = uniform_points(box_of(f), 200, f);
    EXPECT_THAT(frame.box.lengths, is_near(box_of(f).lengths));
    ASSERT_EQ(frame.points.size(), 200);
    for (int k = 0; k < 200; ++k) EXPECT_THAT(frame.points[k], is_near(points[k], 0.009));
  }
  EXPECT_THAT([&] { return cut->read(2); }, refused_with("cut.xtc"));
}

TEST(BinaryTrajectories, WithNoCellOrOneOfZerosAreInOpenSpace) {
  const Scratch scratch;
  for (const auto& [name, bytes] : {std::pair{"a.dcd", dcd(3, "")},
                                    {"b.dcd", dcd(3, std::string(48, '\0'))},
                                    {"a.xtc", xtc(3, std::string(36, '\0'))}}) {
    const auto trajectory = open_trajectory(scratch.write(name, bytes));
    expect_three_frames(*trajectory);
    EXPECT_EQ(trajectory->read(0).box, Box::open(3)) << name;
  }
}

TEST(BinaryTrajectories, CutAnywhereGiveWholeFramesOrAMessage) {
  const Scratch scratch;
  for (const auto& [name, one, two] :
       {std::tuple{"a.dcd", dcd(1, ""), dcd(2, "")}, {"a.xtc", xtc(1, leaning_xtc_box()), xtc(2, leaning_xtc_box())}}) {
    for (std::size_t size = 0; size < two.size(); ++size) {
      SCOPED_TRACE(std::format("{} cut at {}", name, size));
      const auto trajectory = open_trajectory(scratch.write(name, two.substr(0, size)));
      if (size >= one.size()) {
        EXPECT_THAT(trajectory->read(0).points.at(1), is_near({4, 5, 6}));
        EXPECT_LE(trajectory->frames(), 2);
      }
      EXPECT_THAT([&] { return trajectory->read(size >= one.size() ? 1 : 0); }, refused_with(name));
    }
  }
}

TEST(ChemfilesFormats, RefuseACountThatLiesBeforeMakingRoomForIt) {
  const Scratch scratch;
  for (const auto& [name, bytes] : {std::pair{"a.dcd", dcd(1, "", 400'000'000)},
                                    {"a.xtc", xtc(1, leaning_xtc_box(), 400'000'000)},
                                    {"a.gro", "title\n400000000\n"},
                                    {"a.lmp", "title\n400000000 atoms\n\nAtoms\n\n1 1 0 0 0\n"}}) {
    EXPECT_THAT([&] { return open_trajectory(scratch.write(name, bytes))->read(0); }, refused_with("the file ends"));
  }
}

TEST(Pdb, ModelsShareTheFirstCellAndOneThatIsCutShortIsRefused) {
  const auto model = [](double x) {
    return std::format("MODEL        1\nATOM      1  O   HOH     1    {:8.3f}   2.000   3.000  1.00  0.00\n", x);
  };
  const std::string two = "CRYST1   10.000   20.000   30.000  90.00  90.00  90.00 P 1           1\n" + model(1) +
                          "ENDMDL\n" + model(7) + "ENDMDL\n";
  const Scratch scratch;
  EXPECT_EQ(open_trajectory(scratch.write("a.pdb", two + "CONECT    1    1\nEND\n"))->frames(), 2);
  const auto trajectory = open_trajectory(scratch.write("b.pdb", two + model(9)));
  EXPECT_EQ(trajectory->frames(), 3);
  EXPECT_THAT(trajectory->read(1).points, testing::ElementsAre(Vec3d{7, 2, 3}));
  EXPECT_THAT(trajectory->read(1).box.lengths, is_near({10, 20, 30}));
  EXPECT_THAT([&] { return trajectory->read(2); }, refused_with("line 9: the file ends before ENDMDL"));
}

TEST(Gro, AFrameThatIsCutShortOrMiscountedSpoilsNoOther) {
  const std::string atom = "    1HOH      O    1   0.100   0.200   0.300\n";
  const std::string first = "title\n1\n" + atom + "1 2 3\n";
  const std::string miscounted = "title\n1\n" + atom + atom + "1 2 3\n";
  const Scratch scratch;
  for (const auto& [second, message] : {std::pair{"title\n2\n" + atom, "line 7: the file ends before the last"},
                                        {miscounted, "line 8: after 1 particles"}}) {
    const auto trajectory = open_trajectory(scratch.write("a.gro", first + second));
    EXPECT_EQ(trajectory->frames(), 2);
    EXPECT_THAT(trajectory->read(0).points, testing::ElementsAre(is_near({1, 2, 3})));
    EXPECT_THAT([&] { return trajectory->read(1); }, refused_with(message));
  }
}

}  // namespace
}  // namespace cellglass
