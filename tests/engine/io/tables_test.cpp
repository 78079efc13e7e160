// Tables, XYZ files and arrays as other programs save them, and choosing how they are read.
#include <format>

#include "engine/io/formats.hpp"
#include "engine/io/scene.hpp"
#include "tests/support/support.hpp"

namespace cellglass {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

Frame read_as(const char* name, std::string_view text, std::vector<std::string> columns = {}, std::size_t frame = 0) {
  const Scratch scratch;
  return open_trajectory(scratch.write(name, text), {.columns = std::move(columns)})->read(frame);
}

auto are_the_two_points() { return ElementsAre(Vec3d{1.5, -2, 3}, Vec3d{4, 5.25, 6}); }

TEST(Tables, AreReadByTheirHeadingsWithNoWarning) {
  for (const char* text :
       {"\"p\",\"u:0\",\"u:1\",\"Points:0\",\"Points:1\",\"Points:2\"\n9,0,0,1.5,-2,3\n8,0,0,4,5.25,6\n",
        "\"x\" \"y\" \"z\"\n\"1\" 1.5 -2 3\n\"2\" 4 5.25 6\n", "x,y,z\nfirst,1.5,-2,3\nsecond,4,5.25,6\n",
        ",0,1,2\n0,1.5,-2.0,3.0\n1,4.0,5.25,6.0\n", "Point,Northing,Easting,Elevation\n100,-2,1.5,3\n102,5.25,4,6\n",
        "P,N,E,Z,D\n1,-2,1.5,3,tree\n2,5.25,4,6,Total station\n",
        "id,x_µm,y_µm,z_µm,height\n7,1.5,-2,3,9\n9,4,5.25,6,9\n", "m,pos[0],pos[1],pos[2]\n7,1.5,-2,3\n9,4,5.25,6\n",
        "ID,POSITION_X,POSITION_Y,POSITION_Z\nID,X,Y,Z\n,(m),(m),(m)\n0,1.5,-2,3\n1,4,5.25,6\n",
        "Time;Np;Nb\n0.5;2;0\n\nPos.x [m];Pos.y [m];Pos.z [m];Idp;\n1.5;-2;3;0;\n4;5.25;6;1;\n",
        "# id, x, y, z\n1 1.5 -2 3\n2 4 5.25 6\n", "% x y z T\n1.5 -2 3 300\n4 5.25 6 310\n",
        "#,x,y,z\n1,1.5,-2,3\n2,4,5.25,6\n", "name,x,y,z\n#1,1.5,-2,3\n#2,4,5.25,6\n",
        "# x y positions\n1.5 -2 3\n4 5.25 6\n",
        "note,\"x\n(mm)\",y,z\n\"a\n7,8,9,\"\"b\"\"\",1.5,-2,3\n5\" pipe,4,5.25,6\n",
        "| x | y | z |\n|---|---|---|\n| 1.5 | -2 | 3 |\n| 4 | 5.25 | 6 |\n", "1.5\u00A0,\u22122,3\n4,525e\u22122,6\n",
        " 1.5D+00 -2.0d0 0.3D+01\n 4.0D+00 5.25D+00 6.0D+00\n"}) {
    SCOPED_TRACE(text);
    Frame frame;
    EXPECT_NO_THROW(frame = read_as("a.csv", text));
    EXPECT_THAT(frame.points, are_the_two_points());
    EXPECT_THAT(frame.warnings, testing::IsEmpty());
  }
}

TEST(Tables, SayWhichRowsTheyLeaveOut) {
  for (const auto& [text, warning] : {std::pair{"id,x,y,z\n1,1.5,-2,3\n2,4,5.25,6\nTotal:,5.5,3.25,9\n", "Total"},
                                      {"id,x,y,z\nMax,1.5,-2,3\nBo,4,5.25,6\nSum,5.5,3.25,9\n", "Total"},
                                      {"id,x,y,z\n1,1.5,-2,3\n2,4,5.25,6\nMean,2.75,1.6,4.5\n", "Mean"},
                                      {"x,y,z\n1.5,-2,3\n4,5.25,6\n(2 rows)\n", "from line 4"},
                                      {"0,1,2\n1.5,-2.0,3.0\n4.0,5.25,6.0\n", "pandas"}}) {
    const Frame frame = read_as("a.csv", text);
    EXPECT_THAT(frame.points, are_the_two_points()) << text;
    EXPECT_THAT(frame.warnings, ElementsAre(HasSubstr(warning))) << text;
  }
  EXPECT_EQ(read_as("a.csv", "0,1,2\n3,4,5\n").points.size(), 2);
  EXPECT_THAT(read_as("a.csv", "x,y,w\n1,2,3\n").warnings, ElementsAre(HasSubstr("if 'w' is z")));
}

TEST(Tables, AskForColumnsAndNeverGuessAgainstAHeader) {
  for (const char* text :
       {"id,a,b,c\n7,1.5,-2,3\n9,4,5.25,6\n", "a,b,c\n7,1.5,-2,3\n9,4,5.25,6\n", "# t a b c\n7 1.5 -2 3\n9 4 5.25 6\n",
        "id,x,y,depth\n7,1.5,-2,3\n9,4,5.25,6\n", "id,x,y,z_fit\n7,1.5,-2,3\n9,4,5.25,6\n",
        "x,x,y,z\n7,1.5,-2,3\n9,4,5.25,6\n", "Point ID x y z\n7 1.5 -2 3\n9 4 5.25 6\n",
        "x y z\n7 1.5 -2 3\n9 4 5.25 6\n", "\"a\" \"b\" \"c\"\n\"1\" 1.5 -2 3\n\"2\" 4 5.25 6\n"}) {
    EXPECT_THAT([&] { return read_as("a.txt", text); }, refused_with("--columns")) << text;
    EXPECT_THAT(read_as("a.txt", text, {"2", "3", "4"}).points, are_the_two_points()) << text;
  }
  EXPECT_THAT([] { return read_as("a.csv", "100,1.5,2.5,3.5\n102,2.5,1.5,3.5\n107,1.5,2.5,4.5\n"); },
              refused_with("ids; choose the coordinates with --columns"));
}

TEST(Tables, RefuseWhatWouldShiftOrScaleACoordinate) {
  for (const auto& [text, message] : {std::pair{"name x y z\na 1 2 3\nprobe 7 1 2 3\n", "line 3: particle 2 has 5"},
                                      {"x,y\n987,\"1,234\"\n", "thousands"},
                                      {"x,y,n\n1,2,\"open\n3,4,b\n", "line 2: a quote opens here"},
                                      {"x,y,z\n1,2,3\nsecond scan\n4,5,6\n", "line 3: this row is no point"},
                                      {"x,y,z\nNA,NA,NA\n1,2,3\n", "line 2: the x of particle 1 is 'NA'"},
                                      {"x,y,z\n1,2,\n", "a coordinate is missing"}}) {
    EXPECT_THAT([&] { return read_as("a.txt", text); }, refused_with(message)) << text;
  }
}

TEST(Tables, TakeColumnsByHeadingOrByNumber) {
  constexpr std::string_view text = "Survey\nc (m),\"a, raw\",b,x,y\n3,1.5,-2,0,0\n6,4,5.25,0,0\n";
  EXPECT_THAT(read_as("a.csv", text, {"a, raw", "B", "c"}).points, are_the_two_points());
  EXPECT_THAT(read_as("a.csv", text, {"2", "b", "1"}).points, are_the_two_points());
  EXPECT_EQ(read_as("a.csv", text, {"2", "3"}).box.dimensions, 2);
  for (const auto& [columns, message] :
       std::vector<std::pair<std::vector<std::string>, std::string>>{{{"b", "q"}, "from 1 'c (m)', 2 'a, raw'"},
                                                                     {{"1", "6"}, "no column 6"},
                                                                     {{"0", "1"}, "counts from 1"},
                                                                     {{"3", "b"}, "chosen twice"},
                                                                     {{"b"}, "two or three"}}) {
    EXPECT_THAT([&] { return read_as("a.csv", text, columns); }, refused_with(message));
  }
}

TEST(Tables, HaveAFrameForEachValueOfTheFrameColumnInAnyOrder) {
  const Scratch scratch;
  for (const char* text : {"frame,id,x,y,z\n0,0,0,0,0\n0,1,1,1,1\n5,0,1.5,-2,3\n5,1,4,5.25,6\n",
                           "FRAME,x,y,z\n5,1.5,-2,3\n0,0,0,0\n5,4,5.25,6\n0,1,1,1\n"}) {
    const auto trajectory = open_trajectory(scratch.write("a.csv", text));
    EXPECT_THAT(trajectory->read(1).points, are_the_two_points());
    EXPECT_THAT(trajectory->read(0).points, ElementsAre(Vec3d{}, Vec3d{1, 1, 1}));
    EXPECT_EQ(trajectory->frames(), 2);
  }
  EXPECT_THAT(read_as("track.csv", "frame,x,y,z\n0,1.5,-2,3\n1,4,5.25,6\n").points, are_the_two_points());
  constexpr std::string_view cut = "frame,id,x,y,z\n0,0,1.5,-2,3\n0,1,4,5.25,6\n1,0,7";
  EXPECT_THAT(read_as("cut.csv", cut).points, are_the_two_points());
  EXPECT_THAT([&] { return read_as("cut.csv", cut, {}, 1); }, refused_with("line 4"));
}

TEST(Tables, CanBeCancelledAmongBlankLinesAndComments) {
  struct Cancelled {};
  const Scratch scratch;
  for (const auto& [name, filler] : {std::pair{"a.csv", '\n'}, {"a.xyz", '\n'}, {"b.csv", '#'}}) {
    std::string text;
    for (int k = 0; k < 100'000; ++k) text += {filler, '\n'};
    int calls = 0;
    const auto cancel = [&](double, const std::string&) {
      if (++calls == 2) throw Cancelled();
    };
    EXPECT_THROW(open_trajectory(scratch.write(name, text))->read(0, cancel), Cancelled) << name;
  }
}

TEST(Xyz, TakesFreeCommentsMissingSpeciesAndTrailingLines) {
  for (const char* text :
       {"2\nLattice=\"0 0 0 0 0 0 0 0 0\" pbc=\"T T T\"\nA 1.5 -2 3\nA 4 5.25 6\n",
        "2\nfcc, lattice = 5.26, properties = good\nA 1.5 -2 3\nA 4 5.25 6\n", "2\n\n1.5 -2 3\n4 5.25 6\n",
        "2\n\n1.5 -2 3 0.7\n4 5.25 6 0.7\n", "2 atoms\n\n18 1.5 -2 3\n18 4 5.25 6\n",
        "2\n\nA 1.5 -2 3\nA 4 5.25 6\n1.5\t2.5\t9.0\nCCO\n"}) {
    const Frame frame = read_as("a.xyz", std::string(text) + text, {}, 1);
    EXPECT_THAT(frame.points, are_the_two_points()) << text;
    EXPECT_EQ(frame.box, Box::open(3)) << text;
  }
  EXPECT_THAT(read_as("a.xyz", "2\n\nA 1 1.5 -2 3\nA 2 4 5.25 6\n", {"3", "4", "5"}).points, are_the_two_points());
  EXPECT_EQ(read_as("a.xyz", "1\nLattice=5 0 0 6e-16 6 0 0 0 7\nA 0 0 0\n").box,
            Box::with(Boundary::periodic, {5, 6, 7}));
}

TEST(Npy, WithMoreThanThreeColumnsNeedsAChoiceOfThem) {
  for (const auto& [order, values] : {std::pair{"False", std::array{9.0, 1.5, 3.0, -2.0, 9.0, 4.0, 6.0, 5.25}},
                                      {"True", {9.0, 9.0, 1.5, 4.0, 3.0, 6.0, -2.0, 5.25}}}) {
    const std::string header = std::format("{{'descr': '<f8', 'fortran_order': {}, 'shape': (2, 4), }}\n", order);
    const std::string bytes = std::string("\x93NUMPY\1\0", 8) + static_cast<char>(header.size()) + '\0' + header +
                              std::string(reinterpret_cast<const char*>(values.data()), sizeof values);
    EXPECT_THAT(read_as("a.npy", bytes, {"2", "4", "3"}).points, are_the_two_points());
    EXPECT_THAT([&] { return read_as("a.npy", bytes); }, refused_with("--columns"));
    EXPECT_THAT([&] { return read_as("a.npy", bytes, {"1", "5"}); }, refused_with("column 5, but it has 4"));
  }
}

TEST(Formats, FollowTheExtensionAndThenLammpsPrefixes) {
  for (const auto& [name, format] : {std::pair{"dump.melt", "lammps-dump"},
                                     {"dump.100.gz", "lammps-dump"},
                                     {"run/data.argon", "lammps-data"},
                                     {"data.csv", "table"},
                                     {"dump.XYZ.gz", "xyz"}}) {
    ASSERT_NE(format_of_name(name), nullptr) << name;
    EXPECT_EQ(format_of_name(name)->name, format);
  }
  for (const char* name : {"data.toml", "data.png", "data.json", "points"})
    EXPECT_FALSE(is_particle_file(name)) << name;
}

TEST(Formats, RefuseAnOptionThatDoesNotApply) {
  const Scratch scratch;
  const Path path = scratch.write("points", "1,2\n");
  for (const auto& [options, message] : {std::pair{ReadOptions{}, "--format"},
                                         {{.format = "tabel"}, "the nearest is 'table'"},
                                         {{.format = "csv", .atom_style = "full"}, "--atom-style does not apply"},
                                         {{.format = "pdb", .columns = {"1", "2"}}, "--columns does not apply"}}) {
    EXPECT_THAT([&] { return open_trajectory(path, options); }, refused_with(message));
  }
}

TEST(Formats, ThatWereChosenAreKeptInTheScene) {
  const Scratch scratch;
  const ReadOptions options{.format = "table", .columns = {"a, \"raw\"", "3"}, .atom_style = "full"};
  scratch.write("points", "c,a,b\n3,1.5,-2\n6,4,5.25\n");
  Scene scene =
      parse_scene("version = 1\nfile = \"points\"\nformat = \"csv\"\ncolumns = [\"a\", 3, 1]\n", scratch / "s.toml");
  EXPECT_THAT(*parse_scene(format_scene(scene), "s.toml").recipe.points, are_the_two_points());
  scene = set_in_motion(scene, "flock");
  scene.file->reading = options;
  const Layout start{.box = scene.recipe.box, .points = *scene.recipe.points};
  EXPECT_EQ(parse_started_scene(format_scene(scene), "s.toml", start).file->reading, options);
  EXPECT_THAT([] { return parse_scene("version = 1\nmodel = \"sph\"\nformat = \"xyz\"\n", "s.toml"); },
              refused_with("line 3: format needs a 'file'"));
}

}  // namespace
}  // namespace cellglass
