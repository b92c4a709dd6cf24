#include "filters/page/charset/whole_page.hpp"

#include <utility>

#include "engine/core/ascii.hpp"

namespace escpipe::page {
namespace {

using charset::Charset;

/// Browsers need look no further into a page for its charset.
constexpr std::size_t prescan_size = 1024;

const ByteOrderMark* mark_of(std::string_view bytes) {
  for (const ByteOrderMark& mark : byte_order_marks) {
    if (bytes.starts_with(mark.bytes)) return &mark;
  }
  return nullptr;
}

/// Just past the last `<meta` and the byte after it, or zero.
std::size_t end_of_last_meta_name(std::string_view page) {
  constexpr std::string_view opening = "<meta";
  std::size_t end = 0;
  for (std::size_t at = 0; (at = page.find('<', at)) != std::string_view::npos; ++at) {
    if (ascii::equal_ignoring_case(page.substr(at, opening.size()), opening)) {
      end = at + opening.size() + 1;
    }
  }
  return end;
}

}  // namespace

std::optional<CharsetChoice> WholePageReader::choose(std::string_view bytes,
                                                     const Charset* transport, ServedAs served_as,
                                                     const Guess& guess) {
  if (const ByteOrderMark* const mark = mark_of(bytes)) {
    return {{charset::find_charset(mark->label), CharsetSource::byte_order_mark}};
  }
  if (transport && evidence_.fits(bytes, *transport))
    return {{transport, CharsetSource::transport}};

  const Charset& utf8 = charset::utf8();
  const bool fits_utf8 = evidence_.fits(bytes, utf8);
  if (fits_utf8 && evidence_.has_characters(bytes, utf8, convincing_characters)) {
    return {{&utf8, CharsetSource::valid_utf8}};
  }
  if (const auto declared = choose_declared(bytes, served_as)) return declared;
  if (fits_utf8) return {{&utf8, CharsetSource::valid_utf8}};
  if (const Charset* const guessed = guess(bytes)) return {{guessed, CharsetSource::guess}};
  return std::nullopt;
}

std::optional<CharsetChoice> WholePageReader::choose_declared(std::string_view bytes,
                                                              ServedAs served_as) {
  const Declared& declared = evidence_.declared();
  const auto fits = [&](const Charset* label) { return label && evidence_.fits(bytes, *label); };
  const auto xml_choice = [&] {
    return CharsetChoice{declared.xml, CharsetSource::xml_declaration};
  };

  std::string_view unread = bytes;
  evidence_.start(served_as);
  evidence_.look_for_label(unread);
  if (served_as == ServedAs::xml && fits(declared.xml)) return xml_choice();
  for (std::size_t index = 0;; ++index) {
    if (index == declared.metas().size()) evidence_.look_for_all_labels(std::exchange(unread, {}));
    if (index == declared.metas().size()) break;
    if (fits(declared.metas()[index])) return {{declared.metas()[index], CharsetSource::meta}};
  }
  if (served_as != ServedAs::xml && fits(declared.xml)) return xml_choice();
  return std::nullopt;
}

std::string_view WholePageReader::decode(std::string_view bytes, const Charset& charset) {
  if (charset.is_utf8() && validator_.is_valid(bytes)) return bytes;
  const ByteOrderMark* const mark = mark_of(bytes);
  if (mark && charset.is_utf16()) bytes.remove_prefix(mark->bytes.size());
  decoded_.clear();
  converter_.start(charset);
  while (!bytes.empty()) decoded_ += converter_.convert(bytes);
  return decoded_ += converter_.finish();
}

bool WholePageReader::relabel(std::string& page) {
  // Only the part of the page up to its last `<meta`, usually the head, is tokenized.
  std::string_view rest = page;
  std::string_view head = take_slice(rest, end_of_last_meta_name(page));
  std::string relabelled;
  rewriter_.reset();
  while (!head.empty() || (!rest.empty() && rewriter_.in_declaration())) {
    rewriter_.read(head.empty() ? take_slice(rest, prescan_size) : take_slice(head));
    relabelled += rewriter_.take_output();
  }
  rewriter_.finish();
  relabelled += rewriter_.take_output();
  page.replace(0, page.size() - rest.size(), relabelled);

  std::string_view start = std::string_view(page).substr(0, prescan_size);
  evidence_.start(ServedAs::html);
  evidence_.look_for_label(start);
  return page.starts_with(utf8_mark.bytes) || evidence_.label_is_final();
}

}  // namespace escpipe::page
