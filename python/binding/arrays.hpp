// Arrays on their way from Python and back, by DLPack.
#pragma once

#include <nanobind/ndarray.h>

#include <optional>

#include "engine/query/numbers.hpp"

namespace cellglass::python {

/// Float32 or float64, in one or two dimensions. _arrays.py has seen to that.
using Given = std::optional<nanobind::ndarray<nanobind::ro>>;

/// A given array, where a device can read it. That takes a copy if it is on the host and the device is a GPU.
class Readable {
 public:
  Readable() = default;
  Readable(Device& device, const Given& array, bool must_copy = false);

  const Numbers& numbers() const { return numbers_; }

 private:
  Buffer<std::byte> copy_;
  Numbers numbers_;
};

/// An array that has left its device's care.
class Answer {
 public:
  Answer() = default;

  /// Python sees the buffer's bytes as numbers of type `Seen`, in rows of `columns` unless that is zero.
  template <class Seen, class Stored>
  static Answer of(Buffer<Stored> buffer, std::size_t columns = 0) {
    Answer answer;
    const std::size_t size = buffer.bytes() / sizeof(Seen);
    answer.shape_ = columns > 0 ? std::vector{size / columns, columns} : std::vector{size};
    answer.type_ = nanobind::dtype<Seen>();
    answer.memory_ = buffer.disown();
    return answer;
  }

  /// A NumPy array or, on a GPU, an object with `__dlpack__`. None if there was no buffer.
  nanobind::object to_python(std::optional<int> gpu) const;

 private:
  std::shared_ptr<void> memory_;
  std::vector<std::size_t> shape_;
  nanobind::dlpack::dtype type_;
};

}  // namespace cellglass::python
