#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>

namespace softlock::generators {

/// xoshiro256**, seeded by SplitMix64. The standard library's distributions differ between vendors, so none
/// is used. Draw one number a statement: the order in which arguments are evaluated differs between
/// compilers.
class Random {
 public:
  /// The stream of one level.
  Random(std::uint64_t seed, std::uint64_t level) {
    std::uint64_t counter = mix(mix(seed + golden_gamma) + level);
    for (std::uint64_t& word : state_) word = mix(counter += golden_gamma);
  }

  std::uint64_t next() {
    const std::uint64_t result = std::rotl(state_[1] * 5, 7) * 9;
    const std::uint64_t shifted = state_[1] << 17;
    state_[2] ^= state_[0];
    state_[3] ^= state_[1];
    state_[1] ^= state_[2];
    state_[0] ^= state_[3];
    state_[2] ^= shifted;
    state_[3] = std::rotl(state_[3], 45);
    return result;
  }

  /// 0 to `bound - 1`, for a bound of 1 to 2^32.
  std::size_t below(std::size_t bound) { return static_cast<std::size_t>(((next() >> 32) * bound) >> 32); }

  /// `least` to `most`, inclusive.
  std::size_t between(std::size_t least, std::size_t most) { return least + below(most - least + 1); }

  bool coin() { return below(2) != 0; }

  template <class Item>
  void shuffle(std::span<Item> items) {
    for (std::size_t size = items.size(); size > 1; --size) std::swap(items[size - 1], items[below(size)]);
  }

  /// Sets each byte to 1 with a chance of `per_256` in 256, and otherwise to 0.
  void sprinkle(std::span<std::uint8_t> bytes, std::uint8_t per_256) {
    Random local = *this;  // The bytes cannot alias a copy, so it stays in registers.
    const auto spread = [&](std::size_t at, std::size_t count) {
      const std::uint64_t bits = local.next();
      for (std::size_t i = 0; i < count; ++i) bytes[at + i] = static_cast<std::uint8_t>(bits >> (8 * i));
    };
    const std::size_t whole = bytes.size() / 8 * 8;
    for (std::size_t at = 0; at < whole; at += 8) spread(at, 8);
    spread(whole, bytes.size() - whole);
    for (std::uint8_t& byte : bytes) byte = byte < per_256 ? 1 : 0;
    *this = local;
  }

 private:
  static constexpr std::uint64_t golden_gamma = 0x9E3779B97F4A7C15;

  static constexpr std::uint64_t mix(std::uint64_t bits) {
    bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9;
    bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EB;
    return bits ^ (bits >> 31);
  }

  std::array<std::uint64_t, 4> state_{};
};

}  // namespace softlock::generators
