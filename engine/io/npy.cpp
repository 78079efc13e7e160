// NumPy's .npy: an array of shape (N, columns) or (frames, N, columns).
#include <algorithm>
#include <cstring>
#include <format>

#include "engine/core/errors.hpp"
#include "engine/core/text.hpp"
#include "engine/io/columns.hpp"
#include "engine/io/line_reader.hpp"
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

struct Element {
  std::string_view code;
  std::size_t bytes;
  double (*load)(const char*);
};

constexpr std::array elements{Element{"f4", 4, load<float>},        Element{"f8", 8, load<double>},
                              Element{"i2", 2, load<std::int16_t>}, Element{"u2", 2, load<std::uint16_t>},
                              Element{"i4", 4, load<std::int32_t>}, Element{"u4", 4, load<std::uint32_t>},
                              Element{"i8", 8, load<std::int64_t>}, Element{"u8", 8, load<std::uint64_t>}};

class Npy final : public Trajectory {
 public:
  Npy(const Path& path, const std::vector<std::string>& choices) : Trajectory(path), bytes_(path) {
    const std::string opening = take(8);
    if (!opening.starts_with("\x93NUMPY")) fail("it does not start as a NumPy array does");
    const double size = opening[6] == 1 ? load<std::uint16_t>(take(2).data()) : load<std::uint32_t>(take(4).data());
    if (size > 1e6) fail("its header is damaged");
    const std::string header = take(static_cast<std::size_t>(size));
    start_ = (opening[6] == 1 ? 10 : 12) + std::ssize(header);
    if (trimmed(value_of(header, "'descr'", ':', ',')).starts_with('['))
      fail("it is an array of records; save the coordinates alone, with numpy.column_stack");
    read_type(value_of(header, "'descr'", '\'', '\''));
    read_shape(std::string(value_of(header, "'shape'", '(', ')')));
    choose_columns(choices);
    by_column_ = value_of(header, "'fortran_order'", ':', ',').find("True") != std::string_view::npos;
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
    for (std::size_t done = 0; done < values;) {
      std::string chunk = take(std::min<std::size_t>(values - done, 1 << 16) * element_->bytes);
      for (std::size_t at = 0; at < chunk.size(); at += element_->bytes, ++done) {
        if (big_endian_) std::reverse(&chunk[at], &chunk[at] + element_->bytes);
        const std::size_t particle = by_column_ ? done % count_ : done / width_;
        if (particle == frame.points.size()) frame.points.emplace_back();
        const auto axis = std::ranges::find(columns_, by_column_ ? done / count_ : done % width_) - columns_.begin();
        if (axis < std::ssize(columns_)) frame.points[particle][static_cast<int>(axis)] = element_->load(&chunk[at]);
      }
    }
    return frame;
  }

  std::string_view value_of(std::string_view header, std::string_view key, char open, char close) const {
    const std::size_t at = header.find(key);
    const std::size_t start = at == std::string_view::npos ? at : header.find(open, at + key.size());
    if (start == std::string_view::npos) fail(std::format("its header has no {}", key));
    return header.substr(start + 1, header.find(close, start + 1) - start - 1);
  }

  void read_type(std::string_view type) {
    big_endian_ = type.starts_with('>');
    element_ = std::ranges::find(elements, type.substr(std::min<std::size_t>(type.size(), 1)), &Element::code);
    if (element_ == elements.end())
      fail(std::format("its type is '{:.20}'; save it as float32, float64 or integers", type));
  }

  void read_shape(const std::string& shape) {
    std::string spaced = shape;
    std::ranges::replace(spaced, ',', ' ');
    std::vector<std::string_view> words;
    split_words(spaced, words);
    std::vector<std::size_t> sizes;
    for (const std::string_view word : words) {
      const double size = parse_number(word).value_or(-1);
      if (std::isnan(size) || size < 0 || size > most_particles)
        fail(std::format("its shape ({:.60}) is past the limits", shape));
      sizes.push_back(static_cast<std::size_t>(size));
    }
    if (sizes.size() == 2) sizes.insert(sizes.begin(), 1);
    if (sizes.size() != 3 || sizes[2] < 2)
      fail(std::format("its shape is ({:.60}); it must be (N, 2), (N, 3) or (frames, N, 2 or 3)", shape));
    if (static_cast<double>(sizes[0] * sizes[1]) * static_cast<double>(sizes[2]) > 1e17)
      fail(std::format("its shape ({:.60}) is past the limits", shape));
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
    if (bytes_.read(bytes) != size) fail("it is cut short: there is less data than its header states");
    return bytes;
  }

  [[noreturn]] void fail(std::string_view problem) const {
    throw InputError(std::format("{}: {}", path().string(), problem));
  }

  ByteReader bytes_;
  std::int64_t start_ = 0;
  const Element* element_ = nullptr;
  bool big_endian_ = false, by_column_ = false;
  std::size_t frames_ = 0, count_ = 0, width_ = 0;
  Columns columns_;
};

}  // namespace

std::unique_ptr<Trajectory> open_npy(const Path& path, const ReadOptions& options) {
  return std::make_unique<Npy>(path, options.columns);
}

}  // namespace cellglass
