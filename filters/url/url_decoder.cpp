// The machine of url-decode, and its two kernels.
#include "filters/url/url_decoder.hpp"

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <ratio>
#include <string_view>

#include <escpipe/codec.hpp>

#include "engine/simd/byte_finder.hpp"
#include "filters/charset/character_stream.hpp"
#include "filters/charset/utf8.hpp"
#include "filters/url/escape_scanner.hpp"
#include "filters/url/invisible.hpp"
#include "filters/url/percent_decode_kernel.hpp"

namespace escpipe::url {
namespace {

using charset::Character;
using OnInvalid = DecodeRules::OnInvalid;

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
  /// Where no token can go through a charset, the machine runs twice as fast for not asking.
  template <bool HasCharset>
  void scan(std::uint8_t byte, std::uint64_t offset, Emitter& out) {
    scanner_.feed(byte, offset, [&](const Token& token) {
      HasCharset ? take(token, out) : write_token(token, out);
    });
  }

  bool idle() const { return scanner_.idle() && spelling_count_ == 0 && !loose_escape_.open(); }
  bool is_plain(std::uint8_t byte) const { return !triggers_.has(byte) && idle(); }
  const PercentDecodeKernel& kernel() const { return kernel_; }
  charset::Decoder& charset_decoder() { return characters_->decoder(); }

 private:
  bool goes_through_charset(const Token& token) const;
  void take(const Token& token, Emitter& out);
  void write_token(const Token& token, Emitter& out);
  void write_character(const charset::Character& character, std::string_view bytes, Emitter& out);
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

  [[gnu::flatten]] void feed(std::uint8_t byte, std::uint64_t offset, Emitter& out) {
    if (is_plain(byte)) return out.put(byte);
    scan<false>(byte, offset, out);
  }

  bool kernel_may_run() const { return kernel() && idle(); }
  Progress run_kernel(std::string_view in, char* out) const { return kernel().run(in, out); }
};

/// The machine with its kernel for rules with a charset.
class TextDecoder : public DecodeMachine {
 public:
  using Growth = std::ratio<charset::Decoder::growth>;

  explicit TextDecoder(const DecodeRules& rules);

  void feed(std::uint8_t byte, std::uint64_t offset, Emitter& out) {
    scan<true>(byte, offset, out);
  }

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

bool LooseEscape::is_continued_by(char32_t code_point) const {
  if (!open() || code_point >= 0x80) return false;
  return ascii::is_hex_digit(code_point) || (unicode_ && after_percent_ && code_point == 'u');
}

void LooseEscape::note_written(char32_t code_point) {
  if (is_continued_by(code_point)) {
    digits_missing_ = code_point == 'u' ? 4 : digits_missing_ - 1;
  } else {
    digits_missing_ = code_point == '%' ? 2 : 0;
  }
  after_percent_ = code_point == '%';
}

DecodeMachine::DecodeMachine(const DecodeRules& rules)
    : rules_(rules),
      scanner_(rules.plus, rules.unicode),
      loose_escape_(rules.unicode),
      kernel_({.plus = rules.plus,
               .keep = rules.keep,
               .stop_at_stray = rules.strict || rules.unicode || rules.readable,
               .stop_at_non_ascii = rules.charset && rules.literals_are_utf8}),
      triggers_(traits().triggers | (rules.charset ? ascii::non_ascii : ByteSet())) {
  if (rules.charset) characters_.emplace(*rules.charset, rules.dialect);
}

void DecodeMachine::finish(std::uint64_t /*offset*/, Emitter& out) {
  scanner_.flush([&](const Token& token) { take(token, out); });
  end_run(out);
}

void DecodeMachine::reset() {
  scanner_.reset();
  loose_escape_.reset();
  if (characters_) characters_->reset();
  spelling_count_ = 0;
}

Traits DecodeMachine::traits() const {
  Traits traits{.triggers = ByteSet(rules_.plus ? "%+" : "%"),
                .resets_at_line_feed = true,
                .preserves_utf8 = rules_.keeps(0x80)};
  if (!rules_.charset || rules_.writes_bytes) return traits;
  if (!rules_.charset->is_utf8()) traits.converts_to = utf8_name;

  const bool keeps_invalid = rules_.on_invalid == OnInvalid::keep;
  const bool literals_pass =
      rules_.literals_are_utf8 || (rules_.charset->is_utf8() && keeps_invalid);
  // An invalid literal byte that is kept may be a part of a UTF-8 character.
  traits.preserves_utf8 = literals_pass || !keeps_invalid;
  if (!literals_pass) {
    traits.triggers = traits.triggers | ascii::non_ascii;
    traits.output_charset = utf8_name;
  }
  if (!rules_.charset->is_ascii_compatible()) {
    traits.triggers = Traits().triggers;
    traits.resets_at_line_feed = false;
  }
  return traits;
}

void DecodeMachine::take(const Token& token, Emitter& out) {
  if (!goes_through_charset(token)) {
    end_run(out);
    return write_token(token, out);
  }
  if (spelling_count_ == 0) offset_ = token.offset;
  spellings_[spelling_count_++] =
      token.escape.empty() ? ShortText::of_word(token.value, 1) : ShortText::of(token.escape);
  characters_->push(token.value, [&](const Character& character, std::string_view bytes) {
    write_character(character, bytes, out);
  });
}

bool DecodeMachine::goes_through_charset(const Token& token) const {
  if (!characters_) return false;
  switch (token.kind) {
    case Token::byte: return true;
    case Token::literal: return token.value < 0x80 || !rules_.literals_are_utf8;
    case Token::stray: return !rules_.strict;
    default: return false;
  }
}

[[gnu::always_inline]] inline void DecodeMachine::write_token(const Token& token, Emitter& out) {
  const bool lone_surrogate = token.kind == Token::lone_surrogate;
  if (rules_.strict && (lone_surrogate || token.kind == Token::stray)) {
    out.fail(
        ErrorKind::malformed_escape, token.offset,
        lone_surrogate ? lone_surrogate_cause : "malformed escape: '%' without two hex digits");
  } else if (token.escape.empty()) {
    out.put(token.value);
    note_written(token.value);
  } else if (stays_encoded(token.value) ||
             (lone_surrogate && rules_.on_invalid == OnInvalid::keep)) {
    out.put(token.escape);
    loose_escape_.reset();
  } else {
    token.kind == Token::byte ? out.put(token.value)
                              : out.put(charset::to_utf8(token.value).view());
    out.count_escape();
    note_written(token.value);
  }
}

void DecodeMachine::write_character(const Character& character, std::string_view bytes,
                                    Emitter& out) {
  const std::size_t length = bytes.size();
  FixedString<3 * Character::max_length> spelling;
  for (std::size_t i = 0; i < length; ++i) spelling.append(spellings_[i].view());
  const std::size_t escapes = (spelling.size() - length) / 2;

  const bool invalid = character.kind == Character::invalid;
  if (invalid && rules_.on_invalid == OnInvalid::fail) {
    out.fail(ErrorKind::invalid_text, offset_, charset::invalid_sequence);
  }
  const bool stays = invalid ? rules_.on_invalid == OnInvalid::keep
                             : character.kind == Character::valid && escapes > 0 &&
                                   stays_encoded(character.code_point);
  if (stays) {
    out.put(spelling.view());
    loose_escape_.reset();
  } else {
    if (rules_.writes_bytes) {
      out.put(bytes);
    } else if (character.kind != Character::shift) {
      out.put(charset::to_utf8(character.code_point).view());
      note_written(character.code_point);
      if (character.combining != 0) out.put(charset::to_utf8(character.combining).view());
    }
    for (std::size_t i = 0; i < escapes; ++i) out.count_escape();
  }

  std::shift_left(spellings_.begin(), spellings_.end(), static_cast<std::ptrdiff_t>(length));
  spelling_count_ -= length;
  offset_ += spelling.size();
}

void DecodeMachine::end_run(Emitter& out) {
  if (!characters_) return;
  characters_->flush([&](const Character& character, std::string_view bytes) {
    write_character(character, bytes, out);
  });
}

inline bool DecodeMachine::stays_encoded(char32_t code_point) const {
  if (rules_.keeps(code_point)) return true;
  return rules_.readable && (is_invisible(code_point) || loose_escape_.is_continued_by(code_point));
}

inline void DecodeMachine::note_written(char32_t code_point) {
  if (rules_.readable) loose_escape_.note_written(code_point);
}

TextDecoder::TextDecoder(const DecodeRules& rules)
    : DecodeMachine(rules),
      find_invisible_(rules.readable ? choose_invisible_finder() : nullptr),
      keep_noncharacters_(rules.keep_noncharacters) {
  // The kernel can find the non-ASCII characters that stay encoded only in UTF-8.
  const bool keeps_characters = rules.readable || rules.keep_noncharacters;
  has_kernel_ =
      kernel() && !rules.writes_bytes &&
      (keeps_characters ? rules.charset->is_utf8() : rules.charset->is_ascii_compatible());
}

/// Where the first non-ASCII character is that may have to stay encoded, or else the size.
std::size_t TextDecoder::find_kept(std::string_view utf8) const {
  if (find_invisible_) utf8 = utf8.substr(0, find_invisible_(utf8));
  if (!keep_noncharacters_) return utf8.size();
  return std::min({utf8.find("\xEF\xBF\xBE"), utf8.find("\xEF\xBF\xBF"), utf8.size()});
}

// The percent kernel, then the charset's, and back to the start of what the second left over. A
// kept escape where a trail byte belongs needs no care: its '%' is a trail byte in no charset.
Progress TextDecoder::run_kernel(std::string_view in, char* out) {
  std::array<char, largest_block + 2 * kernel_overrun> bytes;
  Progress total;
  while (total.consumed < in.size()) {
    const std::string_view block = in.substr(total.consumed, block_);
    Progress decoded = kernel().run(block, bytes.data());
    const std::string_view usable(bytes.data(), find_kept({bytes.data(), decoded.produced}));
    const Progress text = charset_decoder().convert(usable, out + total.produced);

    const std::size_t left_over = decoded.produced - text.consumed;
    const bool stopped = decoded.consumed < block.size() || left_over >= Character::max_length;
    kernel().rewind(decoded, block.data(), left_over);
    total += {decoded.consumed, text.produced, decoded.escapes};
    if (stopped || decoded.consumed == 0) {
      block_ = smallest_block;
      break;
    }
    block_ = std::min(2 * block_, largest_block);
  }
  return total;
}

}  // namespace

std::unique_ptr<Filter> make_decoder(const DecodeRules& rules) {
  if (!rules.charset) return std::make_unique<Codec<ByteDecoder>>(rules);
  return std::make_unique<Codec<TextDecoder>>(rules);
}

}  // namespace escpipe::url
