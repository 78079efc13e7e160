// The points of VTK's XML files, with their arrays: as text, base64 or raw bytes, inline or appended, and perhaps
// zipped.
#include <zlib.h>

#include <pugixml.hpp>

#include "engine/io/single_frame.hpp"

namespace cellglass {
namespace {

/// Bytes that are raw, or in base64 that may be padded at any point, as VTK's is after each header.
class EncodedBytes {
 public:
  EncodedBytes(std::string_view text, bool is_raw) : text_(text), is_raw_(is_raw) {}

  std::string take(double count) {
    if (count > static_cast<double>(text_.size() + 3)) fail();
    std::string bytes;
    const auto size = static_cast<std::size_t>(count);
    if (is_raw_) {
      bytes = text_.substr(0, size);
      text_.remove_prefix(bytes.size());
    }
    constexpr std::string_view digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    for (; !is_raw_ && bytes.size() < size && !text_.empty(); text_.remove_prefix(1)) {
      if (text_[0] == '=') held_ = 0;
      const std::size_t digit = digits.find(text_[0]);
      if (digit == std::string_view::npos) continue;
      bits_ = bits_ << 6 | digit;
      held_ += 6;
      if (held_ >= 8) bytes += static_cast<char>(bits_ >> (held_ -= 8));
    }
    if (bytes.size() < size) fail();
    return bytes;
  }

 private:
  [[noreturn]] static void fail() { throw InputError("an array is cut short"); }

  std::string_view text_;
  bool is_raw_;
  std::size_t bits_ = 0;
  int held_ = 0;
};

class Vtp final : public SingleFrame {
 public:
  explicit Vtp(const Path& path) : SingleFrame(path, "VTK") {}

 private:
  void read_points(Frame& frame, ColumnCollector& columns) override {
    constexpr std::int64_t largest_file = std::int64_t{4} << 30;
    if (file().size() > largest_file) throw InputError("it is over the limit of 4 GiB");
    std::string text;
    while (file().place() < file().size())
      text += file().take_bytes(std::min<std::size_t>(ByteReader::block, file().size() - file().place()));
    // Appended bytes are not XML, so the document is closed before them.
    const std::size_t start = text.find('_', text.find('>', text.find("<AppendedData")));
    appended_ = start == std::string::npos ? "" : std::string_view(text).substr(start + 1);
    const std::string xml =
        start == std::string::npos ? std::move(text) : text.substr(0, start) + "</AppendedData></VTKFile>";
    pugi::xml_document document;
    if (const pugi::xml_parse_result result = document.load_buffer(xml.data(), xml.size()); !result)
      throw InputError(std::format("its XML is damaged at byte {}: {}", result.offset, result.description()));
    root_ = document.child("VTKFile");

    std::map<std::string, std::vector<double>*> arrays;
    const pugi::xml_node data = root_.child(root_.attribute("type").value());
    if (!data.child("Piece").child("Points")) throw InputError("it has no Piece with Points");
    for (const pugi::xml_node piece : data.children("Piece")) {
      const std::size_t count =
          file().atom_count(count_in_word(piece.attribute("NumberOfPoints").value(), "points"), 0);
      if (count == 0) continue;
      const std::size_t before = frame.points.size();
      const std::vector<double> xyz = values_of(piece.child("Points").child("DataArray"), 3 * count);
      for (std::size_t k = 0; k < count; ++k) frame.points.push_back({xyz[3 * k], xyz[3 * k + 1], xyz[3 * k + 2]});
      for (const pugi::xml_node array : piece.child("PointData").children("DataArray")) {
        const auto type = number_type_named(array.attribute("type").value());
        if (!type) continue;
        const int components = std::clamp(array.attribute("NumberOfComponents").as_int(1), 1, 1000);
        std::vector<double>*& column = arrays[std::format("{} {}", components, array.attribute("Name").value())];
        if (column == nullptr) column = &columns.add(array.attribute("Name").value(), components, type->is_integer());
        const std::vector<double> values = values_of(array, count * components);
        column->resize(before * components, NAN);
        column->insert(column->end(), values.begin(), values.end());
      }
    }
  }

  std::vector<double> values_of(pugi::xml_node array, std::size_t count) {
    const NumberType type = type_in_word(array.attribute("type").value());
    const std::string_view format = array.attribute("format").value();
    std::string_view text = array.child_value();
    std::vector<double> values;
    const auto add = [&](double value) {
      if (values.size() % (1 << 18) == 0) file().report();
      values.push_back(value);
    };
    if (format == "binary" || format == "appended") {
      const bool is_appended = format == "appended";
      const std::size_t offset =
          is_appended ? count_in_word(array.attribute("offset").value(), "bytes before an array") : 0;
      const bool is_raw = root_.child("AppendedData").attribute("encoding").value() == std::string_view("raw");
      const std::string bytes =
          unpacked({is_appended ? appended_.substr(std::min(offset, appended_.size())) : text, is_appended && is_raw},
                   count * type.bytes);
      for (std::size_t at = 0; at + type.bytes <= bytes.size(); at += type.bytes) add(type.load(&bytes[at], order()));
    } else {
      constexpr std::string_view blanks = " \t\r\n";
      for (std::size_t at = text.find_first_not_of(blanks); at != std::string_view::npos;
           at = text.find_first_not_of(blanks)) {
        const std::string_view word = text.substr(at, text.find_first_of(blanks, at) - at);
        add(number_in_word(word));
        text.remove_prefix(at + word.size());
      }
    }
    if (values.size() != count)
      throw InputError(std::format("the array '{:.40}' has {} values, and needs {}", array.attribute("Name").value(),
                                   values.size(), count));
    return values;
  }

  std::endian order() const {
    return root_.attribute("byte_order").value() == std::string_view("BigEndian") ? std::endian::big
                                                                                  : std::endian::little;
  }

  /// Plain data follows its length. Zipped data follows the number of blocks, their size, the last one's, and each
  /// one's when zipped.
  std::string unpacked(EncodedBytes source, std::size_t expected) {
    const NumberType word{'u', root_.attribute("header_type").value() == std::string_view("UInt64") ? 8U : 4U};
    const auto number = [&] { return word.load(source.take(static_cast<double>(word.bytes)).data(), order()); };
    const std::string_view compressor = root_.attribute("compressor").value();
    if (compressor.empty()) return source.take(number());
    if (compressor != "vtkZLibDataCompressor")
      throw InputError(std::format("it is packed by {:.40}; save it with zlib, or unpacked", compressor));
    const double blocks = number();
    const double each = number();
    const double last = number();
    std::vector<double> sizes;
    while (static_cast<double>(sizes.size()) < blocks) sizes.push_back(number());
    std::string bytes;
    for (const double& size : sizes) {
      file().report();
      const std::string packed = source.take(size);
      const double whole = &size == &sizes.back() && last > 0 ? last : each;
      constexpr double best_ratio = 1032;  // of deflate
      if (whole > size * best_ratio || whole > static_cast<double>(expected - bytes.size()))
        throw InputError("a zipped array has the wrong size");
      auto length = static_cast<uLongf>(whole);
      const std::size_t at = bytes.size();
      bytes.resize(at + length);
      if (uncompress(reinterpret_cast<Bytef*>(&bytes[at]), &length, reinterpret_cast<const Bytef*>(packed.data()),
                     packed.size()) != Z_OK ||
          at + length != bytes.size())
        throw InputError("a zipped array is damaged");
    }
    return bytes;
  }

  pugi::xml_node root_;
  std::string_view appended_;
};

}  // namespace

std::unique_ptr<Trajectory> open_vtp(const Path& path, const ReadOptions& /*options*/) {
  return std::make_unique<Vtp>(path);
}

}  // namespace cellglass
