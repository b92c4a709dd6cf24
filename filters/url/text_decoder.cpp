#include "filters/url/text_decoder.hpp"

#include <algorithm>

#include "filters/charset/utf8.hpp"
#include "filters/url/byte_decoder.hpp"

namespace escpipe::url {

using charset::Character;
using OnInvalid = DecodeRules::OnInvalid;

TextDecoder::TextDecoder(const DecodeRules& rules)
    : rules_(rules),
      scanner_(rules.plus, rules.unicode),
      characters_(charset::make_decoder(*rules.charset, rules.dialect)),
      kernel_({.plus = rules.plus,
               .keep = rules.keep,
               .stop_at_stray = rules.strict || rules.unicode || rules.readable,
               .stop_at_non_ascii = rules.literals_are_utf8}),
      find_invisible_(rules.readable ? choose_invisible_finder() : nullptr),
      has_kernel_(kernel_ && (rules.readable ? rules.charset->is_utf8()
                                             : rules.charset->is_ascii_compatible())) {}

void TextDecoder::feed(std::uint8_t byte, std::uint64_t offset, Emitter& out) {
  scanner_.feed(byte, offset, [&](const Token& token) { take(token, out); });
}

void TextDecoder::finish(std::uint64_t /*offset*/, Emitter& out) {
  scanner_.flush([&](const Token& token) { take(token, out); });
  end_run(out);
}

void TextDecoder::reset() {
  scanner_.reset();
  characters_.reset();
  spelling_count_ = 0;
  loose_escape_ = 0;
}

Traits TextDecoder::traits() const {
  if (!rules_.charset->is_ascii_compatible()) return {.preserves_utf8 = true};
  const bool literals_pass = rules_.literals_are_utf8 ||
                             (rules_.charset->is_utf8() && rules_.on_invalid == OnInvalid::keep);
  return {.triggers =
              ByteSet(rules_.plus ? "%+" : "%") | (literals_pass ? ByteSet() : ascii::non_ascii),
          .resets_at_line_feed = true,
          .preserves_utf8 = literals_pass || rules_.on_invalid != OnInvalid::keep};
}

void TextDecoder::take(const Token& token, Emitter& out) {
  const bool is_unit = token.kind == Token::character || token.kind == Token::lone_surrogate;
  const bool passes =
      token.kind == Token::literal && token.value >= 0x80 && rules_.literals_are_utf8;
  if (!is_unit && !passes && !(token.kind == Token::stray && rules_.strict)) {
    if (spelling_count_ == 0) offset_ = token.offset;
    spellings_[spelling_count_++] =
        token.escape.empty() ? ShortText::of_word(token.value, 1) : ShortText::of(token.escape);
    characters_.push(token.value, [&](const Character& character, std::string_view bytes) {
      write(character, bytes.size(), out);
    });
    return;
  }

  end_run(out);
  const bool stays = token.kind == Token::lone_surrogate
                         ? rules_.on_invalid == OnInvalid::keep && !rules_.strict
                         : token.kind == Token::character && stays_encoded(token.value);
  stays ? out.put(token.escape) : write_token(token, rules_, out);
  note_written(stays ? 0 : token.value);
}

void TextDecoder::end_run(Emitter& out) {
  characters_.flush([&](const Character& character, std::string_view bytes) {
    write(character, bytes.size(), out);
  });
}

void TextDecoder::write(const Character& character, std::size_t length, Emitter& out) {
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
  } else {
    if (character.kind != Character::shift) out.put(charset::to_utf8(character.code_point).view());
    if (character.combining != 0) out.put(charset::to_utf8(character.combining).view());
    for (std::size_t i = 0; i < escapes; ++i) out.count_escape();
  }
  note_written(stays ? 0 : character.code_point);

  std::shift_left(spellings_.begin(), spellings_.end(), static_cast<std::ptrdiff_t>(length));
  spelling_count_ -= length;
  offset_ += spelling.size();
}

bool TextDecoder::stays_encoded(char32_t code_point) const {
  if (rules_.keeps(code_point)) return true;
  if (!rules_.readable) return false;
  // "%%34%31" must not become "%41", which means something else.
  return code_point < 0x80 ? loose_escape_ != 0 && ascii::is_hex_digit(code_point)
                           : is_invisible(code_point);
}

void TextDecoder::note_written(char32_t code_point) {
  if (!rules_.readable) return;
  const bool extends = loose_escape_ == 1 && code_point < 0x80 && ascii::is_hex_digit(code_point);
  loose_escape_ = code_point == '%' ? 1 : extends ? 2 : 0;
}

// The percent kernel, then the charset's, and back to the start of what the second left over. A
// kept escape where a trail byte belongs needs no care: its '%' is a trail byte in no charset.
Progress TextDecoder::run_kernel(std::string_view in, char* out) {
  std::array<char, largest_block + 2 * kernel_overrun> bytes;
  Progress total;
  while (total.consumed < in.size()) {
    const std::string_view block = in.substr(total.consumed, block_);
    Progress decoded = kernel_.run(block, bytes.data());
    std::string_view usable(bytes.data(), decoded.produced);
    if (find_invisible_) usable = usable.substr(0, find_invisible_(usable));
    const Progress text = characters_.decoder().convert(usable, out + total.produced);

    const std::size_t left_over = decoded.produced - text.consumed;
    const bool stopped = decoded.consumed < block.size() || left_over >= Character::max_length;
    kernel_.rewind(decoded, block.data(), left_over);
    total += {decoded.consumed, text.produced, decoded.escapes};
    if (stopped || decoded.consumed == 0) {
      block_ = smallest_block;
      break;
    }
    block_ = std::min(2 * block_, largest_block);
  }
  return total;
}

}  // namespace escpipe::url
