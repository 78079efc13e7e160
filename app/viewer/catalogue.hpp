// The built-in scenes and lessons, each with the words that introduce it.
#pragma once

#include <string>
#include <vector>

namespace cellglass {

struct CatalogueEntry {
  std::string name;  ///< that opens it
  std::string title, description;
};

struct Catalogue {
  std::vector<CatalogueEntry> scenes;
  std::vector<CatalogueEntry> lessons;  ///< in teaching order
};

/// `panels` are those that a lesson may point at.
Catalogue read_catalogue(const std::vector<std::string>& panels);

}  // namespace cellglass
