#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "filters/charset/short_text.hpp"

namespace escpipe::html {

/// The references that pages are full of, found from one word of input without a loop. Each ends in
/// ';' and means the same under all rules, `keep` aside.
class CommonReferences {
 public:
  struct Entry {
    /// The bytes after the '&', up to and with the ';'. No input masks to two semicolons.
    std::uint64_t key = ';' << 8 | ';';
    ShortText text;
  };

  static const CommonReferences& get();

  /// A mask for the bytes of `word` up to and with its first ';'; for all, if it has none.
  static std::uint64_t through_semicolon(std::uint64_t word) {
    constexpr std::uint64_t ones = 0x0101010101010101;
    const std::uint64_t zero_there = word ^ (ones * ';');
    const std::uint64_t marks = (zero_there - ones) & ~zero_there & (ones * 0x80);
    return marks ^ (marks - 1);
  }

  /// The only entry that can have this key.
  const Entry& candidate(std::uint64_t key) const { return entries_[slot(key)]; }

 private:
  static constexpr int slot_bits = 8;
  static std::size_t slot(std::uint64_t key) {
    return key * 0x9E3779B97F4A7C15 >> (64 - slot_bits);
  }

  CommonReferences();
  void add(std::string_view name);

  std::array<Entry, 1 << slot_bits> entries_;
};

}  // namespace escpipe::html
