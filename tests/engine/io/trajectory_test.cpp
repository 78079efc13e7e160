#include "engine/io/trajectory.hpp"

#include <algorithm>
#include <fstream>

#include "engine/core/text.hpp"
#include "tests/support/support.hpp"

namespace cellglass {
namespace {

using namespace std::string_literals;

Frame read_text(const char* name, std::string_view text, std::size_t frame = 0) {
  const Scratch scratch;
  return open_trajectory(scratch.write(name, text))->read(frame);
}

void expect_near(Vec3d found, Vec3d expected) {
  EXPECT_LT(length(found - expected), 1e-6) << found.x << ' ' << found.y << ' ' << found.z;
}

TEST_ON_BOTH_BACKENDS(ReferenceFiles);

TEST_P(ReferenceFiles, HaveSciPysPairsOnEveryStructure) {
  NEEDS_REFERENCE_DATA();
  std::ifstream table(reference_data() / "pairs.csv");
  std::string line;
  std::getline(table, line);
  int rows = 0;
  for (; std::getline(table, line); ++rows) {
    std::ranges::replace_if(line, [](char c) { return c == ',' || c == '"'; }, ' ');
    std::istringstream words(line);
    const std::vector<std::string> fields{std::istream_iterator<std::string>(words), {}};
    const auto number = [&](std::size_t k) { return std::stod(fields[k]); };
    const std::size_t last = fields.size() - 1;
    Frame frame = open_trajectory(reference_data() / "files" / fields[0])
                      ->read(fields[1] == "--frame" ? std::stoul(fields[2]) : 0);
    if (fields[1] == "--box") frame.impose(Box::with(Boundary::periodic, {number(2), number(3), number(4)}));
    if (fields.size() == 12)
      std::tie(frame.box.xy, frame.box.xz, frame.box.yz) = std::tuple(number(5), number(6), number(7));

    EXPECT_EQ(frame.points.size(), number(last - 2)) << fields[0];
    for (const std::string& structure : structure_names()) {
      const auto pairs =
          found_pairs(device(), frame.box, frame.points, {.cutoff = number(last - 3), .structure = structure});
      EXPECT_GE(pairs.size(), number(last - 1)) << fields[0] << ' ' << structure;
      EXPECT_LE(pairs.size(), number(last)) << fields[0] << ' ' << structure;
    }
  }
  EXPECT_GE(rows, 13);
}

TEST(Xyz, ALatticeWithoutPropertiesIsAPeriodicBox) {
  EXPECT_EQ(read_text("a.xyz", "1\nLattice=\"10 0 0 0 10 0 0 0 10\"\nO 0 0 0\n").box,
            Box::with(Boundary::periodic, {10, 10, 10}));
}

TEST(Xyz, BlankLinesAfterTheLastFrameAreNoFrame) {
  const Scratch scratch;
  EXPECT_EQ(open_trajectory(scratch.write("a.xyz", "1\n\nO 0 0 0\n\n\n"))->frames(), 1);
}

TEST(Xyz, TakesAMarkCrlfAndColumnsInAnyOrder) {
  const Frame frame = read_text("A.XYZ",
                                "\xEF\xBB\xBF 1\r\nProperties=id:I:1:vel:R:3:pos:R:3 pbc=\"T F T\" "
                                "lattice=\"5 0 0 0 6 0 0 0 7\"\r\n7\t9 9 9\t1 +2 3e0\r\n");
  expect_near(frame.points.at(0), {1, 2, 3});
  EXPECT_THAT(frame.box.boundaries, testing::ElementsAre(Boundary::periodic, Boundary::open, Boundary::periodic));
}

TEST(Xyz, ALatticeInAnyOrientationKeepsItsDistances) {
  for (const char* lattice : {"0 5 5 5 0 5 5 5 0", "5 0 5 0 5 5 5 5 0"}) {  // right-handed, and left
    const Frame frame = read_text("a.xyz", "2\nLattice=\""s + lattice + "\"\nA 0 0 0\nB 5.3 5.4 0\n");
    EXPECT_NEAR(image_distance(frame.box, frame.points[0], frame.points[1]), 0.5, 1e-9);
    EXPECT_NEAR(frame.box.volume(), 250, 1e-9);
  }
}

TEST(Xyz, AnEdgeThatIsNotPeriodicMayBeZero) {
  const Frame frame = read_text("a.xyz", "2\nLattice=\"0 0 0 0 0 0 0 0 4\" pbc=\"F F T\"\nA 0 0 0\nB 0.3 0 3.6\n");
  EXPECT_NEAR(image_distance(frame.box, frame.points[0], frame.points[1]), 0.5, 1e-9);
}

TEST(Xyz, FaultsAreNamedWithTheirLine) {
  for (const auto& [text, message] :
       {std::pair{"2\n\nA 0 0 0\nA 2 NaN 0\n"s, "a.xyz, line 4: the y of particle 2 is 'NaN'"},
        {"3\n\nA 0 0 0\n", "ends after 1 of its 3 particles"},
        {"1\n\nA 0 0 0\nA 1 1 1\n", "line 4: the frame's count is 1, but more follows"},
        {"400000000\n\nA 0 0 0\n", "ends after 1 of its 400000000"},
        {"9999999999\n\n", "over the limit"},
        {"1\n\nA 0 0\n", "has 3 columns, and needs 4"},
        {"1\nLattice=\"1 0 0 2 0 0 0 0 1\"\nA 0 0 0\n", "line 2: the box has no volume"},
        {"1\nLattice=\"1 0 0\"\nA 0 0 0\n", "Lattice has 3 numbers"},
        {"\xFF\xFE\x31\0\n\0"s, "save it as UTF-8"},
        {"", "holds no particles"}}) {
    EXPECT_THAT([&] { return read_text("a.xyz", text); }, refused_with(message));
  }
  EXPECT_THAT([] { return read_text("a.xyz", "1\n\nA 0 0 0\n", 3); },
              refused_with("no frame 3; the frames are 0 to 0"));
}

constexpr std::string_view dump_start = "ITEM: TIMESTEP\n0\nITEM: NUMBER OF ATOMS\n";

TEST(LammpsDump, ATiltedDumpStatesBoundsAndNotTheCell) {
  const Frame frame = read_text("a.lammpstrj", std::string(dump_start) +
                                                   "1\nITEM: BOX BOUNDS xy xz yz pp pp pp\n0 12 2\n0 10 0\n0 10 0\n"
                                                   "ITEM: ATOMS id type xs ys zs\n1 1 0.5 0.5 0.5\n");
  EXPECT_DOUBLE_EQ(frame.box.lengths.x, 10);
  expect_near(frame.points.at(0), {6, 5, 5});
}

TEST(LammpsDump, KeepsTheOriginTheFlagsAndTheOrderOfIds) {
  const Frame frame = read_text("a.dump", std::string(dump_start) +
                                              "2\nITEM: BOX BOUNDS pp fm pp\n-5 5\n0 8\n1 7\n"
                                              "ITEM: ATOMS z id yu xu zu\n0 2 1 2 3\n0 1 4 5 6\n");
  expect_near(frame.box.origin, {-5, 0, 1});
  expect_near(frame.points.at(0), {5, 4, 6});
  EXPECT_FALSE(frame.box.is_periodic(1));
}

TEST(LammpsDump, OfATwoDimensionalRunIsTwoDimensional) {
  const Frame frame = read_text("a.dump", std::string(dump_start) +
                                              "3\nITEM: BOX BOUNDS pp pp pp\n0 9\n0 9\n-0.5 0.5\n"
                                              "ITEM: ATOMS x y z\n1 1 0\n2 2 0\n3 3 0\n");
  EXPECT_EQ(frame.box.dimensions, 2);
  EXPECT_DOUBLE_EQ(frame.box.largest_cutoff(), 4.5);
}

TEST(GroAndPdb, GroColumnsMayTouchAndAreInNanometres) {
  const Frame frame =
      read_text("a.gro", "title\n    1\n  243HOH      O14520   1.907   0.470   5.177\n   6.0   6.0   6.0\n");
  expect_near(frame.points.at(0), {19.07, 4.70, 51.77});
  EXPECT_NEAR(frame.box.lengths.x, 60, 1e-9);
}

TEST(GroAndPdb, AGroBoxKeepsItsTiltAndOneOfZerosIsOpenSpace) {
  const std::string atom = "title\n    1\n    1HOH      O    1   0.100   0.100   0.100\n";
  const Box box = read_text("a.gro", atom + " 5 6 7 0 0 1 0 2 3\n").box;
  expect_near({box.xy, box.xz, box.yz}, {10, 20, 30});
  EXPECT_FALSE(read_text("a.gro", atom + " 0 0 0\n").box.is_periodic(0));
}

TEST(GroAndPdb, APdbPlaceholderCellIsOpenSpaceAndAMarkLosesNoAtom) {
  const std::string atom = "HETATM    1  O   HOH     1       1.000   2.000   3.000  1.00  0.00           O  \r\n";
  const std::string cell = "CRYST1    1.000    1.000    1.000  90.00  90.00  90.00 P 1           1\r\n";
  EXPECT_FALSE(read_text("a.pdb", cell + atom + "END\r\n").box.is_periodic(0));
  EXPECT_EQ(read_text("a.pdb", "\xEF\xBB\xBF" + atom + atom + "END\r\n").points.size(), 2);
  EXPECT_THAT([] { return read_text("a.pdb", "hello\n"); }, refused_with("a.pdb"));
}

TEST(PointClouds, ReadTheSameHoweverTheyWereSaved) {
  for (const char* text :
       {"1.5,2,3\n4,5.25,6\n", "x,y,z\r1.5,2,3\r# 7,8,9\r4,5.25,6\r", "1,5;2;3\r\n4;5,25;6\r\n",
        "1.5\t2\t3\n\n4\t5.25\t6", " 1,5  2 3\n4 5,25   6\n", "\xEF\xBB\xBFX,Y,Z\n1.5,2,3\n4,5.25,6\n,,\n",
        "Scan of x and y, 2024\n\nname;Z (mm);x;Y\n\"a;b\";3;1,5;2\nc;6;4;5,25\n",
        "# made by a tool\n# x y z\n1.5 2 3\n4 5.25 6\n",
        "\"x\",\"y\",\"z\"\n\"1,5\",\"2\",\"3\"\n\"4\",\"5,25\",\"6\"\n", ",x,y,z\n0,1.5,2,3\n1,4,5.25,6\n",
        "Survey 12 of 40\n1.5 2 3 255 0 0\n4 5.25 6 0 0 255\n"}) {
    const Frame frame = read_text("a.csv", text);
    EXPECT_THAT(frame.points, testing::ElementsAre(Vec3d{1.5, 2, 3}, Vec3d{4, 5.25, 6})) << text;
  }
  EXPECT_EQ(read_text("a.txt", "1 2\n3 4\n").box.dimensions, 2);
  EXPECT_EQ(read_text("scan.xyz", "1 2 3\n3 4 5\n").points.size(), 2);
}

TEST(PointClouds, WhatIsAmbiguousOrBrokenGetsAMessage) {
  std::string numbered;
  for (int row = 0; row < 12; ++row) numbered += std::to_string(row) + ",0.5,7.25\n";
  for (const auto& [text, message] : {std::pair{"x;y\n1.234;2,5\n"s, "thousands separators"},
                                      {"x,y\n1,5,2,5\n", "has 4 columns, but the table has 2"},
                                      {"x,y,z\n1,2,3\n4,,6\n", "line 3: the y of particle 2"},
                                      {"1,2,3\n4,5\n", "line 2: particle 2 has 2 columns"},
                                      {"1,,3\n4,5,6\n", "line 1"},
                                      {"x,y,z\n#DIV/0!,2,3\n", "the x of particle 1 is '#DIV/0!'"},
                                      {"#N/A,2,3\n4,5,6\n", "line 2: column 1 has a number here"},
                                      {"x,y,X\n1,2,3\n", "both called x"},
                                      {numbered, "may be row numbers"},
                                      {"hello\n", "found no header"}}) {
    EXPECT_THAT([&] { return read_text("a.csv", text); }, refused_with(message)) << text;
  }
}

std::string npy(std::string_view type, std::string_view order, std::string_view shape, std::string_view data) {
  const std::string header =
      "{'descr': '"s.append(type) + "', 'fortran_order': "s.append(order) + ", 'shape': "s.append(shape) + ", }\n";
  return "\x93NUMPY\x01\0"s + static_cast<char>(header.size()) + '\0' + header + std::string(data);
}

TEST(Npy, ReadsEitherOrderOfAxesAndOfBytes) {
  const std::string little = "\1\0\2\0\3\0\4\0"s;
  EXPECT_THAT(read_text("a.npy", npy("<i2", "False", "(2, 2)", little)).points,
              testing::ElementsAre(Vec3d{1, 2, 0}, Vec3d{3, 4, 0}));
  EXPECT_THAT(read_text("a.npy", npy("<i2", "True", "(2, 2)", little)).points,
              testing::ElementsAre(Vec3d{1, 3, 0}, Vec3d{2, 4, 0}));
  EXPECT_THAT(read_text("a.npy", npy(">i2", "False", "(2, 1, 2)", little), 1).points,
              testing::ElementsAre(Vec3d{768, 1024, 0}));
  EXPECT_THAT([&] { return read_text("a.npy", npy("<f8", "False", "(400000000, 3)", little)); },
              refused_with("cut short"));
  EXPECT_THAT([&] { return read_text("a.npy", npy("<i2", "False", "(1, 4)", little)); },
              refused_with("its shape is (1, 4)"));
}

}  // namespace
}  // namespace cellglass
