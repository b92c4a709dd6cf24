// url-normalize: https://www.rfc-editor.org/rfc/rfc3986#section-6.2.2
#include <array>
#include <memory>
#include <optional>
#include <ratio>

#include "engine/core/ascii.hpp"
#include "engine/simd/skipping_machine.hpp"
#include "filters/charset/coder.hpp"
#include "filters/charset/utf8.hpp"
#include "filters/options/option_reader.hpp"
#include "filters/url/encode_sets.hpp"

namespace escpipe {
namespace url {
namespace {

using charset::Character;

constexpr std::size_t escape_length = 3;
constexpr ByteSet may_be_literal = literal_in::rfc3986 | ByteSet(":/?#[]@!$&'()*+,;=\r\n");

/// One byte of a URL, and how many bytes spell it there.
struct SpelledByte {
  std::uint8_t value;
  std::size_t length;

  bool escaped() const { return length == escape_length; }
};

/// None if `text` is empty, or may go on to be an escape.
std::optional<SpelledByte> read_byte(std::string_view text, bool last) {
  if (text.empty()) return std::nullopt;
  const SpelledByte literal{static_cast<std::uint8_t>(text[0]), 1};
  if (text[0] != '%') return literal;
  for (std::size_t i = 1; i < escape_length; ++i) {
    if (i == text.size() && !last) return std::nullopt;
    if (i == text.size() || !ascii::is_hex_digit(text[i])) return literal;
  }
  const unsigned value = ascii::digit_value(text[1]) * 16 + ascii::digit_value(text[2]);
  return SpelledByte{static_cast<std::uint8_t>(value), escape_length};
}

void write_escape(std::uint8_t byte, Emitter& out) {
  constexpr std::string_view digits = "0123456789ABCDEF";
  out.put('%');
  out.put(digits[byte / 16]);
  out.put(digits[byte % 16]);
  out.count_escape();
}

void write_escapes(std::string_view bytes, Emitter& out) {
  for (const char byte : bytes) write_escape(byte, out);
}

/// From UTF-8 to UTF-8, where each byte can be spelled by itself.
class ByteNormalizer {
 public:
  static constexpr std::size_t longest = escape_length;
  static constexpr std::size_t max_burst = longest * escape_length;
  using Growth = std::ratio<escape_length>;

  explicit ByteNormalizer(const ByteSet& keep) : decoded_(literal_in::rfc3986 - keep) {}

  ByteSet openers() const { return ByteSet::range(0x00, 0xFF) - may_be_literal; }
  Traits traits() const {
    return {.triggers = openers(),
            .resets_at_line_feed = true,
            .preserves_utf8 = true,
            .output_charset = utf8_name};
  }

  std::size_t rewrite(std::string_view text, bool last, std::uint64_t /*offset*/,
                      Emitter& out) const {
    const std::optional<SpelledByte> byte = read_byte(text, last);
    if (!byte) return 0;
    write(*byte, out);
    return byte->length;
  }

  void write(const SpelledByte& byte, Emitter& out) const {
    if (!(byte.escaped() ? decoded_ : may_be_literal).contains(byte.value)) {
      return write_escape(byte.value, out);
    }
    out.put(byte.value);
    if (byte.escaped()) out.count_escape();
  }

 private:
  ByteSet decoded_;
};

/// With another charset on either side, where a character is read whole and then written.
class TextNormalizer {
 public:
  static constexpr std::size_t longest = Character::max_length * escape_length;
  /// At worst each byte becomes an escaped shift and an escaped reference.
  static constexpr std::size_t max_burst = longest * 25;
  using Growth = std::ratio<escape_length>;

  TextNormalizer(const charset::Charset& from, const charset::Charset& to, charset::Dialect dialect,
                 const Constraints& constraints)
      : bytes_(constraints.keep),
        decoder_(from),
        encoder_(charset::make_encoder(to, dialect)),
        literals_are_utf8_(constraints.input_is_utf8 && !from.is_utf8()),
        has_state_(from.has_state() || to.has_state()) {}

  ByteSet openers() const { return has_state_ ? ByteSet::range(0x00, 0xFF) : bytes_.openers(); }
  Traits traits() const {
    Traits traits = bytes_.traits();
    traits.triggers = openers();
    traits.resets_at_line_feed = !has_state_;
    return traits;
  }

  std::size_t rewrite(std::string_view text, bool last, std::uint64_t /*offset*/, Emitter& out) {
    if (passes_by_charset(text[0])) return rewrite_utf8(text, last, out);

    // The bytes are taken one at a time, so that none is waited for in vain.
    FixedString<Character::max_length> bytes;
    std::array<std::size_t, Character::max_length + 1> ends{};
    Character character{Character::incomplete};
    while (character.kind == Character::incomplete) {
      const std::string_view rest = text.substr(ends[bytes.size()]);
      const bool cut_off = rest.empty() ? last : passes_by_charset(rest[0]);
      if (!cut_off) {
        const std::optional<SpelledByte> byte = read_byte(rest, last);
        if (!byte) return 0;
        bytes.push(byte->value);
        ends[bytes.size()] = ends[bytes.size() - 1] + byte->length;
      }
      character = decoder_.read(bytes.view(), cut_off);
    }
    write(character, bytes.view().substr(0, character.length), ends[character.length], out);
    return ends[character.length];
  }

  void finish(Emitter& out) { unshift(out); }
  void reset() {
    decoder_.reset();
    encoder_->unshift();
  }

 private:
  bool passes_by_charset(std::uint8_t literal) const {
    return literals_are_utf8_ && !ascii::is_ascii(literal);
  }

  std::size_t rewrite_utf8(std::string_view text, bool last, Emitter& out) {
    const Character character = charset::read_utf8(text, last);
    if (character.kind == Character::incomplete) return 0;
    write(character, text.substr(0, character.length), character.length, out);
    return character.length;
  }

  /// `bytes` are the character's, and `spelled` of the input spell them.
  void write(const Character& character, std::string_view bytes, std::size_t spelled,
             Emitter& out) {
    if (character.kind == Character::shift) return;
    if (character.kind == Character::invalid) {
      unshift(out);
      write_escapes(bytes, out);
    } else if (character.code_point < 0x80) {
      unshift(out);
      bytes_.write({static_cast<std::uint8_t>(character.code_point), spelled}, out);
    } else {
      write_non_ascii(character.code_point, out);
      if (character.combining != 0) write_non_ascii(character.combining, out);
    }
  }

  void write_non_ascii(char32_t code_point, Emitter& out) {
    const ShortText encoded = encoder_->write(code_point);
    if (!encoded.empty()) return write_escapes(encoded.view(), out);
    // https://url.spec.whatwg.org/#string-percent-encode-after-encoding
    const charset::Encoder::Refusal refusal = encoder_->refuse(code_point);
    write_escapes(refusal.shift.view(), out);
    write_escapes("&#", out);
    out.put(digits_of(refusal.code_point, 10).view());
    write_escapes(";", out);
  }

  void unshift(Emitter& out) {
    if (has_state_) write_escapes(encoder_->unshift().view(), out);
  }

  ByteNormalizer bytes_;
  charset::Decoder decoder_;
  std::unique_ptr<charset::Encoder> encoder_;
  /// Literal non-ASCII bytes are UTF-8, whatever the charset of the escapes.
  bool literals_are_utf8_;
  bool has_state_;
};

/// No URL is in UTF-16: https://encoding.spec.whatwg.org/#get-an-output-encoding
const charset::Charset& url_charset(const charset::Charset* named) {
  return named && !named->is_utf16() ? *named : charset::utf8();
}

FilterType::Passes make_url_normalize(const Options& given, const Constraints& constraints) {
  const OptionReader options(given);
  const charset::Charset& from = url_charset(options.charset("from"));
  const charset::Charset& to = url_charset(options.charset("to"));
  if (from.is_utf8() && to.is_utf8()) {
    return one_pass(std::make_unique<simd::SkippingCodec<ByteNormalizer>>(constraints.keep));
  }
  const charset::Dialect dialect =
      options.has("jis-variants") ? charset::Dialect::jis_variants : charset::Dialect::whatwg;
  return one_pass(
      std::make_unique<simd::SkippingCodec<TextNormalizer>>(from, to, dialect, constraints));
}

}  // namespace
}  // namespace url

FilterType url_normalize_type() {
  return {
      .name = "url-normalize",
      .help = "give a URL's escapes one spelling, and leave its structure alone",
      .options =
          {
              {"from", "LABEL", "the charset of its characters; the default is UTF-8"},
              {"to", "LABEL", "the charset to respell them in; the default is UTF-8"},
              {"jis-variants", "", std::string(charset::jis_variants_help)},
          },
      .make = url::make_url_normalize,
  };
}

}  // namespace escpipe
