#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <ratio>
#include <string_view>

#include <escpipe/codec.hpp>

#include "engine/simd/byte_finder.hpp"
#include "filters/charset/character_stream.hpp"
#include "filters/url/decode_rules.hpp"
#include "filters/url/escape_scanner.hpp"
#include "filters/url/invisible.hpp"
#include "filters/url/percent_decode_kernel.hpp"

namespace escpipe::url {

/// Follows the end of the output after a stray '%', for `readable`: "%%34%31" must not become
/// "%41", which means something else.
class LooseEscape {
 public:
  explicit LooseEscape(bool unicode) : unicode_(unicode) {}

  bool open() const { return digits_missing_ != 0; }
  bool is_continued_by(char32_t code_point) const;
  void note_written(char32_t code_point);
  void reset() { digits_missing_ = 0; }

 private:
  bool unicode_;
  bool after_percent_ = false;
  int digits_missing_ = 0;
};

/// The definition of url-decode under any rules. With a charset, escaped and literal bytes go
/// through its decoder together; without one, each byte is a character by itself.
class DecodeMachine {
 public:
  static constexpr std::size_t max_burst = 96;

  explicit DecodeMachine(const DecodeRules& rules);

  void feed(std::uint8_t byte, std::uint64_t offset, Emitter& out);
  void finish(std::uint64_t offset, Emitter& out);
  void reset();
  Traits traits() const;

  std::size_t unfinished_suffix(std::string_view bytes) const {
    return PercentDecodeKernel::unfinished_suffix(bytes);
  }
  std::size_t copy_unchanged(std::string_view in, char* out) const {
    return triggers_.copy_until(in, out);
  }

 protected:
  bool idle() const { return scanner_.idle() && spelling_count_ == 0 && !loose_escape_.open(); }
  const PercentDecodeKernel& kernel() const { return kernel_; }
  charset::Decoder& charset_decoder() { return characters_->decoder(); }

 private:
  void take(const Token& token, Emitter& out);
  bool goes_through_charset(const Token& token) const;
  void write_token(const Token& token, Emitter& out);
  void write_character(const charset::Character& character, std::size_t length, Emitter& out);
  void end_run(Emitter& out);
  bool stays_encoded(char32_t code_point) const;
  void note_written(char32_t code_point);

  DecodeRules rules_;
  EscapeScanner scanner_;
  LooseEscape loose_escape_;
  std::optional<charset::CharacterStream> characters_;
  /// How each byte that `characters_` holds was written, in case it is to stay so.
  std::array<ShortText, charset::Character::max_length> spellings_;
  std::size_t spelling_count_ = 0;
  /// Where the first of those bytes was in the input.
  std::uint64_t offset_ = 0;

  PercentDecodeKernel kernel_;
  simd::ByteFinder triggers_;
};

/// The machine with its kernel for rules without a charset.
class ByteDecoder : public DecodeMachine {
 public:
  using Growth = std::ratio<1>;
  using DecodeMachine::DecodeMachine;

  bool kernel_may_run() const { return kernel() && idle(); }
  Progress run_kernel(std::string_view in, char* out) const { return kernel().run(in, out); }
};

/// The machine with its kernel for rules with a charset.
class TextDecoder : public DecodeMachine {
 public:
  using Growth = std::ratio<charset::Decoder::growth>;

  explicit TextDecoder(const DecodeRules& rules);

  bool kernel_may_run() const { return has_kernel_ && idle(); }
  Progress run_kernel(std::string_view in, char* out);

 private:
  static constexpr std::size_t smallest_block = 64;
  static constexpr std::size_t largest_block = 4096;

  std::size_t find_kept(std::string_view utf8) const;

  InvisibleFinder find_invisible_;
  bool keep_noncharacters_;
  bool has_kernel_;
  /// Work past a fault is wasted, so after one the kernel starts small again.
  std::size_t block_ = largest_block;
};

}  // namespace escpipe::url
