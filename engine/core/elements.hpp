// The chemical elements, from hydrogen to curium, and how to tell one from an atom's name.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace cellglass {

struct Element {
  std::string_view symbol;
  double mass;           ///< in daltons (IUPAC, 2016)
  float radius;          ///< covalent, in ångströms (Cordero and others, 2008)
  std::uint32_t colour;  ///< 0xRRGGBB, as in Jmol
};

/// By its symbol, in any letter case. Null if there is none such.
const Element* element_named(std::string_view symbol);

/// The symbol for a force field's name of an atom, such as O for OW or C for CA. An ion is a residue of its own name,
/// so CA in CA is calcium. A name that suggests no element comes back as it is.
std::string element_of_atom(std::string_view name, std::string_view residue = "");

}  // namespace cellglass
