// Writes frames in GSD version 2, in HOOMD-blue's schema. Columns that the schema lacks go under log/particles.
#pragma once

#include "engine/io/byte_writer.hpp"
#include "engine/io/exported_frame.hpp"
#include "engine/io/gsd.hpp"

namespace cellglass {

class GsdWriter {
 public:
  /// Each call is given the same file, which starts empty.
  void add(ByteWriter& file, const ExportedFrame& frame);
  /// Writes the index, after which the file can be committed.
  void finish(ByteWriter& file);

 private:
  template <class T>
  void write(ByteWriter& file, const std::string& name, std::span<const double> values, std::size_t columns = 1);
  void write_bytes(ByteWriter& file, std::span<const std::byte> bytes);
  void write_positions(ByteWriter& file, const ExportedFrame& frame);
  void write_species(ByteWriter& file, const ParticleData& data);
  void write_column(ByteWriter& file, const ExportedFrame::Column& column);

  std::vector<std::string> names_;
  std::vector<gsd::Chunk> index_;
  std::uint64_t frames_ = 0, size_ = 0;
};

}  // namespace cellglass
