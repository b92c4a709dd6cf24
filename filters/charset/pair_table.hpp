#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string_view>

#include "filters/charset/utf8.hpp"

namespace escpipe::charset {

/// A reader's answers, as UTF-8, for the pairs of bytes that make three: nearly all Japanese text.
/// 256 KiB, for several times the reader's speed.
class PairTable {
 public:
  template <class Reader>
  explicit PairTable(const Reader& reader) {
    for (std::uint32_t pair = 0; pair < texts_.size(); ++pair) {
      const Character character = reader(ShortText::of_word(pair, 2).view(), true);
      const ShortText text = to_utf8(character.code_point);
      if (character.kind == Character::valid && character.length == 2 && text.size() == 3) {
        std::memcpy(&texts_[pair], text.view().data(), 3);
      }
    }
  }

  /// Converts the pairs that `bytes` begins with, and returns how many. Scribbles on one byte more.
  std::size_t convert(std::string_view bytes, char* out) const {
    std::size_t count = 0;
    for (; count < bytes.size() / 2; ++count) {
      std::uint16_t pair = 0;
      std::memcpy(&pair, &bytes[2 * count], sizeof pair);
      if (texts_[pair] == 0) break;
      std::memcpy(out + 3 * count, &texts_[pair], 4);
    }
    return count;
  }

 private:
  std::array<std::uint32_t, 0x10000> texts_{};
};

}  // namespace escpipe::charset
