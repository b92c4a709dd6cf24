#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "filters/charset/short_text.hpp"
#include "filters/html/reference_match.hpp"

namespace escpipe::html {

/// The references that pages are full of, found from one word of input without a loop. Each ends in
/// ';' and means the same under all rules, `keep` aside.
class CommonReferences {
 public:
  struct alignas(32) Entry {
    /// The bytes after the '&', and a mask for as many. An unused entry matches nothing.
    std::uint64_t name = 1;
    std::uint64_t mask = 0;
    Match match;
  };

  static const CommonReferences& get();

  /// The match for the reference, or null if it is not a common one.
  const Match* find(const char* ampersand) const {
    const std::uint64_t word = load_word(ampersand + 1);
    const Entry& entry = entries_[slot(word)];
    return (word & entry.mask) == entry.name ? &entry.match : nullptr;
  }

 private:
  static constexpr int slot_bits = 7;

  /// Hashes three bytes, which the shortest have. The factor gives each its own slot.
  static std::size_t slot(std::uint64_t word) {
    return static_cast<std::uint32_t>(word) * (0x9E377DU << 8) >> (32 - slot_bits);
  }

  CommonReferences();
  void add(std::string_view name);

  std::array<Entry, 1 << slot_bits> entries_;
};

}  // namespace escpipe::html
