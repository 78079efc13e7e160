// Numbers and messages as people read them, in the window and the terminal alike.
#pragma once

#include <cstdint>
#include <string>

namespace cellglass {

/// What stands for a figure that does not apply.
inline constexpr const char* no_figure = "–";

/// "412 µs", "3.1 ms".
std::string as_time(double microseconds);
/// "950", "12.3k", "4.5M".
std::string compact(double number);
/// "1,024" or "12.5".
std::string number_text(double number);

/// "1 cell", "1,024 cells".
std::string counted(std::uint64_t count, std::string_view noun);

/// A message as a sentence: with a capital and a full stop.
std::string as_sentence(std::string message);

}  // namespace cellglass
