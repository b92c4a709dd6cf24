#pragma once

#include <cstring>
#include <string_view>
#include <utility>

#include "engine/core/ascii.hpp"
#include "engine/simd/byte_finder.hpp"
#include "filters/charset/coder.hpp"
#include "filters/charset/pair_table.hpp"
#include "filters/charset/utf8.hpp"

namespace escpipe::charset {

/// Copies the ASCII that `bytes` begins with, and may scribble on 32 bytes more.
class AsciiCopier {
 public:
  std::size_t copy(std::string_view bytes, char* out) const {
    // Most runs within non-ASCII text are short, and not worth a call.
    if (bytes.size() >= 8) {
      if (const std::uint64_t high = load_word(bytes.data()) & 0x8080808080808080) {
        std::memcpy(out, bytes.data(), 8);
        return std::countr_zero(high) / 8;
      }
    }
    return non_ascii_.copy_until(bytes, out);
  }

 private:
  simd::ByteFinder non_ascii_{ascii::non_ascii};
};

/// The decoder for a reader, which is callable as `Decoder::read` is.
template <class Reader, bool AsciiCompatible = true>
class ReadingDecoder final : public Decoder {
 public:
  explicit ReadingDecoder(Reader reader = {}, const PairTable* pairs = nullptr)
      : reader_(std::move(reader)), pairs_(pairs) {}

  Character read(std::string_view bytes, bool last) override { return reader_(bytes, last); }

  [[gnu::flatten]] Progress convert(std::string_view bytes, char* const out) override {
    std::string_view rest = bytes;
    char* next = out;
    while (!rest.empty()) {
      if (AsciiCompatible && ascii::is_ascii(rest.front())) {
        const std::size_t size = ascii_.copy(rest, next);
        rest.remove_prefix(size);
        next += size;
        continue;
      }
      if (const std::size_t count = pairs_ ? pairs_->convert(rest, next) : 0) {
        rest.remove_prefix(2 * count);
        next += 3 * count;
        continue;
      }
      const Character character = reader_(rest, false);
      if (character.kind != Character::valid) break;
      next = to_utf8(character.code_point).store(next);
      rest.remove_prefix(character.length);
    }
    return {bytes.size() - rest.size(), static_cast<std::size_t>(next - out)};
  }

 private:
  Reader reader_;
  const PairTable* pairs_;
  AsciiCopier ascii_;
};

}  // namespace escpipe::charset
