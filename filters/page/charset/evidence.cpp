#include "filters/page/charset/evidence.hpp"

#include <algorithm>
#include <array>

namespace escpipe::page {
namespace {

std::uint64_t count_iso_2022_jp_escapes(std::string_view bytes) {
  constexpr std::array<std::string_view, 5> sets{"(B", "(J", "(I", "$@", "$B"};
  std::uint64_t count = 0;
  for (std::size_t at = 0; (at = bytes.find('\x1B', at)) != std::string_view::npos;) {
    count += std::ranges::count(sets, bytes.substr(++at, 2));
  }
  return count;
}

}  // namespace

std::uint64_t Evidence::count_invalid(std::string_view bytes, const charset::Charset& charset,
                                      std::uint64_t most) {
  if (charset.is_utf8() && whole_is_utf8_) return 0;
  converter_.start(charset);
  constexpr std::size_t stride = 256;
  for (std::size_t size = stride; !bytes.empty() && converter_.invalid_characters() <= most;
       size += stride) {
    for (std::string_view part = take_slice(bytes, size); !part.empty();) converter_.convert(part);
  }
  return converter_.invalid_characters();
}

bool Evidence::fits(std::string_view bytes, const charset::Charset& charset) {
  // With more, the bytes could not hold nine valid characters for each.
  const std::size_t most_invalid = bytes.size() / (1 + 9 * (charset.is_utf8() ? 2 : 1));
  const std::uint64_t invalid = count_invalid(bytes, charset, most_invalid);
  if (invalid > most_invalid) return false;
  const std::uint64_t escapes = charset.is_utf8() ? count_iso_2022_jp_escapes(bytes) : 0;
  return has_characters(bytes, charset, 10 * invalid + 9 * escapes);
}

bool Evidence::has_characters(std::string_view bytes, const charset::Charset& charset,
                              std::uint64_t count) {
  converter_.start(charset);
  while (count > 0 && !bytes.empty()) {
    std::string_view text = converter_.convert(bytes);
    for (std::size_t at = 0; count > 0 && (at = lead_bytes_.find(text)) < text.size(); --count) {
      text.remove_prefix(at + 1);
    }
  }
  return count == 0;
}

bool Evidence::is_valid(std::string_view bytes, const charset::Charset& charset,
                        std::uint64_t count) {
  return count_invalid(bytes, charset, 0) == 0 && has_characters(bytes, charset, count);
}

bool Evidence::may_be_damaged_utf8(std::string_view bytes) {
  constexpr std::uint64_t few = 3;
  const charset::Charset& utf8 = charset::utf8();
  // A valid character takes two bytes or more.
  const std::uint64_t invalid = count_invalid(bytes, utf8, few + bytes.size() / 3);
  // However long a text in ISO-2022-JP is, two escape sequences may be all that shows it.
  const std::uint64_t escapes = count_iso_2022_jp_escapes(bytes);
  return (invalid <= few && escapes == 0) || has_characters(bytes, utf8, 2 * invalid + escapes);
}

void Evidence::start(ServedAs served_as, std::string_view whole) {
  served_as_ = served_as;
  unread_ = whole;
  whole_is_utf8_ = !whole.empty() && validator_.is_valid(whole);
  reader_.reset();
  rule_ = {};
}

void Evidence::read_labels(std::string_view& bytes, std::size_t rank) {
  if (served_as_ == ServedAs::css) return rule_.read(bytes);
  // Most pages declare in their first lines, and are not read much further.
  constexpr std::size_t stride = 1024;
  while (!bytes.empty() && !label_is_final(rank)) {
    reader_.read(take_slice(bytes, rank == 0 ? stride : max_slice));
    reader_.take_output();
  }
}

bool Evidence::label_is_final(std::size_t rank) const {
  switch (served_as_) {
    case ServedAs::plain_text: return true;
    case ServedAs::css: return rule_.is_decided();
    case ServedAs::xml: return reader_.declared().xml || !reader_.in_declaration();
    default: return rank < reader_.declared().metas().size();
  }
}

std::optional<CharsetChoice> Evidence::label(std::size_t rank) {
  read_labels(unread_, rank);
  const Declared& declared = reader_.declared();
  // XML has no meta elements to speak of.
  const std::size_t metas = served_as_ == ServedAs::xml ? 0 : declared.metas().size();
  if (rank < metas) return {{declared.metas()[rank], CharsetSource::meta}};
  if (rank > metas) return std::nullopt;
  if (declared.xml) return {{declared.xml, CharsetSource::xml_declaration}};
  if (rule_.label().empty()) return std::nullopt;
  const charset::Charset* const ruled = meaning_in_a_page(charset::find_charset(rule_.label()));
  if (ruled) return {{ruled, CharsetSource::charset_rule}};
  return std::nullopt;
}

}  // namespace escpipe::page
