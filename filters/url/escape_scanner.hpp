#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "engine/core/ascii.hpp"
#include "filters/charset/character.hpp"
#include "filters/charset/short_text.hpp"

namespace escpipe::url {

/// The cause that strict filters give.
inline constexpr const char* lone_surrogate_cause = "malformed escape: a lone surrogate";

struct Token {
  enum Kind : std::uint8_t {
    literal,
    /// A '%' that begins no escape.
    stray,
    /// %XX
    byte,
    /// %uXXXX, or two for a surrogate pair.
    character,
    lone_surrogate,
  };

  Kind kind;
  char32_t value;
  /// As it was written. Empty for a literal or stray, which is its value.
  std::string_view escape;
  std::uint64_t offset;
};

/// The syntax of https://url.spec.whatwg.org/#percent-decode: hands `take` each token once it is
/// decided. What tokens become is the caller's business.
class EscapeScanner {
 public:
  EscapeScanner(bool plus, bool unicode) : plus_(plus), unicode_(unicode) {}

  template <class Take>
  void feed(std::uint8_t byte, std::uint64_t offset, Take take) {
    if (!held_.empty()) {
      if (continues(byte)) return extend(byte, take);
      flush(take);
    }
    if (byte == '%') {
      held_.push(byte);
      offset_ = offset;
    } else {
      take(Token{Token::literal, plus_ && byte == '+' ? U' ' : byte, {}, offset});
    }
  }

  /// What is held is no escape after all.
  template <class Take>
  void flush(Take take) {
    if (high_surrogate_ != 0) release(Token::lone_surrogate, 0, unit_length, take);
    for (const char byte : held_.view()) {
      take(Token{
          byte == '%' ? Token::stray : Token::literal, static_cast<char32_t>(byte), {}, offset_++});
    }
    held_.clear();
  }

  void reset() {
    held_.clear();
    high_surrogate_ = 0;
  }

  bool idle() const { return held_.empty(); }

 private:
  static constexpr std::size_t byte_length = 3;
  static constexpr std::size_t unit_length = 6;

  /// The unfinished escape, which may follow that of a high surrogate.
  std::string_view escape() const {
    std::string_view escape = held_.view();
    escape.remove_prefix(high_surrogate_ ? unit_length : 0);
    return escape;
  }
  bool is_unit() const { return escape().size() > 1 && escape()[1] == 'u'; }

  bool continues(std::uint8_t byte) const {
    if (escape().empty()) return byte == '%';
    return ascii::is_hex_digit(byte) || (unicode_ && byte == 'u' && escape().size() == 1);
  }

  template <class Take>
  void extend(std::uint8_t byte, Take& take) {
    held_.push(byte);
    const std::string_view held = held_.view();
    if (held.size() == byte_length && held[1] != 'u') {
      take(Token{Token::byte, ascii::digit_value(held[1]) * 16 + ascii::digit_value(byte), held,
                 offset_});
      held_.clear();
    } else if (escape().size() == (is_unit() ? unit_length : byte_length)) {
      complete(take);
    }
  }

  /// For %uXXXX, and for any escape that follows a high surrogate's.
  template <class Take>
  void complete(Take& take) {
    const bool unit = is_unit();
    char32_t value = 0;
    for (const char digit : escape().substr(unit ? 2 : 1))
      value = value * 16 + ascii::digit_value(digit);

    if (high_surrogate_ != 0) {
      if (charset::is_low_surrogate(value)) {
        return release(Token::character, charset::join_surrogates(high_surrogate_, value),
                       held_.size(), take);
      }
      release(Token::lone_surrogate, 0, unit_length, take);
    }
    if (charset::is_high_surrogate(value)) {
      high_surrogate_ = value;
    } else if (charset::is_low_surrogate(value)) {
      release(Token::lone_surrogate, 0, unit_length, take);
    } else {
      release(unit ? Token::character : Token::byte, value, held_.size(), take);
    }
  }

  template <class Take>
  void release(Token::Kind kind, char32_t value, std::size_t length, Take& take) {
    if (kind == Token::lone_surrogate) value = charset::replacement_character;
    take(Token{kind, value, held_.view().substr(0, length), offset_});
    held_.remove_prefix(length);
    offset_ += length;
    high_surrogate_ = 0;
  }

  bool plus_;
  bool unicode_;
  FixedString<2 * unit_length> held_;
  /// Of the first byte held.
  std::uint64_t offset_ = 0;
  char32_t high_surrogate_ = 0;
};

}  // namespace escpipe::url
