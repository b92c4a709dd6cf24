#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

#include "engine/io/buffer.hpp"
#include "engine/simd/ascii_table.hpp"

namespace escpipe::records {

/// Copies text, with some ASCII characters spelled otherwise.
class Escaper {
 public:
  /// `spell` gives up to seven bytes for each of the `specials`.
  Escaper(const ByteSet& specials, std::string (*spell)(char));

  void append(std::string_view text, io::Buffer& out) const;

  struct Spelling {
    std::array<char, 7> text;
    std::uint8_t size;
  };
  struct Tables {
    simd::AsciiTable specials;
    std::array<Spelling, 256> spellings;
  };

 private:
  using Kernel = char* (*)(const Tables&, std::string_view&, char*);

  Tables tables_;
  Kernel kernel_;
};

}  // namespace escpipe::records
