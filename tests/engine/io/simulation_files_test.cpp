// GRO, PDB, DCD and XTC. The small binary files are laid out here, byte by byte, and chemfiles writes the others.
#include <chemfiles.hpp>

#include <algorithm>
#include <bit>
#include <format>
#include <random>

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

TEST(SimulationFiles, RefuseACountThatLiesBeforeMakingRoomForIt) {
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

/// Molecules of three atoms, which XTC stores as runs of short steps.
chemfiles::Frame waters(double side, double bond, Index molecules = 60) {
  chemfiles::Frame frame(chemfiles::UnitCell({side, side, side}));
  const std::vector<Vec3d> steps = uniform_points(Box::with(Boundary::periodic, {bond, bond, bond}), 3 * molecules, 2);
  for (const Vec3d& centre : uniform_points(Box::with(Boundary::periodic, {side, side, side}), molecules, 1)) {
    for (int k = 0; k < 3; ++k) {
      const Vec3d p = centre + steps[frame.size()] - Vec3d{side / 3, 0, 0};
      frame.add_atom(chemfiles::Atom("O"), {p.x, p.y, p.z});
    }
  }
  return frame;
}

Path written_by_chemfiles(const Path& path, const chemfiles::Frame& frame, int frames = 1) {
  chemfiles::Trajectory writer(path, 'w');
  for (int k = 0; k < frames; ++k) writer.write(frame);
  return path;
}

TEST(Xtc, UnpacksAsChemfilesDoesAtEveryScale) {
  const Scratch scratch;
  for (int scale = 0; scale < 60; ++scale) {
    const double bond = 0.05 * std::exp2(scale / 3.0);
    const Path path = written_by_chemfiles(scratch / std::format("{}.xtc", scale), waters(30 * bond, bond));
    const chemfiles::Frame expected = chemfiles::Trajectory(path).read();
    const Frame found = open_trajectory(path)->read(0);
    ASSERT_EQ(found.points.size(), expected.size());
    for (std::size_t k = 0; k < expected.size(); ++k) {
      const chemfiles::Vector3D p = expected.positions()[k];
      ASSERT_THAT(found.points[k], is_near({p[0], p[1], p[2]}, 2e-5 * bond)) << scale << ' ' << k;
    }
  }
}

TEST(Dcd, FixedAtomsKeepTheirPlacesFromTheFirstFrame) {
  const std::string bytes =
      fortran_record("CORD" + little_endian(2, 0, 1, 2, 0, 0, 0, 0, 1, 1.0F, 0, 0, 0, 0, 0, 0, 0, 0, 0, 36)) +
      fortran_record(little_endian(0)) + fortran_record(little_endian(2)) + fortran_record(little_endian(2)) +
      fortran_record(little_endian(1.0F, 4.0F)) + fortran_record(little_endian(2.0F, 5.0F)) +
      fortran_record(little_endian(3.0F, 6.0F)) + fortran_record(little_endian(7.0F)) +
      fortran_record(little_endian(8.0F)) + fortran_record(little_endian(9.0F));
  const Scratch scratch;
  const auto trajectory = open_trajectory(scratch.write("a.dcd", bytes));
  EXPECT_EQ(trajectory->frames(), 2);
  EXPECT_THAT(trajectory->read(1).points, testing::ElementsAre(Vec3d{1, 2, 3}, Vec3d{7, 8, 9}));
}

TEST(SimulationFiles, GiveWhatChemfilesWroteWithRightAnglesAsATiltOfExactlyZero) {
  const Scratch scratch;
  for (const std::string name : {"a.gro", "a.pdb", "a.dcd", "a.xtc"}) {
    for (const double beta : {90.0, 120.0}) {
      SCOPED_TRACE(std::format("{} {}", name, beta));
      chemfiles::Frame source = waters(20, 1, 5);
      source.set_cell(chemfiles::UnitCell({20, 30, 40}, {90, beta, 90}));
      const Frame frame =
          open_trajectory(written_by_chemfiles(scratch / std::format("{}{}", beta, name), source, 2))->read(1);
      EXPECT_EQ(frame.box.xy, 0);
      EXPECT_EQ(frame.box.yz, 0);
      EXPECT_NEAR(frame.box.xz, beta == 90 ? 0 : -20, beta == 90 ? 0 : 1e-3);
      EXPECT_THAT(frame.box.lengths, is_near({20, 30, beta == 90 ? 40 : 20 * std::sqrt(3.0)}, 1e-3));
      const chemfiles::Vector3D last = source.positions()[14];
      EXPECT_THAT(frame.points.at(14), is_near({last[0], last[1], last[2]}, 0.009));
      EXPECT_THAT(frame.warnings, testing::IsEmpty());
    }
  }
  const double cosine = std::cos(std::acos(0.0F));
  const Path rounded = scratch.write("b.dcd", dcd(1, little_endian(10.0, cosine, 20.0, cosine, cosine, 30.0)));
  const Box box = open_trajectory(rounded)->read(0).box;
  EXPECT_EQ((Vec3d{box.xy, box.xz, box.yz}), Vec3d{});
}

constexpr std::string_view pdb_atom = "ATOM  A0000  O   HOH *****    -101.000-202.000 303.000  1.00  0.00\n";
constexpr std::string_view pdb_cell = "CRYST1   10.000   20.000   30.000  90.00  90.00  90.00 P 21 21 21    4\n";

TEST(Pdb, KeepsItsCellWhereverTheRecordStandsAndWarnsOfNothingElse) {
  const Scratch scratch;
  for (const char* layout : {"{1}MODEL 1\n{0}ENDMDL\n", "MODEL 1\n{1}{0}ENDMDL\n", "MODEL 1\n{0}{1}ENDMDL\n",
                             "MODEL 1\n{0}ENDMDL\nMODEL 2\n{0}ENDMDL\n{1}END", "REMARK\n{1}{0}TER\nCONECT 9 8\n"}) {
    const Path path = scratch.write("a.pdb", std::vformat(layout, std::make_format_args(pdb_atom, pdb_cell)));
    const Frame frame = open_trajectory(path)->read(0);
    EXPECT_EQ(frame.box, Box::with(Boundary::periodic, {10, 20, 30})) << layout;
    EXPECT_THAT(frame.points, testing::ElementsAre(Vec3d{-101, -202, 303}));
    EXPECT_THAT(frame.warnings, testing::IsEmpty());
  }
}

TEST(Pdb, ACellOfZerosIsOpenSpaceAndImpossibleAnglesAreRefused) {
  const Scratch scratch;
  const auto read = [&](const std::string& cell) {
    return open_trajectory(scratch.write("a.pdb", std::format("CRYST1 {} P 1\n{}END\n", cell, pdb_atom)))->read(0);
  };
  EXPECT_EQ(read("0 0 0 0 0 0").box, Box::open(3));
  EXPECT_EQ(read("0 0 0 90 90 90").box, Box::open(3));
  EXPECT_THAT([&] { return read("9 9 9 10 10 90"); }, refused_with("line 1: no cell has these three angles"));
}

TEST(Pdb, CutInsideARecordIsRefusedAndCutBetweenTwoWarns) {
  const Scratch scratch;
  const auto read = [&](std::size_t kept) {
    return open_trajectory(scratch.write("a.pdb", std::format("{}{}", pdb_atom, pdb_atom.substr(0, kept))))->read(0);
  };
  for (std::size_t kept = 1; kept + 1 < pdb_atom.size(); ++kept) {
    EXPECT_THAT([&] { return read(kept); }, refused_with("line 2: the file is cut short")) << kept;
  }
  EXPECT_THAT(read(0).warnings, testing::ElementsAre(testing::HasSubstr("no END")));
}

TEST(Gro, TakesAnyNumberOfDecimalsButNoBoxThatIsCutInsideANumber) {
  const Scratch scratch;
  for (const int decimals : {3, 4, 5, 8}) {
    const std::string text = std::format(
        "title\n1\n    1HOH      O    1{0:{3}.{4}f}{1:{3}.{4}f}{2:{3}.{4}f}  0.1000  0.2000  0.3000\n   1.00000   "
        "2.00000  33.12500",
        0.123456789, -100.5, 1000.25, decimals + 5, decimals);
    const Frame frame = open_trajectory(scratch.write("a.gro", text))->read(0);
    EXPECT_THAT(frame.points, testing::ElementsAre(is_near({1.23456789, -1005, 10002.5}, std::pow(10, 1 - decimals))));
    EXPECT_EQ(frame.box.lengths.z, 331.25);
    for (std::size_t cut = 1; cut < 8; ++cut) {
      EXPECT_THAT([&] { return open_trajectory(scratch.write("a.gro", text.substr(0, text.size() - cut)))->read(0); },
                  refused_with("may be cut short"));
    }
  }
}

struct Halted {};

TEST(SimulationFiles, ReportEveryBlockAndSurviveBeingCancelledAtAnyPoint) {
  const Scratch scratch;
  std::string rows;
  for (const Vec3d& p : uniform_points(Box::open(3), 1500, 1)) rows += std::format("1 1 0.0 {} {} {}\n", p.x, p.y, p.z);
  const chemfiles::Frame small = waters(50, 1, 300);
  for (const Path& path :
       {written_by_chemfiles(scratch / "a.gro", small, 5), written_by_chemfiles(scratch / "a.pdb", small, 3),
        written_by_chemfiles(scratch / "a.dcd", waters(50, 1, 5000)),
        written_by_chemfiles(scratch / "a.xtc", small, 60),
        scratch.write("a.data", "title\n1500 atoms\n#" + std::string(100'000, ' ') + "\nAtoms\n\n" + rows)}) {
    SCOPED_TRACE(path);
    const std::size_t last = open_trajectory(path)->frames() - 1;
    std::size_t reports = 0;
    const Frame whole = open_trajectory(path)->read(last, [&](double, const std::string&) { ++reports; });
    EXPECT_GE(reports, std::max<std::size_t>(file_size(path) / 65536, 2));
    for (std::size_t allowed = 0; allowed < reports; ++allowed) {
      const auto trajectory = open_trajectory(path);
      std::size_t calls = 0;
      const auto cancel = [&](double, const std::string&) {
        if (calls++ == allowed) throw Halted();
      };
      EXPECT_THROW(trajectory->read(last, cancel), Halted);
      EXPECT_EQ(trajectory->read(last).points, whole.points);
    }
  }
}

TEST(SimulationFiles, MutatedAtRandomGiveFinitePointsOrAMessageThatNamesTheFile) {
  const Scratch scratch;
  std::mt19937 random(11);  // NOLINT(bugprone-random-generator-seed): a failure must repeat
  const chemfiles::Frame source = waters(20, 1, 4);
  const std::string rows = "2 1 0.5 1.5 2.5 3.5 0 0 0\n1 2 0.5 4.5 6.5 7.5 0 1 0\n";
  for (const Path& path :
       {written_by_chemfiles(scratch / "a.gro", source, 2), written_by_chemfiles(scratch / "a.pdb", source, 2),
        written_by_chemfiles(scratch / "a.dcd", source, 2), written_by_chemfiles(scratch / "a.xtc", source, 2),
        scratch.write("a.data", "t\n2 atoms\n0 9 xlo xhi\n0 9 ylo yhi\n0 9 zlo zhi\n1 0 0 xy xz yz\nAtoms\n\n" + rows),
        scratch.write("a.dump",
                      "ITEM: NUMBER OF ATOMS\n2\nITEM: BOX BOUNDS abc origin\n9 0 0 0\n1 9 0 0\n0 0 9 0\nITEM: ATOMS "
                      "id type q x y z ix iy iz\n" +
                          rows)}) {
    const std::string good = read_file(path, 1 << 20);
    int refused = 0;
    constexpr int trials = 300;
    for (int trial = 0; trial < trials; ++trial) {
      std::string bytes = good;
      for (std::size_t edits = 1 + random() % 3; edits > 0; --edits) {
        const std::size_t at = random() % bytes.size();
        const char letter = random() % 2 == 0 ? static_cast<char>(random()) : "09.-e #\n\xFF"[random() % 9];
        const std::size_t removed = random() % 4 == 0 ? random() % 9 : 1;
        bytes.replace(at, removed, 1, letter);
      }
      try {
        const auto trajectory = open_trajectory(scratch.write(path.filename(), bytes));
        for (std::size_t k = 0; k < trajectory->frames(); ++k) {
          for (const Vec3d& point : trajectory->read(k).points) ASSERT_TRUE(std::isfinite(length(point)));
        }
      } catch (const InputError& error) {
        ++refused;
        ASSERT_THAT(error.what(), testing::StartsWith(path.string()));
      }
    }
    EXPECT_THAT(refused, testing::AllOf(testing::Gt(0), testing::Lt(trials))) << path;
  }
}

}  // namespace
}  // namespace cellglass
