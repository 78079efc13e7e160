// NumPy's .npz: a ZIP archive of .npy files, stored without compression.
#pragma once

#include <span>
#include <vector>

#include "engine/io/byte_writer.hpp"

namespace cellglass {

class NpzWriter {
 public:
  explicit NpzWriter(ByteWriter file) : file_(std::move(file)) {}

  /// `type` is NumPy's, such as "f8".
  void add(const std::string& name, std::string_view type, const std::vector<std::size_t>& shape,
           std::span<const std::byte> values);
  void commit();

 private:
  ByteWriter file_;
  std::string directory_;
  std::uint64_t written_ = 0, arrays_ = 0;
};

}  // namespace cellglass
