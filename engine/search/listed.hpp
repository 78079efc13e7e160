// How Search runs any SpatialIndex, even one from outside the engine: every build lists the neighbours that the index
// finds, and the models' loops read that list. So they need not be compiled again for it.
#pragma once

#include "engine/search/brute.hpp"
#include "engine/search/verlet.hpp"

namespace cellglass {

/// An index with its type hidden.
class NeighbourLister {
 public:
  virtual ~NeighbourLister() = default;
  /// Queues a build of the index, and then of the list.
  virtual void list(AssociationView<Index, std::uint64_t> neighbours) = 0;
  virtual bool grow(const Fault& fault) = 0;
  virtual std::vector<ArrayInfo> arrays() const = 0;
};

/// The engine's own structures of this kind.
std::vector<StructureType> listed_structures();

class Listed {
 public:
  Listed(const StructureType& type, Particles& particles, const SearchOptions& options);

  void build();
  bool grow(const Fault& fault) { return lister_->grow(fault) || list_.grow(fault); }
  Verlet::View view() const { return {particles_->size(), list_.content().data(), list_.offsets().data()}; }
  /// The whole box, as one cell.
  Brute::View cells() const { return {grid_, particles_->size()}; }
  std::vector<ArrayInfo> arrays() const;
  StructureInfo describe() const;

  const char* name;

 private:
  const char* summary_;
  Particles* particles_;
  Grid grid_;
  std::unique_ptr<NeighbourLister> lister_;
  Association<Index, std::uint64_t> list_;
};

}  // namespace cellglass
