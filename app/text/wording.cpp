#include "app/text/wording.hpp"

#include <cmath>
#include <format>

#include "engine/core/text.hpp"

namespace cellglass {

std::string as_time(double microseconds) {
  if (microseconds <= 0) return no_figure;
  if (microseconds < 999.5) return std::format("{:.{}f} µs", microseconds, microseconds < 99.95 ? 1 : 0);
  return microseconds < 999'500 ? std::format("{:.3g} ms", microseconds / 1e3)
                                : std::format("{:.1f} s", microseconds / 1e6);
}

std::string compact(double number) {
  if (std::abs(number) < 999.5 || std::abs(number) >= 999.5e12) return std::format("{:.3g}", number);
  std::size_t prefix = 0;
  for (number /= 1000; std::abs(number) >= 999.5; number /= 1000) ++prefix;
  return std::format("{:.3g}{}", number, "kMGT"[prefix]);
}

std::string number_text(double number) {
  const bool is_whole = number >= 0 && number < 1e18 && (number == std::floor(number) || number >= 1000);
  return is_whole ? with_commas(std::llround(number)) : std::format("{:.3g}", number);
}

std::string counted(std::uint64_t count, std::string_view noun) {
  return std::format("{} {}{}", with_commas(count), noun, count == 1 ? "" : "s");
}

std::string as_sentence(std::string message) {
  const bool starts_with_a_name = message.find_first_of("./_") < message.find(' ');
  if (!message.empty() && !starts_with_a_name)
    message[0] = static_cast<char>(std::toupper(static_cast<unsigned char>(message[0])));
  return message + '.';
}

}  // namespace cellglass
