// js-decode: https://tc39.es/ecma262/#sec-literals-string-literals, in sloppy mode.
#include <array>
#include <memory>
#include <optional>
#include <ratio>

#include "engine/core/hex.hpp"
#include "engine/simd/skipping_machine.hpp"
#include "filters/charset/short_text.hpp"
#include "filters/options/labelled_input.hpp"
#include "filters/options/later_reader.hpp"
#include "filters/script/backslash.hpp"
#include "filters/script/unit_kernel.hpp"

namespace escpipe {
namespace script {
namespace {

constexpr std::size_t most_braced_digits = 32;

struct JsEscape {
  enum Kind : std::uint8_t {
    character,
    /// \xHH or octal: a character up to U+00FF, or with `bytes` a byte.
    octet,
    /// A line continuation, or a backslash before a non-ASCII character.
    nothing,
    malformed,
  };

  Kind kind;
  char32_t value = 0;
};

constexpr bool is_octal_digit(std::uint8_t byte) { return byte >= '0' && byte <= '7'; }

/// LegacyOctalEscapeSequence, after its first digit. It ends where it would pass \377.
char32_t read_octal(Cursor& in, std::uint8_t first) {
  char32_t value = first - '0';
  for (int more = first <= '3' ? 2 : 1; more > 0; --more) {
    const std::optional<std::uint8_t> digit = in.take_if(is_octal_digit);
    if (!digit) break;
    value = value * 8 + (*digit - '0');
  }
  return value;
}

/// What follows "\u": four digits, or any number of them in braces.
std::optional<char32_t> read_code_unit(Cursor& in) {
  if (!in.take("{")) return in.take_hex(4, 4);
  const std::optional<char32_t> value = in.take_hex(1, most_braced_digits);
  return value && *value <= charset::max_code_point && in.take("}") ? value : std::nullopt;
}

/// The same, with the escape of a low surrogate if this is a high one.
std::optional<char32_t> read_unicode(Cursor& in) {
  const std::optional<char32_t> unit = read_code_unit(in);
  if (!unit || !charset::is_surrogate(*unit)) return unit;
  const std::size_t end = in.position();
  if (charset::is_high_surrogate(*unit) && in.take("\\u")) {
    const char32_t next = read_code_unit(in).value_or(0);
    if (charset::is_low_surrogate(next)) return charset::join_surrogates(*unit, next);
  }
  in.go_back_to(end);
  return charset::replacement_character;
}

/// What follows a backslash and an ASCII character that ends no line.
JsEscape read_after(std::uint8_t letter, Cursor& in) {
  const std::size_t after_letter = in.position();
  const auto if_whole = [&](JsEscape::Kind kind, std::optional<char32_t> value) {
    if (value) return JsEscape{kind, *value};
    in.go_back_to(after_letter);
    return JsEscape{JsEscape::malformed};
  };
  switch (letter) {
    case 'u': return if_whole(JsEscape::character, read_unicode(in));
    case 'x': return if_whole(JsEscape::octet, in.take_hex(2, 2));
    case 'b': return {JsEscape::character, '\b'};
    case 'f': return {JsEscape::character, '\f'};
    case 'n': return {JsEscape::character, '\n'};
    case 'r': return {JsEscape::character, '\r'};
    case 't': return {JsEscape::character, '\t'};
    case 'v': return {JsEscape::character, '\v'};
    default:
      if (is_octal_digit(letter)) return {JsEscape::octet, read_octal(in, letter)};
      return {JsEscape::character, letter};
  }
}

/// What follows a backslash.
JsEscape read_escape(Cursor& in) {
  const auto is_on_the_line = [](std::uint8_t c) { return c < 0x80 && c != '\n' && c != '\r'; };
  if (const auto letter = in.take_if(is_on_the_line)) return read_after(*letter, in);
  if (in.at_end()) return {JsEscape::malformed};
  if (!in.take_line_end() && !in.take("\xE2\x80\xA8")) in.take("\xE2\x80\xA9");
  return {JsEscape::nothing};
}

/// Takes the escapes that complete the UTF-8 character which `lead` begins. Takes none if they
/// do not.
std::optional<char32_t> read_escaped_utf8(std::uint8_t lead, Cursor& in) {
  const std::size_t after_lead = in.position();
  FixedString<charset::Character::max_length> bytes;
  bytes.push(lead);
  for (;;) {
    const charset::Character character = charset::read_utf8(bytes.view(), false);
    if (character.kind == charset::Character::valid) return character.code_point;
    if (character.kind == charset::Character::invalid || !in.take("\\")) break;
    const auto letter = in.take_if([](std::uint8_t c) { return c == 'x' || is_octal_digit(c); });
    const JsEscape next = letter ? read_after(*letter, in) : JsEscape{JsEscape::malformed};
    if (next.kind != JsEscape::octet) break;
    bytes.push(next.value);
  }
  in.go_back_to(after_lead);
  return std::nullopt;
}

class JsDecoder {
 public:
  /// Two surrogates, each as \u{...}.
  static constexpr std::size_t longest = 2 * (most_braced_digits + 4);
  static constexpr std::size_t max_burst = 2 * longest;
  /// A lead byte and "\\" may become four bytes.
  using Growth = std::ratio<4, 3>;

  JsDecoder(const OptionReader& options, const Constraints& constraints)
      : writer_(options, constraints),
        strict_(options.has("strict")),
        bytes_(options.has("bytes")),
        only_text_(constraints.output_must_be_utf8 || constraints.keep_noncharacters),
        protected_(constraints.keep) {
    // No later stage reads text in another charset if it is known to be UTF-8.
    const bool is_utf8 = constraints.input_is_utf8 || legacy_charset(constraints);
    if (!only_text_ && (bytes_ || !is_utf8)) later_reader_ = LaterReader::of(constraints);
  }

  ByteSet openers() const { return ByteSet("\\") | (later_reader_ ? ascii::non_ascii : ByteSet()); }

  Traits traits() const {
    Traits traits = backslash_traits;
    traits.preserves_utf8 = !bytes_ || only_text_;
    return traits;
  }

  std::size_t rewrite(std::string_view bytes, bool last, std::uint64_t offset, Emitter& out) const {
    if (later_reader_) {
      const std::optional<std::size_t> size = rewrite_character(*later_reader_, bytes, last, out);
      if (size) return *size;
    }
    Cursor in(bytes, last);
    in.take("\\");
    const JsEscape escape = read_escape(in);
    if (in.starved()) return 0;
    if (escape.kind == JsEscape::octet && bytes_ && escape.value >= 0x80) {
      return rewrite_byte(escape.value, in, out);
    }
    if (escape.kind == JsEscape::malformed) {
      if (strict_) out.fail(ErrorKind::malformed_escape, offset, cause_of(in.taken()));
      out.put(in.taken());
    } else {
      const bool vanishes = escape.kind == JsEscape::nothing;
      writer_.write(vanishes ? std::nullopt : std::optional(escape.value), in.taken(), out);
    }
    return in.position();
  }

  Progress rewrite_run(std::string_view bytes, char* out) const {
    if (later_reader_) return {};
    if (bytes.starts_with("\\u") && !bytes.starts_with("\\u00")) return kernel_(bytes, out);
    return bytes_ && !only_text_ ? decode_high_bytes(bytes, out) : Progress{};
  }

 private:
  /// Takes a run of \x80 to \xFF, which is how a server logs text that is not ASCII.
  static Progress decode_high_bytes(std::string_view text, char* out) {
    std::size_t count = 0;
    for (; text.size() >= 4 && text.starts_with("\\x"); text.remove_prefix(4)) {
      const unsigned byte = hex_pair(text[2], text[3]);
      if (byte < 0x80 || byte > 0xFF) break;
      out[count++] = static_cast<char>(byte);
    }
    return {4 * count, count, count};
  }

  static const char* cause_of(std::string_view malformed) {
    if (malformed == "\\x") return "malformed escape: '\\x' without two hex digits";
    if (malformed == "\\u") return "malformed escape: '\\u' without a code point";
    return "malformed escape: a backslash at the end";
  }

  std::size_t rewrite_byte(std::uint8_t byte, Cursor& in, Emitter& out) const {
    if (!only_text_) {
      out.put(byte);
      out.count_escape();
      return in.position();
    }
    const std::optional<char32_t> code_point = read_escaped_utf8(byte, in);
    if (in.starved()) return 0;
    code_point ? writer_.write(code_point, in.taken(), out) : out.put(in.taken());
    return in.position();
  }

  /// Takes a literal byte, or an escape that stands for one byte.
  std::optional<std::uint8_t> take_byte(Cursor& in) const {
    if (!in.take("\\")) return in.take_if([](std::uint8_t /*byte*/) { return true; });
    const auto letter = in.take_if([](std::uint8_t c) { return c >= ' ' && c < 0x80 && c != 'u'; });
    const JsEscape escape = letter ? read_after(*letter, in) : JsEscape{JsEscape::malformed};
    if (escape.kind == JsEscape::malformed || (escape.value >= 0x80 && !bytes_))
      return std::nullopt;
    return escape.value;
  }

  /// If `text` begins with a non-ASCII byte, does as `rewrite` for all the bytes of the character
  /// that `reader` will find there. None of them stays encoded.
  [[gnu::noinline]] std::optional<std::size_t> rewrite_character(const LaterReader& reader,
                                                                 std::string_view text, bool last,
                                                                 Emitter& out) const {
    Cursor in(text, last);
    FixedString<Character::max_length> bytes;
    std::array<std::size_t, Character::max_length + 1> ends{};
    std::size_t length = 0;
    while (length == 0) {
      const std::optional<std::uint8_t> byte = take_byte(in);
      if (in.starved()) return 0;
      if (bytes.empty() && byte.value_or(0) < 0x80) return std::nullopt;
      if (byte) {
        bytes.push(*byte);
        ends[bytes.size()] = in.position();
      }
      length = reader.length_of(bytes.view(), !byte);
    }
    for (std::size_t i = 0; i < length; ++i) {
      const std::uint8_t byte = bytes.view()[i];
      const bool escaped = ends[i + 1] - ends[i] > 1;
      if (escaped) out.count_escape();
      // If the guess is another charset, the byte is a character after all, and the escape stays.
      if (escaped && !reader.charset() && byte < 0x80 && protected_.contains(byte)) {
        out.put('%');
        out.put(digits_of(byte, 16).view());
      } else {
        out.put(byte);
      }
    }
    return ends[length];
  }

  CharacterWriter writer_;
  bool strict_;
  bool bytes_;
  /// Bytes that are not valid UTF-8 stay encoded.
  bool only_text_;
  ByteSet protected_;
  std::optional<LaterReader> later_reader_;
  UnitKernel kernel_ = choose_js_kernel();
};

}  // namespace
}  // namespace script

FilterType js_decode_type() {
  return {
      .name = "js-decode",
      .help = "decode the backslash escapes of a JavaScript string",
      .options =
          {
              {"bytes", "", "hex and octal escapes are bytes, as in the logs of nginx and Apache"},
              {"keep", "CHARS", "these ASCII characters stay encoded"},
              {"strict", "", "a malformed escape is an error"},
          },
      .make =
          [](const Options& options, const Constraints& constraints) {
            return in_utf8(constraints, std::make_unique<simd::SkippingCodec<script::JsDecoder>>(
                                            OptionReader(options), constraints));
          },
  };
}

}  // namespace escpipe
