// An array of numbers with any type, axes and strides, from a file or from Python.
#pragma once

#include <span>
#include <string>
#include <variant>
#include <vector>

#include "softlock/batch.hpp"

namespace softlock::io {

using ElementType = std::variant<TileType, ScoreType>;

inline std::size_t element_size(ElementType type) {
  return std::visit([](auto kind) { return size_of(kind); }, type);
}

inline bool is_float(ElementType type) { return std::holds_alternative<ScoreType>(type); }

struct Axis {
  std::size_t size = 1;
  std::ptrdiff_t stride = 0;  ///< In bytes.

  [[nodiscard]] const char* at(const char* first, std::size_t index) const {
    return first + static_cast<std::ptrdiff_t>(index) * stride;
  }
};

struct ArrayView {
  const char* data = nullptr;
  ElementType type{};
  Alphabet alphabet = Alphabet::ids;
  std::vector<Axis> axes{};

  /// How much of the first axis may be looked at. The rest is still in its file, or on a device.
  std::size_t loaded = SIZE_MAX;

  /// "(3, 16, 16)".
  [[nodiscard]] std::string shape() const;
};

/// Writes the `axis.size` elements from `first` on. Integers beyond 2^53 are rounded.
void load_numbers(ElementType type, const char* first, Axis axis, double* numbers);

/// Calls `visit(element)` for each index of some axes, in C order. Returns false as soon as `visit` does.
template <class Visit>
bool for_each_index(const char* first, std::span<const Axis> axes, const Visit& visit) {
  if (axes.empty()) return visit(first);
  for (std::size_t index = 0; index < axes.front().size; ++index) {
    if (!for_each_index(axes.front().at(first, index), axes.subspan(1), visit)) return false;
  }
  return true;
}

}  // namespace softlock::io
