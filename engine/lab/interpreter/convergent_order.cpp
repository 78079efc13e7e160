// Strongly connected components in topological order, by Kosaraju's two searches, and then the same within each.
#include <algorithm>
#include <numeric>
#include <ranges>

#include "engine/lab/interpreter/program.hpp"

namespace cellglass::lab::detail {
namespace {

using Nodes = std::vector<std::uint32_t>;

class Orderer {
 public:
  explicit Orderer(const std::vector<Nodes>& successors)
      : successors_(successors), predecessors_(successors.size()), marks_(successors.size()) {
    for (std::uint32_t from = 0; from < successors.size(); ++from) {
      for (const std::uint32_t to : successors[from]) predecessors_[to].push_back(from);
    }
  }

  /// The first of `nodes` is the way in, and edges back to it are ignored.
  void add(const Nodes& nodes, int nesting) {
    constexpr int deepest = 32;
    if (nodes.size() == 1 || nesting > deepest) {
      order.insert(order.end(), nodes.begin(), nodes.end());
      return;
    }
    const std::uint32_t unseen = ++mark_;
    for (const std::uint32_t node : nodes) marks_[node] = unseen;
    const std::uint32_t seen = ++mark_;
    const Nodes finished = postorder(nodes.front(), unseen, seen);

    std::vector<Nodes> components{{nodes.front()}};
    marks_[nodes.front()] = 0;
    for (const std::uint32_t root : std::views::reverse(finished)) {
      if (marks_[root] == seen) components.push_back(all_that_reach(root, seen));
    }
    for (const Nodes& component : components) add(component, nesting + 1);
  }

  Nodes order;

 private:
  Nodes postorder(std::uint32_t start, std::uint32_t unseen, std::uint32_t seen) {
    Nodes finished;
    std::vector<std::pair<std::uint32_t, std::size_t>> path{{start, 0}};
    marks_[start] = seen;
    while (!path.empty()) {
      const auto [node, tried] = path.back();
      if (tried == successors_[node].size()) {
        finished.push_back(node);
        path.pop_back();
        continue;
      }
      ++path.back().second;
      const std::uint32_t next = successors_[node][tried];
      if (marks_[next] != unseen) continue;
      marks_[next] = seen;
      path.emplace_back(next, 0);
    }
    return finished;
  }

  Nodes all_that_reach(std::uint32_t root, std::uint32_t seen) {
    Nodes component{root};
    marks_[root] = 0;
    for (std::size_t k = 0; k < component.size(); ++k) {
      for (const std::uint32_t before : predecessors_[component[k]]) {
        if (marks_[before] != seen) continue;
        marks_[before] = 0;
        component.push_back(before);
      }
    }
    return component;
  }

  const std::vector<Nodes>& successors_;
  std::vector<Nodes> predecessors_;
  Nodes marks_;
  std::uint32_t mark_ = 0;
};

}  // namespace

std::vector<std::uint32_t> in_convergent_order(const std::vector<std::vector<std::uint32_t>>& successors) {
  Nodes all(successors.size());
  std::iota(all.begin(), all.end(), 0);
  Orderer orderer(successors);
  orderer.add(all, 0);
  return std::move(orderer.order);
}

}  // namespace cellglass::lab::detail
