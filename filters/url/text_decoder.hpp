#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <ratio>
#include <string_view>

#include "engine/core/codec.hpp"
#include "engine/simd/byte_finder.hpp"
#include "filters/charset/character_stream.hpp"
#include "filters/url/decode_rules.hpp"
#include "filters/url/escape_scanner.hpp"
#include "filters/url/invisible.hpp"
#include "filters/url/percent_decode_kernel.hpp"

namespace escpipe::url {

/// url-decode with a charset: escaped and literal bytes go through one decoder together. It
/// remembers how the bytes of an unfinished character were written, in case they are to stay so.
class TextDecoder {
 public:
  static constexpr std::size_t max_burst = 96;
  using Growth = std::ratio<charset::Decoder::growth>;

  explicit TextDecoder(const DecodeRules& rules);

  void feed(std::uint8_t byte, std::uint64_t offset, Emitter& out);
  void finish(std::uint64_t offset, Emitter& out);
  void reset();
  Traits traits() const;

  bool kernel_may_run() const {
    return has_kernel_ && scanner_.idle() && characters_.held() == 0 && loose_escape_ == 0;
  }
  std::size_t unfinished_suffix(std::string_view bytes) const {
    return PercentDecodeKernel::unfinished_suffix(bytes);
  }
  std::size_t copy_unchanged(std::string_view in, char* out) const {
    return triggers_.copy_until(in, out);
  }
  Progress run_kernel(std::string_view in, char* out);

 private:
  static constexpr std::size_t smallest_block = 64;
  static constexpr std::size_t largest_block = 4096;

  void take(const Token& token, Emitter& out);
  void end_run(Emitter& out);
  void write(const charset::Character& character, std::size_t length, Emitter& out);
  bool stays_encoded(char32_t code_point) const;
  void note_written(char32_t code_point);

  DecodeRules rules_;
  EscapeScanner scanner_;
  charset::CharacterStream characters_;
  /// How each byte that `characters_` holds was written, and where the first was.
  std::array<ShortText, charset::Character::max_length> spellings_;
  std::size_t spelling_count_ = 0;
  std::uint64_t offset_ = 0;
  /// For `readable`: 1 if the output ends in a stray '%', 2 if in that and a hex digit.
  int loose_escape_ = 0;

  PercentDecodeKernel kernel_;
  InvisibleFinder find_invisible_;
  bool has_kernel_;
  simd::ByteFinder triggers_{traits().triggers | ascii::non_ascii};
  /// Work past a fault is wasted, so after one the kernel starts small again.
  std::size_t block_ = largest_block;
};

}  // namespace escpipe::url
