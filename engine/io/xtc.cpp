// GROMACS's .xtc: big-endian frames in nanometres, whose coordinates are rounded to integers and packed into bits.
#include <format>

#include "engine/core/errors.hpp"
#include "engine/io/binary_file.hpp"
#include "engine/io/unit_cell.hpp"

namespace cellglass {
namespace {

/// One atom is stored whole, as a point of the grid that bounds the frame. A run of atoms may follow it, each as a
/// short step from the one before. The number of bits that a step takes drifts up and down along the frame.
class XtcUnpacker {
 public:
  /// Reads the fields that stand before the bits.
  XtcUnpacker(BinaryFile& file, bool has_long_size) : file_(file), precision_(file.take<float>()) {
    for (std::int64_t& low : low_) low = file.take<std::int32_t>();
    for (int axis = 0; axis < 3; ++axis) sizes_[axis] = file.take<std::int32_t>() - low_[axis] + 1;
    step_bits_ = file.take<std::int32_t>();
    bytes_left_ = has_long_size ? file.take<std::int64_t>() : file.take<std::uint32_t>();
    if (bytes_left_ < 0 || bytes_left_ > file.size() - file.place()) throw InputError("the file ends inside the frame");
    end_ = file.place() + (bytes_left_ + 3) / 4 * 4;
    require(precision_ > 0 && std::isfinite(precision_) && std::ranges::min(sizes_) > 0);
  }

  std::int64_t end() const { return end_; }

  /// In nanometres, times `scale`.
  void unpack(std::size_t count, double scale, std::vector<Vec3d>& points) {
    const auto add = [&](const Triple& p) {
      require(points.size() < count);
      points.push_back(Vec3d{1.0 * p[0], 1.0 * p[1], 1.0 * p[2]} * scale / precision_);
    };
    std::int64_t run = 0;  // it holds until the bits state another
    while (points.size() < count) {
      const Triple whole = whole_atom();
      int drift = 0;
      if (bits(1) == 1) {
        const std::int64_t code = bits(5);
        run = code / 3;
        drift = static_cast<int>(code % 3) - 1;
      }
      if (run == 0) add(whole);
      Triple atom = whole;
      for (int k = 0; k < run; ++k) {
        const std::int64_t size = step_size();
        const Triple step = digits(step_bits_, {size, size, size});
        for (int axis = 0; axis < 3; ++axis) atom[axis] += step[axis] - size / 2;
        add(atom);
        // The first two change places, since in water the oxygen is nearer to each hydrogen than they are to each
        // other.
        if (k == 0) add(whole);
      }
      require(step_bits_ >= 0 && step_bits_ < 100);
      step_bits_ += drift;
    }
  }

 private:
  using Triple = std::array<std::int64_t, 3>;
  using Wide = __uint128_t;

  static void require(bool holds) {
    if (!holds) throw InputError("its compressed coordinates are damaged");
  }

  /// The values that a step has on each axis: the cube root of 2^bits, rounded down. The format fixes three others.
  std::int64_t step_size() const {
    static const auto sizes = [] {
      std::array<std::int64_t, 73> table{};
      for (int bits = 0; bits < 73; ++bits) table[bits] = static_cast<std::int64_t>(std::exp2(bits / 3.0) + 1e-6);
      table[37] = 5060;
      table[57] = 524'287;
      table[69] = 8'388'607;
      return table;
    }();
    require(step_bits_ >= 9 && step_bits_ < std::ssize(sizes));
    return sizes[step_bits_];
  }

  /// At most 33, the highest first.
  std::int64_t bits(int count) {
    for (; held_ < count; held_ += 8) {
      require(bytes_left_-- > 0);
      buffer_ = buffer_ << 8 | file_.take<std::uint8_t>();
    }
    held_ -= count;
    return static_cast<std::int64_t>(buffer_ >> held_ & ((std::uint64_t{1} << count) - 1));
  }

  /// Three numbers stored as the digits of one, in the bases `sizes`. Its lowest byte comes first.
  Triple digits(int width, const Triple& sizes) {
    Wide number = 0;
    for (int done = 0; done < width; done += 8) number |= static_cast<Wide>(bits(std::min(8, width - done))) << done;
    Triple result{};
    for (int axis = 2; axis >= 0; --axis) {
      result[axis] = static_cast<std::int64_t>(number % sizes[axis]);
      number /= sizes[axis];
    }
    require(number == 0);
    return result;
  }

  Triple whole_atom() {
    const auto width = [](auto number) { return static_cast<int>(std::bit_width(static_cast<std::uint64_t>(number))); };
    Triple atom{};
    if (std::ranges::max(sizes_) > 0xFFFFFF) {
      for (int axis = 0; axis < 3; ++axis) atom[axis] = bits(width(sizes_[axis]));
    } else {
      const Wide points = static_cast<Wide>(sizes_[0]) * sizes_[1] * sizes_[2];
      atom = digits(points >> 64 == 0 ? width(points) : 64 + width(points >> 64), sizes_);
    }
    for (int axis = 0; axis < 3; ++axis) atom[axis] += low_[axis];
    return atom;
  }

  BinaryFile& file_;
  double precision_;  ///< points of the grid in a nanometre
  Triple low_{}, sizes_{};
  int step_bits_ = 0;
  std::int64_t bytes_left_ = 0, end_ = 0;
  std::uint64_t buffer_ = 0;
  int held_ = 0;  ///< the lowest bits of the buffer, which are still to be used
};

class Xtc final : public Trajectory {
 public:
  explicit Xtc(const Path& path) : Trajectory(path), file_(path) {}

 private:
  std::size_t count_frames(const Progress& progress) override {
    find(SIZE_MAX, progress);
    return damaged_ ? starts_.size() : starts_.size() - 1;
  }

  std::optional<Frame> try_read(std::size_t index, const Progress& progress) override {
    find(index, progress);
    // Frames past a damaged one are out of reach, and asking for them reports the damage.
    if (damaged_) index = std::min(index, starts_.size() - 1);
    if (index >= starts_.size() || starts_[index] >= file_.size()) return std::nullopt;
    Frame frame;
    file_.naming(std::format(", frame {}", index), [&] { read_frame(starts_[index], &frame); });
    return frame;
  }

  /// Frames differ in size, so each is found from the one before.
  void find(std::size_t frame, const Progress& progress) {
    file_.report_to(progress);
    try {
      while (starts_.size() <= frame && !damaged_ && starts_.back() < file_.size()) {
        starts_.push_back(read_frame(starts_.back(), nullptr));
      }
    } catch (const InputError&) {
      damaged_ = true;
    }
  }

  /// Given null, it skips the frame. Returns where the next one starts.
  std::int64_t read_frame(std::int64_t start, Frame* frame) {
    constexpr double to_angstroms = 10;
    constexpr std::int32_t usual_mark = 1995;
    constexpr std::int32_t large_mark = 2023;  // of frames whose size needs 64 bits
    constexpr std::size_t most_unpacked = 9;
    const auto triple = [&] {
      return Vec3d{file_.take<float>(), file_.take<float>(), file_.take<float>()} * to_angstroms;
    };

    if (start == 0) file_.start("XTC");
    file_.go_to(start);
    const auto mark = file_.take<std::int32_t>();
    if (mark != usual_mark && mark != large_mark) throw InputError("it does not start as XTC frames do");
    const auto stated = file_.take<std::int32_t>();
    const std::size_t count = file_.atom_count(stated, 2);
    file_.go_to(file_.place() + 8);  // the step and the time
    const Frame::Axes edges{triple(), triple(), triple()};
    if (file_.take<std::int32_t>() != stated) throw InputError("it is damaged: its two counts of atoms differ");

    std::vector<Vec3d> points;
    if (count <= most_unpacked) {
      while (points.size() < count) points.push_back(triple());
    } else {
      XtcUnpacker unpacker(file_, mark == large_mark);
      if (frame != nullptr) {
        points.reserve(std::min<std::size_t>(count, unpacker.end() - start));
        unpacker.unpack(count, to_angstroms, points);
      }
      file_.go_to(unpacker.end());
    }
    if (frame != nullptr) {
      frame->points = std::move(points);
      set_molecular_cell(*frame, edges);
    }
    return file_.place();
  }

  BinaryFile file_;
  std::vector<std::int64_t> starts_{0};
  bool damaged_ = false;  ///< the last frame that was found cannot be passed
};

}  // namespace

std::unique_ptr<Trajectory> open_xtc(const Path& path, const ReadOptions& /*options*/) {
  return std::make_unique<Xtc>(path);
}

}  // namespace cellglass
