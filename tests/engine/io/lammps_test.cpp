// LAMMPS's data files and dumps. The rows follow the table of atom styles in the manual's page on read_data.
#include <format>

#include "engine/io/trajectory.hpp"
#include "tests/support/support.hpp"

namespace cellglass {
namespace {

using testing::AllOf;
using testing::ElementsAre;

constexpr std::string_view data_bounds = "-1 9 xlo xhi\n0 8 ylo yhi\n2 12 zlo zhi\n";

std::string data_file(std::size_t atoms, std::string_view section, std::string_view box = data_bounds) {
  return std::format("a title\n\n{} atoms\n2 atom types\n\n{}\nMasses\n\n1 1.0\n2 2.0\n\n{}", atoms, box, section);
}

Frame read_lammps(const char* name, std::string_view text, const std::string& style = "") {
  const Scratch scratch;
  return open_trajectory(scratch.write(name, text), {.atom_style = style})->read(0);
}

std::vector<Vec3d> data_points(Index count = 40) {
  return uniform_points({.lengths = {10, 8, 10}, .origin = {-1, 0, 2}}, count, 5);
}

/// A row for each point, last first, with gaps in the ids. In `row`, {0} is the id and {1} the coordinates.
std::string rows_like(const std::string& row, const std::vector<Vec3d>& points = data_points()) {
  std::string rows;
  for (std::size_t k = points.size(); k-- > 0;) {
    const std::size_t id = 3 * k + 1;
    const std::string xyz = std::format("{} {} {}", points[k].x, points[k].y, points[k].z);
    rows += std::vformat(row, std::make_format_args(id, xyz)) + "\n";
  }
  return rows;
}

struct StyleRow {
  const char* style;
  const char* row;
  bool is_inferred = true;
};

constexpr auto style_rows = std::to_array<StyleRow>({
    {"angle", "{0} 7 2 {1}"},
    {"atomic", "{0} 2 {1}"},
    {"body", "{0} 1 1 6.0 {1}"},
    {"bond", "{0} 1 2 {1}"},
    {"bpm/sphere", "{0} 7 1 0.5 2.5 {1}"},
    {"charge", "{0} 1 -0.5 {1}"},
    {"dielectric", "{0} 0 1 0.5 {1} 0 0 1 0.866 8 6 6 0"},
    {"dielectric", "{0} 1 0.5 {1} 0 0 1 0.866 8 6 6 0"},
    {"dipole", "{0} 1 0.5 {1} 0.1 0.2 0.3"},
    {"dpd", "{0} 1 300.0 {1}"},
    {"edpd", "{0} 1 1.0 100000.0 {1}"},
    {"electron", "{0} 2 0.0 -1 1.5 {1}"},
    {"ellipsoid", "{0} 1 0 2.5 {1}"},
    {"full", "{0} 7 2 -0.8 {1}"},
    {"hybrid sphere bond", "{0} 1 {1} 1.0 2.5 7", false},
    {"line", "{0} 7 1 1 2.5 {1}"},
    {"mdpd", "{0} 1 3.0 {1}"},
    {"mesont", "{0} 1 1 11 2 5860.4 6.785 20 0 {1}"},
    {"molecular", "{0} 1 1 {1}"},
    {"peri", "{0} 1 0.5 2200 {1}"},
    {"rheo", "{0} 1 0 1.0 {1}"},
    {"rheo/thermal", "{0} 1 0 1.0 2.5 {1}"},
    {"smd", "{0} 1 1 3.0 0.1 1.9 0.5 1.5 2.5 3.5 {1}"},
    {"sph", "{0} 2 1000.0 0.0 1.0 {1}"},
    {"sphere", "{0} 1 1 1 {1}"},
    {"spin", "{0} 1 {1} 0.0 0.0 1.0 2.2", false},
    {"tdpd 2", "{0} 1 {1} 0.5 0.5", false},
    {"template", "{0} 7 1 3 2 {1}"},
    {"template", "{0} 2 7 1 3 {1}"},
    {"tri", "{0} 7 1 1 2.5 {1}"},
    {"wavepacket", "{0} 1 0.0 -1 1.5 1 1.0 0.0 {1}"},
});

TEST(LammpsData, EveryStyleGivesItsPointsInOrderOfIdWithOrWithoutItsNameAndImageFlags) {
  for (const auto& [style, row, is_inferred] : style_rows) {
    for (const std::string flags : {"", " 0 -1 2 # a comment"}) {
      SCOPED_TRACE(style + flags);
      const std::string rows = rows_like(row + flags) + "\nVelocities\n\n1 0 0 0\n";
      EXPECT_EQ(read_lammps("a.data", data_file(40, std::format("Atoms # {}\n\n{}", style, rows))).points,
                data_points());
      const std::string bare = data_file(40, "Atoms\n\n" + rows);
      EXPECT_EQ(read_lammps("a.data", bare, style).points, data_points());
      try {
        EXPECT_EQ(read_lammps("a.data", bare).points, data_points());
      } catch (const InputError& error) {
        EXPECT_FALSE(is_inferred) << error.what();
        EXPECT_THAT(error.what(), testing::HasSubstr("--atom-style"));
      }
    }
  }
}

TEST(LammpsData, RowsThatReadTwoWaysAskForTheStyle) {
  const std::string file = data_file(2, "Atoms\n\n1 1 0.5 2.5 3.5 4.5\n2 1 7.5 4.5 5.5 6.5\n");
  EXPECT_THAT([&] { return read_lammps("a.data", file); },
              AllOf(refused_with("columns 3 to 5 (hybrid, tdpd) or 4 to 6 (charge"), refused_with("--atom-style")));
  EXPECT_EQ(read_lammps("a.data", file, "charge").points[0], (Vec3d{2.5, 3.5, 4.5}));
  EXPECT_EQ(read_lammps("a.data", file, "hybrid charge").points[0], (Vec3d{0.5, 2.5, 3.5}));
  EXPECT_THAT([&] { return read_lammps("a.data", file, "full"); }, refused_with("full does not have 6 columns"));
  EXPECT_THAT([&] { return read_lammps("a.data", file, "chrage"); }, refused_with("the nearest is 'charge'"));
}

TEST(LammpsData, SheetsAndLatticesWithNoStyleAreReadRightlyOrNotAtAll) {
  constexpr std::string_view roomy = "-20 20 xlo xhi\n-20 20 ylo yhi\n-20 20 zlo zhi\n";  // it holds every reading
  std::vector<std::vector<Vec3d>> shapes(4, data_points());
  for (int k = 0; k < 40; ++k) {
    for (int axis = 0; axis < 3; ++axis) shapes[axis][k][axis] = 2.5;
    shapes[3][k] = {k % 4 * 2.0, std::floor(k / 4.0) - 1, 3.0 + k % 3};
  }
  for (const auto& points : shapes) {
    for (const char* row : {"{0} 1 {1} 2.5", "{0} 1 {1} 3.5 2.5", "{0} 1 2.5 {1}", "{0} 1 1.0 0.{0} 2.5 {1}"}) {
      try {
        EXPECT_EQ(read_lammps("a.data", data_file(40, "Atoms\n\n" + rows_like(row, points), roomy)).points, points)
            << row;
      } catch (const InputError& error) {
        EXPECT_THAT(error.what(), testing::HasSubstr("choose with --atom-style"));
      }
    }
  }
}

TEST(LammpsData, TheChosenStyleOverrulesTheCommentAndAFreeCommentIsIgnored) {
  const std::string rows = rows_like("{0} Na 0.5 {1}");
  EXPECT_EQ(read_lammps("a.data", data_file(40, "Atoms # hybrid\n\n" + rows), "charge").points, data_points());
  EXPECT_EQ(read_lammps("a.data", data_file(40, "Atoms # id type q x y z\n\n" + rows)).points, data_points());
}

TEST(LammpsData, KeepsTheOriginAndTheTilt) {
  const std::string box = std::string(data_bounds) + " \n2 1e-15 -3 xy xz yz\n";
  Box expected = Box::with(Boundary::periodic, {10, 8, 10});
  expected.origin = {-1, 0, 2};
  expected.xy = 2;
  expected.yz = -3;
  EXPECT_EQ(read_lammps("a.data", data_file(1, "Atoms\n\n1 1 1 2 3\n", box)).box, expected);
}

TEST(LammpsFiles, AGeneralTriclinicBoxKeepsItsVolumeAndItsDistances) {
  // The second atom is the first, plus the edge a, less the edge c, plus (0.3, 0, 0.4).
  const std::string rows = "1 1 1 1 4\n2 1 7.3 -6 -3.6\n";
  const std::string dump =
      "ITEM: NUMBER OF ATOMS\n2\nITEM: BOX BOUNDS abc origin pp pp pp\n7 -5 1 -1\n5 8 0 2\n1 2 9 3\nITEM: ATOMS id "
      "type ";
  for (const Frame& frame :
       {read_lammps("a.data",
                    data_file(2, "Atoms\n\n" + rows, "7 -5 1 avec\n5 8 0 bvec\n1 2 9 cvec\n-1 2 3 abc origin\n")),
        read_lammps("a.dump", std::format("{}x y z\n{}", dump, rows))}) {
    EXPECT_NEAR(frame.box.volume(), 731, 1e-9);
    EXPECT_NEAR(image_distance(frame.box, frame.points[0], frame.points[1]), 0.5, 1e-9);
    EXPECT_NEAR(length(frame.points[0] - frame.box.origin), std::sqrt(6.0), 1e-9);
  }
  const Frame scaled = read_lammps("a.dump", dump + "xs ys zs\n1 1 0 0 0\n2 1 0.5 0.25 0.125\n");
  EXPECT_LT(length(scaled.box.fractions(scaled.points[1]) - Vec3d{0.5, 0.25, 0.125}), 1e-12);
}

TEST(LammpsData, OfATwoDimensionalRunIsTwoDimensional) {
  for (const std::string box : {"0 9 xlo xhi\n0 9 ylo yhi\n-0.5 0.5 zlo zhi\n", "0 9 xlo xhi\n0 9 ylo yhi\n",
                                "9 0 0 avec\n0 9 0 bvec\n0 0 -0.5 abc origin\n"}) {
    const Frame frame = read_lammps("a.data", data_file(3, "Atoms\n\n1 1 1 1 0\n2 1 2 5 0\n3 1 7 3 0\n", box));
    EXPECT_EQ(frame.box.dimensions, 2);
    EXPECT_DOUBLE_EQ(frame.box.largest_cutoff(), 4.5);
    EXPECT_THAT(frame.warnings, testing::IsEmpty());
  }
}

TEST(LammpsData, TakesWhatLammpsTakesHeadingsASpareRowAndNoLastLineBreak) {
  const Frame frame = read_lammps("a.data", data_file(1, "Atoms\nid type x y z\n1 1 1 2 3\n2 1 4 5 6\n"));
  EXPECT_THAT(frame.points, ElementsAre(Vec3d{1, 2, 3}));
  EXPECT_THAT(frame.warnings, ElementsAre(testing::HasSubstr("the row after them is left out")));

  const std::string rows = "Atoms\n" + rows_like("{0} 1 {1}");
  EXPECT_EQ(read_lammps("a.data", data_file(41, rows + "999 1 1 2 3.12345678")).points.back().z, 3.12345678);
  for (const std::string last : {"998 1 1 2 3\n999 1 1 2 0.0001234567", "998 1 1 2 3e+00\n999 1 1 2 3.12345678"}) {
    EXPECT_THAT([&] { return read_lammps("a.data", data_file(42, rows + last)); }, refused_with("add a line break"));
  }
}

TEST(LammpsData, FaultsAreNamedWithTheirLine) {
  const std::string row = "1 1 1 2 3\n";
  for (const auto& [text, message] : std::vector<std::pair<std::string, std::string>>{
           {data_file(2, "Atoms\n\n" + row), "the file ends after 1 of its 2 atoms"},
           {data_file(2, "Atoms\n\n" + row + "\nBonds\n"), "line 19: the Atoms section ends after 1 of its 2"},
           {data_file(1, std::format("Atoms\n\n{0}{0}{0}", row)), "line 19: the header has 1 atoms, but more follow"},
           {data_file(2, "Atoms\n\n" + row + "2 1 1 2\n"), "line 18: atom 2 of 2 has 4 columns"},
           {data_file(2, "Atoms\n\n" + row + "2 1 1 nan 3\n"), "line 18: the y of particle 2 is 'nan'"},
           {data_file(1, "Atoms\n\n1 1 2 3\n"), "these 4 columns fit no atom style"},
           {data_file(1, ""), "no Atoms section"},
           {data_file(0, ""), "it holds no atoms"},
           {data_file(1, "Atoms\n\n" + row, "9 0 xlo xhi\n"), "line 6: the box's upper bound is below"},
           {data_file(1, "Atoms\n\n" + row, "9 xlo xhi\n"), "line 6: 'xlo' needs 2 numbers"},
           {data_file(1, "Atoms\n\n" + row, "0 9 xlo xhi\n9 0 0 avec\n"), "both bounds and edge vectors"}}) {
    EXPECT_THAT([&] { return read_lammps("a.data", text); }, refused_with(message));
  }
}

std::string dump_file(std::size_t atoms, std::string_view columns, std::string_view rows) {
  return std::format("ITEM: NUMBER OF ATOMS\n{}\nITEM: BOX BOUNDS pp pp pp\n-1 9\n0 8\n2 12\nITEM: ATOMS {}\n{}", atoms,
                     columns, rows);
}

TEST(LammpsDump, TakesItsCoordinatesFromWhicheverColumnsAreComplete) {
  for (const auto& [columns, row] : {std::pair{"x y xs ys zs", "0 0 0.5 0.25 0.5\n"},
                                     {"x yu z", "4 2 7\n"},
                                     {"x y zs", "4 2 0.5\n"},
                                     {"xs y zsu", "0.5 2 0.5\n"}}) {
    EXPECT_THAT(read_lammps("a.dump", dump_file(1, columns, row)).points, ElementsAre(Vec3d{4, 2, 7})) << columns;
  }
}

TEST(LammpsDump, BoundaryFlagsAreUnderstoodOrRefused) {
  const auto read = [](const char* flags) {
    return read_lammps(
        "a.dump",
        std::format("ITEM: NUMBER OF ATOMS\n1\nITEM: BOX BOUNDS {}\n0 9\n0 9\n0 9\nITEM: ATOMS x y z\n1 2 3\n", flags));
  };
  EXPECT_THAT(read("p fs pp").box.boundaries, ElementsAre(Boundary::periodic, Boundary::open, Boundary::periodic));
  EXPECT_THAT(read("xx yy zz").box.boundaries, testing::Each(Boundary::periodic));
  for (const char* flags : {"pp pp", "T T T"})
    EXPECT_THAT([&] { return read(flags); }, refused_with("line 3: BOX BOUNDS"));
}

TEST(LammpsFiles, WithNoLastLineBreakAreReadOnlyIfTheLastNumberCannotBeCut) {
  std::string fixed;
  for (int k = 1; k <= 12; ++k) fixed += std::format("\n{} 1 1.000 2.000 {:.3f}", k, k - 0.875);
  const std::string shorter = fixed.substr(0, fixed.size() - 1);
  for (const std::string name : {"a.data", "a.dump"}) {
    const auto read = [&](const std::string& rows) {
      return read_lammps(name.c_str(),
                         name == "a.data" ? data_file(12, "Atoms\n" + rows) : dump_file(12, "id type x y z", rows));
    };
    EXPECT_EQ(read(fixed).points.back().z, 11.125);
    for (std::size_t cut = 1; cut < 6; ++cut) {
      EXPECT_THAT([&] { return read(fixed.substr(0, fixed.size() - cut)); }, refused_with("may be cut short"));
    }
    EXPECT_EQ(read(shorter + " ").points.back().z, 11.12);
  }
  EXPECT_EQ(read_lammps("a.dump", dump_file(1, "x y z vx", "1 2 3 0.5")).points.size(), 1);
}

}  // namespace
}  // namespace cellglass
