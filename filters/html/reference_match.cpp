#include "filters/html/reference_match.hpp"

#include <algorithm>

#include "engine/core/ascii.hpp"
#include "filters/charset/utf8.hpp"

namespace escpipe::html {
namespace {

constexpr Match copied{ShortText::of("&"), 1};
constexpr Match for_machine{};

/// A number that is spelled longer than this is rare enough for the machine.
constexpr std::size_t longest_number = 16;

Match decoded(ShortText text, std::size_t length, const ReferenceRules& rules) {
  return rules.keeps(text) ? copied : Match{text, length};
}

template <std::uint32_t Base>
Match match_number(const char* ampersand, const ReferenceRules& rules) {
  constexpr std::size_t first_digit = Base == 16 ? 3 : 2;
  std::size_t length = first_digit;
  std::uint32_t number = 0;
  for (; is_digit_in(Base, ampersand[length]); ++length) {
    if (length == longest_number) return for_machine;
    number = with_digit(number, Base, ampersand[length]);
  }
  const bool has_semicolon = ampersand[length] == ';';
  if (rules.strict && (!has_semicolon || fault_in(number))) return for_machine;
  if (length == first_digit) return copied;
  return decoded(charset::to_utf8(character_for(number)), length + has_semicolon, rules);
}

}  // namespace

Match match_name(const char* ampersand, std::size_t letters, const ReferenceRules& rules) {
  const char* const name = ampersand + 1;
  if (letters < longest_name && name[letters] == ';') {
    if (const Entity* entity = find_entity(name, letters + 1)) {
      if (rules.classic_names && !entity->classic) return for_machine;
      return decoded(entity->text, letters + 2, rules);
    }
  }
  if (rules.strict) return for_machine;
  if (rules.semicolon) return copied;

  for (std::size_t size = std::min(letters, longest_bare_name); size >= 2; --size) {
    if (const Entity* entity = find_entity(name, size)) {
      return rules.shields_bare_name(name[size]) ? copied : decoded(entity->text, size + 1, rules);
    }
  }
  return copied;
}

Match match_reference(const char* ampersand, const ReferenceRules& rules) {
  if (ampersand[1] == '#') {
    const bool hex = ascii::to_lower(ampersand[2]) == 'x';
    return hex ? match_number<16>(ampersand, rules) : match_number<10>(ampersand, rules);
  }
  std::size_t letters = 0;
  while (letters < longest_name && ascii::is_alphanumeric(ampersand[1 + letters])) ++letters;
  return match_name(ampersand, letters, rules);
}

std::size_t unfinished_reference(std::string_view bytes) {
  const std::size_t limit = std::min(bytes.size(), match_lookahead);
  for (std::size_t size = 1; size <= limit; ++size) {
    const char byte = bytes[bytes.size() - size];
    if (byte == '&') return size;
    if (!ascii::is_alphanumeric(byte) && byte != '#') break;
  }
  return 0;
}

}  // namespace escpipe::html
