// The latest accesses to each word of an array, against which a new one is checked for races.
#pragma once

#include <memory>
#include <utility>

#include "engine/lab/interpreter/ordering.hpp"

namespace cellglass::lab::detail {

/// Reads do not race with reads, nor atomics with atomics.
enum class AccessKind : std::uint8_t { read, atomic_read, atomic_write, write };

class AccessHistory {
 public:
  /// `bytes_taken` counts the memory of all histories.
  AccessHistory(std::size_t bytes, bool is_shared, std::size_t& bytes_taken)
      : bytes_(bytes), is_shared_(is_shared), bytes_taken_(&bytes_taken) {}

  /// Notes the access, and returns an earlier one that it races with, from the furthest thread; that has a time of 0 if
  /// there is none. A write that leaves the value as it was does not race with other writes.
  AccessRecord add(std::size_t offset, std::size_t width, AccessKind kind, bool changes, const AccessRecord& access,
                   const Ordering& ordering) {
    if (width < std::size_t{1} << granule_bits_) split_words();
    AccessRecord rival;
    for (std::size_t granule = offset >> granule_bits_; granule < (offset + width) >> granule_bits_; ++granule) {
      const auto check = [&](AccessKind earlier) {
        const Entry* entry = find(earlier, granule);
        for (int k = 0; entry != nullptr && k < 2; ++k) {
          const AccessRecord& other = (*entry)[k];
          const bool is_further = rival.time == 0 || (other.thread ^ access.thread) > (rival.thread ^ access.thread);
          if (is_further && !is_past(other, access.thread, ordering)) rival = other;
        }
      };
      if (changes || kind != AccessKind::write) check(AccessKind::write);
      if (kind == AccessKind::read || kind == AccessKind::write) check(AccessKind::atomic_write);
      if (kind >= AccessKind::atomic_write) check(AccessKind::read);
      if (kind == AccessKind::write) check(AccessKind::atomic_read);
      remember(entry_for(kind, granule), access, ordering, kind == AccessKind::read || kind == AccessKind::write);
    }
    return rival;
  }

 private:
  /// Two accesses that are not ordered with each other, from threads as far apart as possible, stand for all.
  using Entry = std::array<AccessRecord, 2>;
  static constexpr int page_bits = 8;
  using Page = std::array<Entry, 1 << page_bits>;

  bool is_past(const AccessRecord& earlier, Thread thread, const Ordering& ordering, bool follows_fences = true) const {
    return earlier.time == 0 || (is_shared_ && block_of(earlier.thread) != block_of(thread)) ||
           ordering.comes_before(earlier, thread, follows_fences);
  }

  void remember(Entry& entry, const AccessRecord& access, const Ordering& ordering, bool is_plain) const {
    if (is_past(entry[0], access.thread, ordering, is_plain)) {
      entry[0] = access;
    } else if (is_past(entry[1], access.thread, ordering, is_plain) ||
               (access.thread ^ entry[0].thread) > (entry[1].thread ^ entry[0].thread)) {
      entry[1] = access;
    }
  }

  const Entry* find(AccessKind kind, std::size_t granule) const {
    const auto& pages = pages_[static_cast<int>(kind)];
    if (pages.empty()) return nullptr;
    const Page* page = pages[granule >> page_bits].get();
    return page != nullptr ? &(*page)[granule % (1 << page_bits)] : nullptr;
  }

  Entry& entry_for(AccessKind kind, std::size_t granule) {
    auto& pages = pages_[static_cast<int>(kind)];
    if (pages.empty()) pages.resize((bytes_ >> granule_bits_ >> page_bits) + 1);
    std::unique_ptr<Page>& page = pages[granule >> page_bits];
    if (!page) {
      page = std::make_unique<Page>();
      *bytes_taken_ += sizeof(Page);
    }
    return (*page)[granule % (1 << page_bits)];
  }

  /// From now on, each byte has a history of its own.
  __attribute__((noinline)) void split_words() {
    const auto words = std::exchange(pages_, {});
    granule_bits_ = 0;
    for (int kind = 0; kind < 4; ++kind) {
      for (std::size_t page = 0; page < words[kind].size(); ++page) {
        const std::size_t first = page << page_bits << 2;
        for (std::size_t byte = first; words[kind][page] && byte < std::min(bytes_, first + (4 << page_bits)); ++byte)
          entry_for(static_cast<AccessKind>(kind), byte) = (*words[kind][page])[(byte - first) / 4];
      }
    }
  }

  std::size_t bytes_;
  bool is_shared_;
  std::size_t* bytes_taken_;
  int granule_bits_ = 2;
  std::array<std::vector<std::unique_ptr<Page>>, 4> pages_;
};

}  // namespace cellglass::lab::detail
