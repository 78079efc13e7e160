// CIF and mmCIF, through gemmi. A crystal's sites are multiplied by its symmetry; a macromolecule's atoms are as
// listed.
#include <format>
#include <gemmi/read_cif.hpp>
#include <gemmi/smcif.hpp>

#include "engine/core/elements.hpp"
#include "engine/core/errors.hpp"
#include "engine/core/text.hpp"
#include "engine/io/byte_reader.hpp"
#include "engine/io/column_collector.hpp"
#include "engine/io/unit_cell.hpp"

namespace cellglass {
namespace {

class Cif final : public Trajectory {
 public:
  explicit Cif(const Path& path) : Trajectory(path) {}

 private:
  /// A crystal, or the rows of one model of a macromolecule.
  struct Part {
    gemmi::cif::Block* block;
    std::vector<int> rows;
  };

  static constexpr std::size_t largest_file = std::size_t{256} << 20;

  /// gemmi's errors are all of bad input.
  void naming(const std::function<void()>& work) const {
    try {
      work();
    } catch (const std::bad_alloc&) {
      throw;
    } catch (const std::exception& error) {
      throw InputError(std::format("{}: {}", path().string(), error.what()));
    }
  }

  void parse(const Progress& progress) {
    if (document_) return;
    ByteReader bytes(path());
    bytes.report_to(progress);
    std::string text = bytes.read_all(largest_file);
    if (text.starts_with("\xEF\xBB\xBF")) text.erase(0, 3);
    naming([&] { document_ = gemmi::read_cif_from_memory(text.data(), text.size(), "line", 0); });
    for (gemmi::cif::Block& block : document_->blocks) {
      if (block.has_tag("_atom_site_fract_x")) parts_.push_back({&block});
      gemmi::cif::Column models = block.find_values("_atom_site.pdbx_PDB_model_num");
      const int atoms = block.find_values("_atom_site.Cartn_x").length();
      for (int row = 0; row < atoms; ++row) {
        if (row == 0 || (row < models.length() && models[row] != models[row - 1])) parts_.push_back({&block});
        parts_.back().rows.push_back(row);
      }
    }
  }

  std::size_t count_frames(const Progress& progress) override {
    try {
      parse(progress);
    } catch (const InputError&) {
      return 1;  // reading it gives the cause
    }
    return parts_.size();
  }

  std::optional<Frame> try_read(std::size_t index, const Progress& progress) override {
    parse(progress);
    if (index >= parts_.size()) return std::nullopt;
    Frame frame;
    const Part& part = parts_[index];
    naming([&] { part.rows.empty() ? read_crystal(*part.block, frame) : read_model(part, frame); });
    return frame;
  }

  /// `group` is the start of the cell's tags. A structure that is no crystal has a cube of 1 Å, or none.
  static Frame::Axes edges_in(gemmi::cif::Block& block, const std::string& group) {
    const auto triple = [&](const std::array<const char*, 3>& tags, double otherwise) {
      Vec3d values;
      for (int k = 0; k < 3; ++k) {
        const std::string* value = block.find_value(group + tags[k]);
        values[k] = value != nullptr ? gemmi::cif::as_number(*value, otherwise) : otherwise;
      }
      return values;
    };
    const Vec3d lengths = triple({"length_a", "length_b", "length_c"}, 0);
    if (lengths == Vec3d{1, 1, 1} && group == "_cell.") return {};
    return edges_from_degrees(lengths, triple({"angle_alpha", "angle_beta", "angle_gamma"}, 90));
  }

  static void read_crystal(gemmi::cif::Block& block, Frame& frame) {
    const Frame::Axes edges = without_rounding_tilt(edges_in(block, "_cell_"), 1e-12);
    if (std::ranges::count(edges, Vec3d{}) > 0) throw InputError("it has fractional coordinates, but no whole cell");
    if (!block.has_tag("_atom_site_label") || !block.has_tag("_atom_site_fract_y") ||
        !block.has_tag("_atom_site_fract_z"))
      throw InputError("its sites need a label and three fractional coordinates");
    const gemmi::SmallStructure crystal = gemmi::make_small_structure_from_block(block);
    if (crystal.symops.size() > 1000) throw InputError("it has over the limit of 1,000 symmetry operations");
    if (crystal.spacegroup == nullptr && crystal.symops.empty() && !crystal.spacegroup_hm.empty())
      throw InputError(
          std::format("its space group, '{:.40}', is unknown, and it lists no operations", crystal.spacegroup_hm));
    ColumnCollector columns;
    std::vector<double>& occupancies = columns.add("occupancy");
    for (const gemmi::SmallStructure::Site& site : crystal.get_all_unit_cell_sites()) {
      const gemmi::Fractional f = site.fract.wrap_to_unit();
      frame.points.push_back(edges[0] * f.x + edges[1] * f.y + edges[2] * f.z);
      columns.add_species(site.element == gemmi::El::X ? element_of_atom(site.type_symbol) : site.element.name());
      occupancies.push_back(site.occ);
    }
    if (std::ranges::any_of(occupancies, [](double share) { return share < 0.999; }))
      frame.warnings.emplace_back("some sites are partly occupied; each is read as a whole atom");
    columns.finish(frame);
    set_molecular_cell(frame, edges);
  }

  static void read_model(const Part& part, Frame& frame) {
    gemmi::cif::Table table =
        part.block->find("_atom_site.", {"Cartn_x", "Cartn_y", "Cartn_z", "?type_symbol", "?label_atom_id", "?id",
                                         "?auth_seq_id", "?occupancy", "?B_iso_or_equiv", "?pdbx_formal_charge"});
    if (!table.ok()) throw InputError("its atoms need Cartn_x, Cartn_y and Cartn_z");
    ColumnCollector columns;
    for (int k = 5; const char* name : {"id", "residue", "occupancy", "b_factor", "charge"}) columns.watch(k++, name);
    std::array<std::string_view, 10> words;
    for (const int index : part.rows) {
      gemmi::cif::Table::Row row = table.at(index);
      for (std::size_t k = 0; k < words.size(); ++k) words[k] = row.has2(k) ? std::string_view(row[k]) : "";
      frame.points.push_back(
          {gemmi::cif::as_number(row[0]), gemmi::cif::as_number(row[1]), gemmi::cif::as_number(row[2])});
      columns.add_species(words[3].empty() ? element_of_atom(words[4]) : element_of_atom(words[3], words[3]));
      columns.add_row(words);
    }
    columns.finish(frame);
    set_molecular_cell(frame, edges_in(*part.block, "_cell."));
  }

  std::optional<gemmi::cif::Document> document_;
  std::vector<Part> parts_;
};

}  // namespace

std::unique_ptr<Trajectory> open_cif(const Path& path, const ReadOptions& /*options*/) {
  return std::make_unique<Cif>(path);
}

}  // namespace cellglass
