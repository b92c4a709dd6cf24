#include "engine/records/json/json_tokens.hpp"

#include <charconv>

#include <escpipe/byte_set.hpp>

#include "engine/core/ascii.hpp"
#include "engine/records/framing.hpp"

namespace escpipe::records {
namespace {

bool take_one_of(const ByteSet& set, std::string_view& text) {
  if (text.empty() || !set.contains(text.front())) return false;
  text.remove_prefix(1);
  return true;
}

bool take_digits(std::string_view& text) {
  std::size_t count = 0;
  while (count < text.size() && ascii::is_digit(text[count])) ++count;
  text.remove_prefix(count);
  return count > 0;
}

enum class Surrogate { none, high, low };

/// What the escape that `text` starts with stands for.
Surrogate surrogate_at(std::string_view text) {
  if (text.size() < unicode_escape_size || !text.starts_with("\\u")) return Surrogate::none;
  // Fewer than four digits make too small a number.
  unsigned unit = 0;
  std::from_chars(text.data() + 2, text.data() + unicode_escape_size, unit, 16);
  if (unit < 0xD800 || unit > 0xDFFF) return Surrogate::none;
  return unit < 0xDC00 ? Surrogate::high : Surrogate::low;
}

}  // namespace

bool is_json_number(std::string_view token) {
  constexpr ByteSet minus("-"), zero("0"), point("."), exponent("eE"), sign("+-");
  if (token == "NaN") return true;
  take_one_of(minus, token);
  if (token == "Infinity") return true;
  if (!take_one_of(zero, token) && !take_digits(token)) return false;
  if (take_one_of(point, token) && !take_digits(token)) return false;
  if (take_one_of(exponent, token)) {
    take_one_of(sign, token);
    if (!take_digits(token)) return false;
  }
  return token.empty();
}

std::size_t find_lone_surrogate(std::string_view written) {
  for (std::size_t at = written.find('\\'); at != npos; at = written.find('\\', at + 2)) {
    const Surrogate first = surrogate_at(written.substr(at));
    if (first == Surrogate::none) continue;
    if (first == Surrogate::low ||
        surrogate_at(written.substr(at + unicode_escape_size)) != Surrogate::low) {
      return at;
    }
    at += unicode_escape_size;
  }
  return npos;
}

}  // namespace escpipe::records
