// The records are those of PKWARE's APPNOTE. Every size is in its 64-bit form, so that one path serves any array.
#include "engine/io/npz_writer.hpp"

#include <zlib.h>

#include "engine/io/npy_header.hpp"

namespace cellglass {
namespace {

using Word16 = std::uint16_t;
using Word32 = std::uint32_t;
using Word64 = std::uint64_t;
constexpr Word16 zip64_version = 45;
constexpr Word32 see_zip64 = ~0U;

std::string zip_fields(auto... values) {
  std::string bytes;
  (bytes.append(reinterpret_cast<const char*>(&values), sizeof values), ...);
  return bytes;
}

}  // namespace

void NpzWriter::add(const std::string& name, std::string_view type, const std::vector<std::size_t>& shape,
                    std::span<const std::byte> values) {
  const std::string entry = name + ".npy";
  const std::string header = npy_header(type, shape);
  uLong checksum = crc32_z(0, reinterpret_cast<const Bytef*>(header.data()), header.size());
  if (!values.empty()) checksum = crc32_z(checksum, reinterpret_cast<const Bytef*>(values.data()), values.size());
  const Word64 size = header.size() + values.size();
  constexpr Word32 first_of_1980 = 0x21 << 16;
  const std::string about = zip_fields(zip64_version, Word32{0}, first_of_1980, static_cast<Word32>(checksum),
                                       see_zip64, see_zip64, static_cast<Word16>(entry.size()));

  const std::string local =
      "PK\3\4" + about + zip_fields(Word16{20}) + entry + zip_fields(Word16{1}, Word16{16}, size, size);
  directory_ += "PK\1\2" + zip_fields(zip64_version) + about + zip_fields(Word16{28}, Word16{0}, Word64{0}, see_zip64) +
                entry + zip_fields(Word16{1}, Word16{24}, size, size, written_);
  file_.write(local + header);
  if (!values.empty()) file_.write({reinterpret_cast<const char*>(values.data()), values.size()});
  written_ += local.size() + size;
  ++arrays_;
}

void NpzWriter::commit() {
  const Word64 size = directory_.size();
  file_.write(directory_);
  file_.write("PK\6\6" +
              zip_fields(Word64{44}, zip64_version, zip64_version, Word64{0}, arrays_, arrays_, size, written_));
  file_.write("PK\6\7" + zip_fields(Word32{0}, written_ + size, Word32{1}));
  file_.write("PK\5\6" + zip_fields(Word32{0}, see_zip64, see_zip64, see_zip64, Word16{0}));
  file_.commit();
}

}  // namespace cellglass
