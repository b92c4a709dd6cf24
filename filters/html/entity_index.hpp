#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>

#include "engine/core/hash.hpp"
#include "filters/html/entities.hpp"

namespace escpipe::html {

/// Finds entities by their whole name. The look-ups are here so that kernels can inline them.
class EntityIndex {
 public:
  static const EntityIndex& get() {
    static const EntityIndex index;
    return index;
  }

  /// The entity named by the `size` bytes at `name`, or null. Reads `longest_name` bytes.
  const Entity* find(const char* name, std::size_t size) const {
    const Words words = words_of(name, size);
    for (std::size_t slot = first_slot(words);; slot = (slot + 1) % slots_.size()) {
      if (slots_[slot] == empty) return nullptr;
      const Entity& entity = entities_[slots_[slot]];
      std::uint64_t difference = 0;
      for (std::size_t i = 0; i < words.size(); ++i) {
        difference |= words[i] ^ load_word(&entity.padded_name[8 * i]);
      }
      if (difference == 0) return &entity;
    }
  }

  /// The longest name without ';' that `text` begins with, or null. Reads `longest_name` bytes.
  const Entity* find_bare(const char* text) const {
    for (unsigned sizes = bare_sizes_[pair_slot(text)]; sizes != 0;
         sizes ^= std::bit_floor(sizes)) {
      if (const Entity* entity = find(text, std::bit_width(sizes) - 1)) return entity;
    }
    return nullptr;
  }

 private:
  /// A name padded with zeros, which hashes and compares without a loop over its bytes.
  using Words = std::array<std::uint64_t, longest_name / 8>;

  static constexpr int slot_bits = 14;
  static constexpr std::uint16_t empty = 0xFFFF;

  static constexpr auto ones_then_zeros = [] {
    std::array<char, 2 * longest_name> window{};
    std::fill_n(window.begin(), longest_name, '\xFF');
    return window;
  }();

  EntityIndex();

  static Words words_of(const char* name, std::size_t size) {
    const char* const mask = &ones_then_zeros[longest_name - size];
    Words words;
    for (std::size_t i = 0; i < words.size(); ++i)
      words[i] = load_word(name + 8 * i) & load_word(mask + 8 * i);
    return words;
  }

  static std::size_t first_slot(const Words& words) {
    return scrambled(words[0] + 3 * words[1] + words[2]) >> (64 - slot_bits);
  }

  static std::size_t pair_slot(const char* name) { return (name[0] & 63) << 6 | (name[1] & 63); }

  const Entity* entities_ = entities().data();
  /// Open addressing, a seventh full, so that the first probe nearly always decides.
  std::array<std::uint16_t, 1 << slot_bits> slots_;
  /// By its first two letters, a bit for each size that a name without ';' can have.
  std::array<std::uint8_t, 64 * 64> bare_sizes_{};
};

}  // namespace escpipe::html
