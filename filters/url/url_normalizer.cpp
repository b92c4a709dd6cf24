// url-normalize: https://www.rfc-editor.org/rfc/rfc3986#section-6.2.2
#include "filters/url/url_normalizer.hpp"

#include <optional>
#include <ratio>

#include "engine/simd/skipping_machine.hpp"
#include "filters/url/character_reader.hpp"
#include "filters/url/encode_sets.hpp"
#include "filters/url/normalize_kernel.hpp"

namespace escpipe::url {
namespace {

constexpr ByteSet may_be_literal = literal_in::rfc3986 | ByteSet(":/?#[]@!$&'()*+,;=\r\n");

void write_escape(std::uint8_t byte, Emitter& out) {
  constexpr std::string_view digits = "0123456789ABCDEF";
  out.put('%');
  out.put(digits[byte / 16]);
  out.put(digits[byte % 16]);
  out.count_escape();
}

void write_escapes(ShortText bytes, Emitter& out) {
  for (std::size_t i = 0; i < bytes.size(); ++i) write_escape(bytes[i], out);
}

/// Calls `take` for each byte that `spelling` stands for.
template <class Take>
void for_each_byte(std::string_view spelling, Take take) {
  while (const std::optional<SpelledByte> byte = read_byte(spelling, true)) {
    take(*byte);
    spelling.remove_prefix(byte->length);
  }
}

/// From UTF-8 to UTF-8, where each byte can be spelled by itself.
class ByteNormalizer {
 public:
  static constexpr std::size_t longest = escape_length;
  static constexpr std::size_t max_burst = longest * escape_length;
  using Growth = std::ratio<escape_length>;

  explicit ByteNormalizer(const ByteSet& keep)
      : decoded_(literal_in::rfc3986 - keep),
        tables_{simd::AsciiTable(may_be_literal), simd::AsciiTable(decoded_)} {}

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

  Progress rewrite_run(std::string_view text, char* out) const {
    return text.front() == '%' ? kernel_(tables_, text, out) : Progress{};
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
  NormalizeTables tables_;
  NormalizeKernel kernel_ = choose_normalize_kernel();
};

/// For all other rules, where a character is read whole and then written.
class TextNormalizer {
 public:
  static constexpr std::size_t longest = CharacterReader::longest;
  /// At worst each byte becomes an escaped shift and an escaped reference.
  static constexpr std::size_t max_burst = longest * 25;
  using Growth = std::ratio<escape_length>;

  explicit TextNormalizer(const NormalizeRules& rules)
      : rules_(rules),
        bytes_(rules.keep),
        reader_(*rules.from, rules.unicode, rules.literals_are_utf8),
        encoder_(charset::make_encoder(*rules.to, rules.dialect)),
        has_state_(rules.from->has_state() || rules.to->has_state()) {}

  ByteSet openers() const { return has_state_ ? ByteSet::range(0x00, 0xFF) : bytes_.openers(); }
  Traits traits() const {
    Traits traits = bytes_.traits();
    traits.triggers = openers();
    traits.resets_at_line_feed = !has_state_;
    if (!rules_.from->is_utf8() || !rules_.to->is_utf8()) traits.converts_to = rules_.to->name;
    return traits;
  }

  std::size_t rewrite(std::string_view text, bool last, std::uint64_t offset, Emitter& out) {
    const SpelledCharacter spelled = reader_.read(text, last);
    if (spelled.character.kind == Character::incomplete) return 0;
    if (spelled.character.kind == Character::invalid && rules_.strict) {
      refuse(spelled, offset, out);
    } else {
      write(spelled, text.substr(0, spelled.length), out);
    }
    return spelled.length;
  }

  void finish(Emitter& out) { unshift(out); }
  void reset() {
    reader_.reset();
    encoder_->unshift();
  }

 private:
  using Form = SpelledCharacter::Form;

  void refuse(const SpelledCharacter& spelled, std::uint64_t offset, Emitter& out) const {
    if (spelled.form == Form::unicode_escape)
      return out.fail(ErrorKind::malformed_escape, offset, lone_surrogate_cause);
    out.fail(ErrorKind::invalid_text, offset,
             rules_.keeps_bytes ? "text that is valid neither in UTF-8 nor in the target charset"
                                : charset::invalid_sequence);
  }

  void write(const SpelledCharacter& spelled, std::string_view spelling, Emitter& out) {
    const Character& character = spelled.character;
    if (rules_.keeps_bytes && spelled.form == Form::bytes) {
      unshift(out);
      for_each_byte(spelling, [&](const SpelledByte& byte) { bytes_.write(byte, out); });
    } else if (character.kind == Character::invalid && spelled.form != Form::unicode_escape) {
      unshift(out);
      for_each_byte(spelling, [&](const SpelledByte& byte) { write_escape(byte.value, out); });
    } else if (character.code_point >= 0x80) {
      write_non_ascii(character.code_point, out);
      if (character.combining != 0) write_non_ascii(character.combining, out);
    } else if (character.kind != Character::shift) {
      unshift(out);
      bytes_.write({static_cast<std::uint8_t>(character.code_point), spelled.length}, out);
    }
  }

  void write_non_ascii(char32_t code_point, Emitter& out) {
    const ShortText encoded = encoder_->write(code_point);
    if (!encoded.empty()) return write_escapes(encoded, out);
    // https://url.spec.whatwg.org/#string-percent-encode-after-encoding
    const charset::Encoder::Refusal refusal = encoder_->refuse(code_point);
    write_escapes(refusal.shift, out);
    write_escapes(ShortText::of("&#"), out);
    out.put(digits_of(refusal.code_point, 10).view());
    write_escape(';', out);
  }

  void unshift(Emitter& out) {
    if (has_state_) write_escapes(encoder_->unshift(), out);
  }

  NormalizeRules rules_;
  ByteNormalizer bytes_;
  CharacterReader reader_;
  std::unique_ptr<charset::Encoder> encoder_;
  bool has_state_;
};

}  // namespace

std::unique_ptr<Filter> make_normalizer(const NormalizeRules& rules) {
  if (rules.from->is_utf8() && rules.to->is_utf8() && !rules.unicode && !rules.strict)
    return std::make_unique<simd::SkippingCodec<ByteNormalizer>>(rules.keep);
  return std::make_unique<simd::SkippingCodec<TextNormalizer>>(rules);
}

}  // namespace escpipe::url
