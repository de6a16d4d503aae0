// Lists by number, and floods over them.
#pragma once

#include <limits>
#include <numeric>
#include <span>
#include <utility>
#include <vector>

namespace softlock::reference {

/// No tile, place or position.
inline constexpr int nowhere = std::numeric_limits<int>::min();

/// A list for each number below a count, in one allocation.
template <class Item>
class Lists {
 public:
  Lists() = default;

  /// Each entry is the number of a list, and its next item.
  Lists(int count, const std::vector<std::pair<int, Item>>& entries)
      : starts_(count + 1), items_(entries.size()) {
    for (const auto& entry : entries) ++starts_[entry.first];
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    for (auto entry = entries.rbegin(); entry != entries.rend(); ++entry) {
      items_[--starts_[entry->first]] = entry->second;
    }
  }

  [[nodiscard]] int size() const { return static_cast<int>(starts_.size()) - 1; }
  std::span<const Item> operator[](int list) const {
    return {items_.data() + starts_[list], items_.data() + starts_[list + 1]};
  }

 private:
  std::vector<int> starts_ = {0};
  std::vector<Item> items_;
};

/// The edges of a directed graph: from, and to.
using Pairs = std::vector<std::pair<int, int>>;

inline Pairs reversed(Pairs pairs) {
  for (auto& [from, to] : pairs) std::swap(from, to);
  return pairs;
}

/// Marks and returns `found`, and then all that it leads to and is not yet seen.
inline std::vector<int> flood(const Lists<int>& graph, std::vector<int> found, std::vector<char>& seen) {
  for (const int from : found) seen[from] = 1;
  for (std::size_t i = 0; i < found.size(); ++i) {
    for (const int to : graph[found[i]]) {
      if (seen[to] == 0) found.push_back(to);
      seen[to] = 1;
    }
  }
  return found;
}

/// Whether `from` leads to each number without passing over `avoid`.
inline std::vector<char> reach(const Lists<int>& graph, std::vector<int> from, int avoid = nowhere) {
  std::vector<char> seen(graph.size());
  if (avoid != nowhere) seen[avoid] = 1;
  flood(graph, std::move(from), seen);
  if (avoid != nowhere) seen[avoid] = 0;
  return seen;
}

}  // namespace softlock::reference
