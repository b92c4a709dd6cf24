#include "filters/page/charset/whole_page.hpp"

#include "engine/core/ascii.hpp"

namespace escpipe::page {
namespace {

using charset::Charset;

/// Browsers need look no further into a page for its charset.
constexpr std::size_t prescan_size = 1024;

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

std::optional<CharsetChoice> WholePageReader::choose(std::string_view bytes, ServedAs served_as,
                                                     const Hints& hints) {
  page_ = bytes;
  evidence_.start(served_as, bytes);
  return choose_charset(bytes, Seen::whole, hints, evidence_);
}

std::string_view WholePageReader::decode(const Charset& charset) {
  if (charset.is_utf8() && evidence_.whole_is_utf8()) return page_;
  std::string_view bytes = page_;
  const ByteOrderMark* const mark = mark_of(bytes);
  if (mark && charset.is_utf16()) bytes.remove_prefix(mark->bytes.size());
  if (!charset.is_utf8() && !charset.is_utf16()) bytes = without_utf8_mark(bytes);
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

  evidence_.start(ServedAs::html);
  evidence_.look_for_label(std::string_view(page).substr(0, prescan_size));
  return page.starts_with(utf8_mark.bytes) || evidence_.label_is_final();
}

}  // namespace escpipe::page
