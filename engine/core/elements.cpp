#include "engine/core/elements.hpp"

#include <algorithm>
#include <array>
#include <cctype>

#include "engine/core/text.hpp"

namespace cellglass {
namespace {

// clang-format off
constexpr auto periodic_table = std::to_array<Element>({
    {"H", 1.008, 0.31F, 0xFFFFFF}, {"He", 4.0026, 0.28F, 0xD9FFFF}, {"Li", 6.94, 1.28F, 0xCC80FF},
    {"Be", 9.01218, 0.96F, 0xC2FF00}, {"B", 10.81, 0.84F, 0xFFB5B5}, {"C", 12.011, 0.76F, 0x909090},
    {"N", 14.007, 0.71F, 0x3050F8}, {"O", 15.999, 0.66F, 0xFF0D0D}, {"F", 18.9984, 0.57F, 0x90E050},
    {"Ne", 20.1797, 0.58F, 0xB3E3F5}, {"Na", 22.9898, 1.66F, 0xAB5CF2}, {"Mg", 24.305, 1.41F, 0x8AFF00},
    {"Al", 26.9815, 1.21F, 0xBFA6A6}, {"Si", 28.085, 1.11F, 0xF0C8A0}, {"P", 30.9738, 1.07F, 0xFF8000},
    {"S", 32.06, 1.05F, 0xFFFF30}, {"Cl", 35.45, 1.02F, 0x1FF01F}, {"Ar", 39.948, 1.06F, 0x80D1E3},
    {"K", 39.0983, 2.03F, 0x8F40D4}, {"Ca", 40.078, 1.76F, 0x3DFF00}, {"Sc", 44.9559, 1.70F, 0xE6E6E6},
    {"Ti", 47.867, 1.60F, 0xBFC2C7}, {"V", 50.9415, 1.53F, 0xA6A6AB}, {"Cr", 51.9961, 1.39F, 0x8A99C7},
    {"Mn", 54.938, 1.39F, 0x9C7AC7}, {"Fe", 55.845, 1.32F, 0xE06633}, {"Co", 58.9332, 1.26F, 0xF090A0},
    {"Ni", 58.6934, 1.24F, 0x50D050}, {"Cu", 63.546, 1.32F, 0xC88033}, {"Zn", 65.38, 1.22F, 0x7D80B0},
    {"Ga", 69.723, 1.22F, 0xC28F8F}, {"Ge", 72.63, 1.20F, 0x668F8F}, {"As", 74.9216, 1.19F, 0xBD80E3},
    {"Se", 78.971, 1.20F, 0xFFA100}, {"Br", 79.904, 1.20F, 0xA62929}, {"Kr", 83.798, 1.16F, 0x5CB8D1},
    {"Rb", 85.4678, 2.20F, 0x702EB0}, {"Sr", 87.62, 1.95F, 0x00FF00}, {"Y", 88.9058, 1.90F, 0x94FFFF},
    {"Zr", 91.224, 1.75F, 0x94E0E0}, {"Nb", 92.9064, 1.64F, 0x73C2C9}, {"Mo", 95.95, 1.54F, 0x54B5B5},
    {"Tc", 97.9072, 1.47F, 0x3B9E9E}, {"Ru", 101.07, 1.46F, 0x248F8F}, {"Rh", 102.906, 1.42F, 0x0A7D8C},
    {"Pd", 106.42, 1.39F, 0x006985}, {"Ag", 107.868, 1.45F, 0xC0C0C0}, {"Cd", 112.414, 1.44F, 0xFFD98F},
    {"In", 114.818, 1.42F, 0xA67573}, {"Sn", 118.71, 1.39F, 0x668080}, {"Sb", 121.76, 1.39F, 0x9E63B5},
    {"Te", 127.6, 1.38F, 0xD47A00}, {"I", 126.904, 1.39F, 0x940094}, {"Xe", 131.293, 1.40F, 0x429EB0},
    {"Cs", 132.905, 2.44F, 0x57178F}, {"Ba", 137.327, 2.15F, 0x00C900}, {"La", 138.905, 2.07F, 0x70D4FF},
    {"Ce", 140.116, 2.04F, 0xFFFFC7}, {"Pr", 140.908, 2.03F, 0xD9FFC7}, {"Nd", 144.242, 2.01F, 0xC7FFC7},
    {"Pm", 144.913, 1.99F, 0xA3FFC7}, {"Sm", 150.36, 1.98F, 0x8FFFC7}, {"Eu", 151.964, 1.98F, 0x61FFC7},
    {"Gd", 157.25, 1.96F, 0x45FFC7}, {"Tb", 158.925, 1.94F, 0x30FFC7}, {"Dy", 162.5, 1.92F, 0x1FFFC7},
    {"Ho", 164.93, 1.92F, 0x00FF9C}, {"Er", 167.259, 1.89F, 0x00E675}, {"Tm", 168.934, 1.90F, 0x00D452},
    {"Yb", 173.054, 1.87F, 0x00BF38}, {"Lu", 174.967, 1.87F, 0x00AB24}, {"Hf", 178.49, 1.75F, 0x4DC2FF},
    {"Ta", 180.948, 1.70F, 0x4DA6FF}, {"W", 183.84, 1.62F, 0x2194D6}, {"Re", 186.207, 1.51F, 0x267DAB},
    {"Os", 190.23, 1.44F, 0x266696}, {"Ir", 192.217, 1.41F, 0x175487}, {"Pt", 195.084, 1.36F, 0xD0D0E0},
    {"Au", 196.967, 1.36F, 0xFFD123}, {"Hg", 200.592, 1.32F, 0xB8B8D0}, {"Tl", 204.38, 1.45F, 0xA6544D},
    {"Pb", 207.2, 1.46F, 0x575961}, {"Bi", 208.98, 1.48F, 0x9E4FB5}, {"Po", 208.982, 1.40F, 0xAB5C00},
    {"At", 209.987, 1.50F, 0x754F45}, {"Rn", 222.018, 1.50F, 0x428296}, {"Fr", 223.02, 2.60F, 0x420066},
    {"Ra", 226.025, 2.21F, 0x007D00}, {"Ac", 227.028, 2.15F, 0x70ABFA}, {"Th", 232.038, 2.06F, 0x00BAFF},
    {"Pa", 231.036, 2.00F, 0x00A1FF}, {"U", 238.029, 1.96F, 0x008FFF}, {"Np", 237.048, 1.90F, 0x0080FF},
    {"Pu", 244.064, 1.87F, 0x006BFF}, {"Am", 243.061, 1.80F, 0x545CF2}, {"Cm", 247.07, 1.69F, 0x785CE3},
});
// clang-format on

/// "HB" of "1HB2", and "Na" of "Na+".
std::string_view first_letters(std::string_view name) {
  const auto is_letter = [](unsigned char letter) { return std::isalpha(letter) != 0; };
  const auto* first = std::ranges::find_if(name, is_letter);
  return {first, std::find_if_not(first, name.end(), is_letter)};
}

}  // namespace

const Element* element_named(std::string_view symbol) {
  if (symbol.empty() || symbol.size() > 2) return nullptr;
  std::string spelt = lower_case(symbol);
  spelt[0] = static_cast<char>(std::toupper(static_cast<unsigned char>(spelt[0])));
  const auto* found = std::ranges::find(periodic_table, spelt, &Element::symbol);
  return found == periodic_table.end() ? nullptr : found;
}

std::string element_of_atom(std::string_view name, std::string_view residue) {
  const std::string_view letters = first_letters(name);
  const std::string word = lower_case(letters);
  constexpr std::pair<std::string_view, const char*> charmm_ions[] = {{"sod", "Na"}, {"pot", "K"},  {"cla", "Cl"},
                                                                      {"cal", "Ca"}, {"ces", "Cs"}, {"lit", "Li"}};
  const bool is_ion = word == lower_case(first_letters(residue));
  for (const auto& [ion, symbol] : charmm_ions) {
    if (is_ion && word == ion) return symbol;
  }
  const bool is_organic = !word.empty() && std::string_view("hcnosp").find(word[0]) != std::string_view::npos;
  if (const Element* element = element_named(letters);
      element != nullptr && (is_ion || !is_organic || element->symbol == letters || word == "cl"))
    return std::string(element->symbol);
  return std::string(is_organic ? element_named(letters.substr(0, 1))->symbol : name);
}

}  // namespace cellglass
