#include "host/io/formats/array_view.hpp"

#include <array>
#include <bit>
#include <cstring>

#include "host/io/formats/npy_header.hpp"

namespace softlock::io {
namespace {

struct BFloat16 {
  std::uint16_t bits;
  explicit operator double() const { return std::bit_cast<float>(std::uint32_t{bits} << 16); }
};

struct Float16 {
  std::uint16_t bits;

  /// The fields move to their places in a float, whose exponent has a bias that is larger by 112.
  explicit operator double() const {
    const std::uint32_t moved = (bits & 0x8000U) << 16 | (bits & 0x7FFFU) << 13;
    const bool finite = (bits & 0x7C00) != 0x7C00;
    return finite ? std::bit_cast<float>(moved) * 0x1p112F : std::bit_cast<float>(moved | 0x7F800000);
  }
};

template <class Element>
void load_numbers(const char* first, Axis axis, double* numbers) {
  for (std::size_t index = 0; index < axis.size; ++index) {
    Element element{};
    std::memcpy(&element, axis.at(first, index), sizeof element);
    numbers[index] = static_cast<double>(element);
  }
}

}  // namespace

std::string ArrayView::shape() const {
  std::vector<std::uint64_t> sizes;
  sizes.reserve(axes.size());
  for (const Axis axis : axes) sizes.push_back(axis.size);
  return format_npy_shape(sizes);
}

void load_numbers(ElementType type, const char* first, Axis axis, double* numbers) {
  static constexpr std::array integers = {load_numbers<std::uint8_t>,  load_numbers<std::int8_t>,
                                          load_numbers<std::uint16_t>, load_numbers<std::int16_t>,
                                          load_numbers<std::uint32_t>, load_numbers<std::int32_t>,
                                          load_numbers<std::uint64_t>, load_numbers<std::int64_t>};
  static constexpr std::array floats = {load_numbers<float>, load_numbers<Float16>, load_numbers<BFloat16>,
                                        load_numbers<double>};
  const std::size_t index = std::visit([](auto kind) { return static_cast<std::size_t>(kind); }, type);
  (is_float(type) ? floats[index] : integers[index])(first, axis, numbers);
}

}  // namespace softlock::io
