// The built-in scenes, lessons and exercises, each with the words that introduce it.
#pragma once

#include <string>
#include <vector>

namespace cellglass {

struct CatalogueEntry {
  std::string name;  ///< that opens it
  std::string title, description;

  // Of a lesson.
  std::string unit;
  std::vector<std::string> questions, exercises;
};

struct Catalogue {
  std::vector<CatalogueEntry> scenes;
  std::vector<CatalogueEntry> lessons;  ///< in teaching order
  std::vector<CatalogueEntry> exercises;
  std::vector<std::string> figures;  ///< that a lesson may quote
};

/// `panels` are those that a lesson may point at.
Catalogue read_catalogue(const std::vector<std::string>& panels);

}  // namespace cellglass
