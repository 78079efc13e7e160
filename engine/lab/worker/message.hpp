// What the lab and its worker send to each other: numbers and strings, read back in the order of writing.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "engine/core/errors.hpp"

namespace cellglass::lab {

/// A worker reads its job from standard input, and replies on this descriptor.
constexpr int reply_descriptor = 3;

enum class WorkerJob : std::uint8_t { compile, describe_gpu, run_on_gpu };
/// Opens each reply. The last two are followed by a message, and nothing else.
enum class ReplyStatus : std::uint8_t { done, refused, unavailable };

class MessageWriter {
 public:
  template <class Number>
  MessageWriter& number(Number value) {
    const auto wide = static_cast<std::uint64_t>(value);
    bytes_.append(reinterpret_cast<const char*>(&wide), sizeof wide);
    return *this;
  }
  MessageWriter& text(std::string_view value) {
    number(value.size());
    bytes_ += value;
    return *this;
  }
  MessageWriter& texts(const std::vector<std::string>& values) {
    number(values.size());
    for (const std::string& value : values) text(value);
    return *this;
  }
  const std::string& bytes() const { return bytes_; }

 private:
  std::string bytes_;
};

/// Throws Error if the message ends early. The bytes must outlive the reader.
class MessageReader {
 public:
  explicit MessageReader(std::string_view bytes) : rest_(bytes) {}

  template <class Number = std::uint64_t>
  Number number() {
    std::uint64_t wide = 0;
    take(sizeof wide).copy(reinterpret_cast<char*>(&wide), sizeof wide);
    return static_cast<Number>(wide);
  }
  std::string_view text() { return take(number()); }
  std::vector<std::string> texts() {
    std::vector<std::string> values;
    for (std::uint64_t left = number(); left > 0; --left) values.emplace_back(text());
    return values;
  }

 private:
  std::string_view take(std::size_t count) {
    if (count > rest_.size()) throw Error("a message between the lab and its worker ends early");
    const std::string_view taken = rest_.substr(0, count);
    rest_.remove_prefix(count);
    return taken;
  }

  std::string_view rest_;
};

}  // namespace cellglass::lab
