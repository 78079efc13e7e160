// Gathers what a file says about its particles, and gives the columns the names that the rest of the program knows.
#pragma once

#include <deque>
#include <map>

#include "engine/io/trajectory.hpp"

namespace cellglass {

/// A file's name for a column or a species, with _ for whatever would upset a header, a list or a spreadsheet.
std::string tidy_heading(std::string_view heading);
std::string tidy_species(std::string_view name);

class ColumnCollector {
 public:
  /// The caller appends each particle's components. The array stays where it is until finish().
  std::vector<double>& add(std::string_view heading, int components = 1, bool is_integer = false);
  /// For the next particle.
  void add_species(std::string_view name) { stated_.add(name); }

  /// Has add_row() read the words from `place` on. A heading such as `element` or `type` names species too.
  void watch(std::size_t place, std::string_view heading, int components = 1);
  void watch_species(std::size_t place) { watch(place, "species"); }
  /// A word that is missing, or is no number, gives NaN. A column of mostly words is left out.
  void add_row(std::span<const std::string_view> words);

  /// Gives the frame the data of its points, which are the first that were added.
  void finish(Frame& frame, bool has_decimal_commas = false);

 private:
  struct Names {
    std::map<std::string, std::uint32_t, std::less<>> places;
    std::vector<std::uint32_t> of;

    void add(std::string_view name);
    bool are_too_many() const { return places.size() > most_species; }
  };

  struct Gathered {
    DataColumn column;
    std::optional<std::size_t> place;  ///< in a row of text
    int species_rank = 0;              ///< the highest is taken; 0 if it names none
    Names names;
    std::size_t numbers = 0, words = 0;
    std::size_t first_word = SIZE_MAX;  ///< its place among the values
    bool has_commas = false;

    void read(std::string_view word, std::size_t slot);
  };

  void choose_species(Frame& frame);

  std::deque<Gathered> gathered_;
  std::vector<Gathered*> watched_;
  Names stated_;
  std::size_t rows_ = 0, width_ = 0;
  bool is_too_wide_ = false;
};

}  // namespace cellglass
