// The tree's boxes by level, and one query's path through them, read from its real nodes.
#include "engine/device/launch.hpp"
#include "engine/observe/cell_marks.hpp"
#include "engine/observe/summary.hpp"

namespace cellglass {
namespace {

struct TreePicture {
  Tree::View tree;
  Space space;
  const Position* positions;
  Summary* summary;
  Marks* marks;

  CELLGLASS_HD Solid solid_of(const Tree::Branch& box) const {
    Solid solid{};
    for (int axis = 0; axis < space.dimensions(); ++axis) {
      const float per_tick = space.is_periodic(axis) ? 0x1p-32F : 0x1p-31F;
      solid.low[axis] = static_cast<float>(box.low[axis] - space.first_tick(axis)) * per_tick;
      solid.high[axis] = static_cast<float>(box.high[axis] - space.first_tick(axis)) * per_tick;
    }
    return solid;
  }
};

/// Each slot finds its way down to its leaf, and speaks for the branches that start with it.
struct SurveyBranches : TreePicture {
  int level_drawn;

  CELLGLASS_HD void operator()(Index slot) const {
    TreeSample& sample = summary->tree;
    const bool is_drawn = marks != nullptr && summary->selection.index == no_index;
    bool is_leaf = tree.count <= Tree::leaf_size;
    Index first = 0;
    int level = 0;
    for (Index node = 0; !is_leaf;) {
      const int side = slot < tree.nodes[node].sides[1].first ? 0 : 1;
      const Tree::Branch branch = tree.nodes[node].sides[side];
      is_leaf = branch.is_leaf();
      first = branch.first;
      node = branch.node(side);
      ++level;
      const bool ends_here = level == level_drawn || (is_leaf && level < level_drawn);
      if (slot != first || !ends_here) continue;
      add_one(&sample.at_level, 0);
      if (is_drawn)
        add_edges(*marks, solid_of(branch), space.dimensions(), level_drawn <= 8 ? Stroke::bold : Stroke::faint);
    }
    if (slot != first) return;
    add_one(&sample.leaves, 0);
    atomic_max(sample.depth, level);
  }
};

/// The bits of a thread's number, after the highest, are its turns from the root.
struct CopyTopOfTree : TreePicture {
  CELLGLASS_HD void operator()(Index place) const {
    using enum TreeSample::Visit;
    const Index selected = summary->selection.index;
    TreeSample::Branch found{place > 0 ? tree.count : 0, selected != no_index ? entered : untested};
    Index node = 0;
    for (int turn = place > 0 ? highest_bit(place) - 1 : -1; turn >= 0 && found.count > 0; --turn) {
      if (found.count <= Tree::leaf_size) {
        found = {};
        break;
      }
      const auto side = static_cast<int>(place >> turn & 1);
      const Tree::Branch branch = tree.nodes[node].sides[side];
      found = {branch.count, found.visit != entered                      ? untested
                             : tree.reaches(branch, positions[selected]) ? entered
                                                                         : rejected};
      node = branch.node(side);
    }
    summary->tree.top[place] = found;
  }
};

struct TracePath : TreePicture {
  CELLGLASS_HD void operator()(Index /*thread*/) const {
    if (summary->selection.index == no_index) return;
    const Position own = positions[summary->selection.index];
    TreeSample& sample = summary->tree;
    const auto enters = [&](const Tree::Branch& box) {
      ++sample.tested;
      if (!tree.reaches(box, own)) return false;
      if (marks == nullptr) return true;
      Solid solid = solid_of(box);
      solid.opacity = 0.08F;
      box.is_leaf() ? add_with_edges(*marks, solid, space.dimensions(), Stroke::bold)
                    : add_edges(*marks, solid, space.dimensions(), Stroke::faint);
      return true;
    };
    tree.walk(enters, [&](Index /*begin*/, Index /*end*/) { ++sample.leaves_entered; });
  }
};

}  // namespace

void survey_tree(const Search& search, int level, Summary* summary, Marks* marks) {
  const Tree* tree = search.as<Tree>();
  if (tree == nullptr) return;
  const Particles& particles = search.particles();
  const TreePicture picture{tree->view(), Space(particles.box()), particles.positions().current, summary, marks};
  launch(particles.device(), {"summary"}, particles.size(), SurveyBranches{picture, level});
  launch(particles.device(), {"summary"}, 1 << TreeSample::levels_shown, CopyTopOfTree{picture});
  launch(particles.device(), {"selection"}, 1, TracePath{picture});
}

}  // namespace cellglass
