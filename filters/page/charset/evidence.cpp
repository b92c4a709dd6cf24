#include "filters/page/charset/evidence.hpp"

#include <algorithm>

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

bool Evidence::fits(std::string_view bytes, const charset::Charset& charset) {
  converter_.start(charset);
  // Errors are slow to read, so stop once the bytes could not hold nine valid characters for each.
  const std::size_t most_invalid = bytes.size() / (1 + 9 * (charset.is_utf8() ? 2 : 1));
  constexpr std::size_t stride = 256;
  std::string_view rest = bytes;
  for (std::size_t size = stride; !rest.empty(); size += stride) {
    for (std::string_view part = take_slice(rest, size); !part.empty();) converter_.convert(part);
    if (converter_.invalid_characters() > most_invalid) return false;
  }
  const std::uint64_t escapes = charset.is_utf8() ? count_iso_2022_jp_escapes(bytes) : 0;
  const std::uint64_t invalid = converter_.invalid_characters() + escapes;
  return has_characters(bytes, charset, 10 * invalid - escapes);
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

void Evidence::start(ServedAs served_as) {
  served_as_ = served_as;
  reader_.reset();
}

void Evidence::look_for_label(std::string_view& bytes) {
  // Most pages declare in their first lines, and are not read much further.
  constexpr std::size_t stride = 1024;
  while (!bytes.empty() && !label_is_final()) {
    reader_.read(take_slice(bytes, stride));
    reader_.take_output();
  }
}

void Evidence::look_for_all_labels(std::string_view bytes) {
  while (!bytes.empty() && served_as_ != ServedAs::plain_text) {
    reader_.read(take_slice(bytes));
    reader_.take_output();
  }
}

const charset::Charset* Evidence::label() const {
  const bool xml_first = served_as_ == ServedAs::xml && declared().xml;
  return xml_first || declared().metas().empty() ? declared().xml : declared().metas().front();
}

}  // namespace escpipe::page
