// NumPy's .npy: an array of shape (N, columns) or (frames, N, columns).
#include <algorithm>
#include <cstring>
#include <format>

#include "engine/core/errors.hpp"
#include "engine/io/byte_reader.hpp"
#include "engine/io/column_collector.hpp"
#include "engine/io/columns.hpp"
#include "engine/io/npy_header.hpp"
#include "engine/io/trajectory.hpp"
#include "engine/space/particles.hpp"

namespace cellglass {
namespace {

template <class T>
double load(const char* bytes) {
  T value{};
  std::memcpy(&value, bytes, sizeof value);
  return static_cast<double>(value);
}

struct ArrayElement {
  std::string_view code;
  std::size_t bytes;
  double (*load)(const char*);
};

constexpr std::array elements{ArrayElement{"f4", 4, load<float>},        ArrayElement{"f8", 8, load<double>},
                              ArrayElement{"i2", 2, load<std::int16_t>}, ArrayElement{"u2", 2, load<std::uint16_t>},
                              ArrayElement{"i4", 4, load<std::int32_t>}, ArrayElement{"u4", 4, load<std::uint32_t>},
                              ArrayElement{"i8", 8, load<std::int64_t>}, ArrayElement{"u8", 8, load<std::uint64_t>}};

class Npy final : public Trajectory {
 public:
  Npy(const Path& path, const std::vector<std::string>& choices) : Trajectory(path), bytes_(path) {
    const NpyHeader header = read_header();
    if (header.code.empty()) fail("it is an array of records; save the coordinates alone, with numpy.column_stack");
    element_ = std::ranges::find(elements, header.code, &ArrayElement::code);
    if (element_ == elements.end())
      fail(std::format("its type is '{:.20}'; save it as float32, float64 or integers", header.type_text));
    start_ = static_cast<std::int64_t>(header.bytes);
    big_endian_ = header.big_endian;
    by_column_ = header.by_column;
    read_shape(header.shape, header.shape_text);
    choose_columns(choices);
    if (by_column_ && frames_ > 1)
      fail("frames in Fortran order cannot be read one at a time; use numpy.ascontiguousarray");
  }

 private:
  std::size_t count_frames(const Progress& /*progress*/) override { return frames_; }

  std::optional<Frame> try_read(std::size_t index, const Progress& progress) override {
    if (index >= frames_) return std::nullopt;
    Frame frame{.box = Box::open(static_cast<int>(columns_.size()))};
    const std::size_t values = count_ * width_;
    bytes_.report_to(progress);
    bytes_.seek(start_ + static_cast<std::int64_t>(index * values * element_->bytes));
    // A shape that lies gets no more memory than the file could fill.
    frame.points.reserve(std::min<std::size_t>(count_, file_size(path()) / element_->bytes));
    ColumnCollector collector;
    std::vector<std::vector<double>*> others(std::min(width_, most_file_columns));
    for (std::size_t k = 0; k < others.size(); ++k) {
      if (std::ranges::count(columns_, k) == 0)
        others[k] = &collector.add(std::format("column_{}", k + 1), 1, element_->code[0] != 'f');
    }
    for (std::size_t done = 0; done < values;) {
      std::string chunk = take(std::min<std::size_t>(values - done, 1 << 16) * element_->bytes);
      for (std::size_t at = 0; at < chunk.size(); at += element_->bytes, ++done) {
        if (big_endian_) std::reverse(&chunk[at], &chunk[at] + element_->bytes);
        const std::size_t particle = by_column_ ? done % count_ : done / width_;
        if (particle == frame.points.size()) frame.points.emplace_back();
        const std::size_t column = by_column_ ? done / count_ : done % width_;
        if (column < others.size() && others[column] != nullptr) others[column]->push_back(element_->load(&chunk[at]));
        const auto axis = std::ranges::find(columns_, column) - columns_.begin();
        if (axis < std::ssize(columns_)) frame.points[particle][static_cast<int>(axis)] = element_->load(&chunk[at]);
      }
    }
    collector.finish(frame);
    return frame;
  }

  NpyHeader read_header() {
    try {
      return read_npy_header([&](std::size_t size) {
        std::string bytes(size, '\0');
        bytes.resize(bytes_.read(bytes));
        return bytes;
      });
    } catch (const InputError& error) {
      if (std::string_view(error.what()).find(path().string() + ": ") != std::string_view::npos) throw;
      fail(error.what());
    }
  }

  void read_shape(std::vector<std::size_t> sizes, const std::string& shape) {
    if (std::ranges::any_of(sizes, [](std::size_t size) { return size > most_particles; }))
      fail(std::format("its shape ({:.60}) is past the limits", shape));
    if (sizes.size() == 2) sizes.insert(sizes.begin(), 1);
    if (sizes.size() != 3 || sizes[2] < 2)
      fail(std::format("its shape is ({:.60}); it must be (N, 2), (N, 3) or (frames, N, 2 or 3)", shape));
    frames_ = sizes[0];
    count_ = sizes[1];
    width_ = sizes[2];
  }

  void choose_columns(const std::vector<std::string>& choices) {
    if (choices.empty() && width_ > 3) {
      fail(std::format("its shape is ({}, {}); choose the coordinates with --columns, such as 1,2,3{}", count_, width_,
                       count_ == 2 || count_ == 3 ? ", or save its transpose if each row is an axis" : ""));
    }
    const std::optional<Columns> chosen = numbered_columns(choices);
    if (!choices.empty() && !chosen) fail("an array has no headings, so --columns takes numbers, such as 1,2,3");
    columns_ = chosen.value_or(width_ == 2 ? Columns{0, 1} : Columns{0, 1, 2});
    if (const std::size_t last = std::ranges::max(columns_); last >= width_)
      fail(std::format("--columns names column {}, but it has {}", last + 1, width_));
  }

  std::string take(std::size_t size) {
    std::string bytes(size, '\0');
    if (bytes_.read(bytes) != size) fail(npy_is_cut_short);
    return bytes;
  }

  [[noreturn]] void fail(std::string_view problem) const {
    throw InputError(std::format("{}: {}", path().string(), problem));
  }

  ByteReader bytes_;
  std::int64_t start_ = 0;
  const ArrayElement* element_ = nullptr;
  bool big_endian_ = false, by_column_ = false;
  std::size_t frames_ = 0, count_ = 0, width_ = 0;
  Columns columns_;
};

}  // namespace

std::unique_ptr<Trajectory> open_npy(const Path& path, const ReadOptions& options) {
  return std::make_unique<Npy>(path, options.columns);
}

}  // namespace cellglass
