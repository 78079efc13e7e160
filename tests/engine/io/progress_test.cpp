// Reading long trajectories: progress, cancelling, and files that end too soon.
#include <zlib.h>

#include <algorithm>
#include <format>

#include "engine/io/trajectory.hpp"
#include "tests/support/support.hpp"

namespace cellglass {
namespace {

/// Particle k of frame f is at (k / 2, f, k mod 7), in every format.
Vec3d planted(int frame, int k) { return {k / 2.0, 1.0 * frame, 1.0 * (k % 7)}; }

std::string planted_file(std::string_view extension, int frames, int count) {
  std::string bytes;
  if (extension == ".npy") {
    const std::string header =
        std::format("{{'descr': '<f8', 'fortran_order': False, 'shape': ({}, {}, 3), }}\n", frames, count);
    bytes = std::string("\x93NUMPY\1\0", 8) + static_cast<char>(header.size()) + '\0' + header;
  }
  for (int frame = 0; frame < frames; ++frame) {
    if (extension == ".xyz") bytes += std::format("{}\r\n\r\n", count);
    if (extension == ".dump") {
      bytes +=
          std::format("ITEM: NUMBER OF ATOMS\n{}\nITEM: BOX BOUNDS\n0 9\n0 9\n0 9\nITEM: ATOMS type x y z\n", count);
    }
    for (int k = 0; k < count; ++k) {
      const Vec3d p = planted(frame, k);
      bytes += extension == ".npy" ? std::string(reinterpret_cast<const char*>(&p), sizeof p)
                                   : std::format("A {} {} {}{}\n", p.x, p.y, p.z, extension == ".xyz" ? "\r" : "");
    }
  }
  return bytes;
}

Path write_gzipped(const Path& path, std::string_view bytes) {
  gzFile file = gzopen(path.c_str(), "wb1");
  gzfwrite(bytes.data(), 1, bytes.size(), file);
  gzclose(file);
  return path;
}

void expect_planted(const Frame& found, int frame, int count) {
  ASSERT_EQ(found.points.size(), count);
  for (int k = 0; k < count; ++k) ASSERT_EQ(found.points[k], planted(frame, k)) << k;
}

struct Stopped {};

TEST(Trajectories, ReportProgressAndSurviveBeingCancelledAtAnyPoint) {
  constexpr int count = 6000;
  const Scratch scratch;
  for (const std::string extension : {".xyz", ".dump", ".npy", ".csv"}) {
    const int frames = extension == ".csv" ? 1 : 4;
    const int size = count * 4 / frames;
    const std::string bytes = planted_file(extension, frames, size);
    for (const Path& path :
         {scratch.write("a" + extension, bytes), write_gzipped(scratch / ("a" + extension + ".gz"), bytes)}) {
      SCOPED_TRACE(path);
      std::vector<double> shares;
      open_trajectory(path)->read(frames - 1, [&](double share, const std::string&) { shares.push_back(share); });
      ASSERT_FALSE(shares.empty());
      EXPECT_TRUE(std::ranges::is_sorted(shares));
      EXPECT_GT(shares.back(), 0.5);
      EXPECT_LE(shares.back(), 1);

      for (std::size_t allowed = 0; allowed < shares.size(); ++allowed) {
        const auto trajectory = open_trajectory(path);
        std::size_t calls = 0;
        const auto cancel = [&](double, const std::string&) {
          if (calls++ == allowed) throw Stopped();
        };
        EXPECT_THROW(trajectory->read(frames - 1, cancel), Stopped);
        expect_planted(trajectory->read(frames - 1), frames - 1, size);
        EXPECT_EQ(trajectory->frames(), frames);
      }
    }
  }
}

TEST(Trajectories, CountingFramesCanBeCancelled) {
  const Scratch scratch;
  const auto trajectory = open_trajectory(scratch.write("a.xyz", planted_file(".xyz", 30, 1000)));
  const auto cancel = [](double share, const std::string&) {
    if (share > 0.5) throw Stopped();
  };
  EXPECT_THROW(trajectory->frames(cancel), Stopped);
  EXPECT_EQ(trajectory->frames(), 30);
  expect_planted(trajectory->read(3), 3, 1000);
}

TEST(Trajectories, PlayingAGzippedFileUnpacksItOnce) {
  const Scratch scratch;
  const std::string bytes = planted_file(".dump", 100, 300);
  const auto trajectory = open_trajectory(write_gzipped(scratch / "a.dump.gz", bytes));
  std::size_t blocks = 0;
  for (int frame = 0; frame < 100; ++frame) {
    expect_planted(trajectory->read(frame, [&](double, const std::string&) { ++blocks; }), frame, 300);
  }
  EXPECT_LE(blocks, bytes.size() / 65536 + 5);
}

TEST(Trajectories, ALastFrameCutAnywhereLeavesTheOthersReadable) {
  const Scratch scratch;
  for (const std::string extension : {".xyz", ".dump", ".npy"}) {
    const std::string bytes = planted_file(extension, 3, 4);
    const std::size_t last_frame = planted_file(extension, 2, 4).size();
    for (std::size_t size = last_frame + 1; size < bytes.size() - 3; ++size) {
      SCOPED_TRACE(extension + " cut at " + std::to_string(size));
      const auto trajectory = open_trajectory(scratch.write("a" + extension, bytes.substr(0, size)));
      EXPECT_EQ(trajectory->frames(), 3);
      EXPECT_THAT([&] { return trajectory->read(2); }, refused_with("a" + extension));
      expect_planted(trajectory->read(1), 1, 4);
    }
  }
}

TEST(Trajectories, AGzippedFileCutShortKeepsItsFirstFramesButADamagedOneIsRefused) {
  const Scratch scratch;
  std::string bytes = read_file(write_gzipped(scratch / "a.xyz.gz", planted_file(".xyz", 10, 200)), 1 << 20);
  const auto trajectory = open_trajectory(scratch.write("cut.xyz.gz", bytes.substr(0, bytes.size() / 2)));
  const std::size_t last = trajectory->frames() - 1;
  ASSERT_GE(last, 2);
  expect_planted(trajectory->read(last - 1), static_cast<int>(last - 1), 200);
  for (const std::size_t frame : {last, last + 3}) {
    EXPECT_THAT([&] { return trajectory->read(frame); }, refused_with("cut short"));
  }

  bytes[bytes.size() - 6] ^= 1;  // in the checksum
  EXPECT_THAT([&] { return open_trajectory(scratch.write("bad.xyz.gz", bytes))->read(9); }, refused_with("damaged"));
}

}  // namespace
}  // namespace cellglass
