#include "filters/html/reference_match.hpp"

#include <algorithm>

#include "engine/core/ascii.hpp"
#include "filters/charset/utf8.hpp"
#include "filters/html/entity_index.hpp"

namespace escpipe::html {
namespace {

constexpr Match copied{ShortText::of("&"), 1};
constexpr Match for_machine{};

Match decoded(ShortText text, std::size_t length, const ReferenceRules& rules) {
  return rules.keeps(text) ? copied : Match{text, length};
}

Match match_name(const char* ampersand, const ReferenceRules& rules) {
  const EntityIndex& index = EntityIndex::get();
  const char* const name = ampersand + 1;
  std::size_t letters = 0;
  while (letters < longest_name - 1 && ascii::is_alphanumeric(name[letters])) ++letters;

  if (const Entity* entity = name[letters] == ';' ? index.find(name, letters + 1) : nullptr) {
    if (rules.classic_names && !entity->classic) return for_machine;
    return decoded(entity->text, letters + 2, rules);
  }
  if (rules.strict) return for_machine;
  const Entity* const bare = rules.semicolon || letters < 2 ? nullptr : index.find_bare(name);
  if (!bare || rules.shields_bare_name(name[bare->name_size])) return copied;
  return decoded(bare->text, bare->name_size + 1, rules);
}

/// A number that is spelled longer than this is rare enough for the machine.
constexpr std::size_t longest_number = 16;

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
  if (rules.surrogates && charset::is_high_surrogate(number)) return for_machine;
  if (length == first_digit) return copied;
  return decoded(charset::to_utf8(character_for(number)), length + has_semicolon, rules);
}

}  // namespace

Match match_reference(const char* ampersand, const ReferenceRules& rules) {
  if (ampersand[1] != '#') return match_name(ampersand, rules);
  const bool hex = ascii::to_lower(ampersand[2]) == 'x';
  return hex ? match_number<16>(ampersand, rules) : match_number<10>(ampersand, rules);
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
