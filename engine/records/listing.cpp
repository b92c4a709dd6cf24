#include "engine/records/listing.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "engine/core/wording.hpp"

namespace escpipe::records {
namespace {

constexpr std::size_t longest_excerpt = 120;
/// How much of a long value is shown before the first byte that differs.
constexpr std::size_t context = 30;

/// The start of the UTF-8 character that holds the byte `at`.
std::size_t character_start(std::string_view text, std::size_t at) {
  const std::size_t earliest = at - std::min<std::size_t>(at, 3);
  while (at > earliest && at < text.size() && (text[at] & 0xC0) == 0x80) --at;
  return at;
}

std::string excerpt(std::string_view text, bool cut_before, bool cut_after) {
  const std::string_view shown = text.substr(0, character_start(text, longest_excerpt));
  return fmt::format("{}{}{}", cut_before ? "..." : "", printable(shown),
                     cut_after || shown.size() < text.size() ? "..." : "");
}

}  // namespace

void append_on_one_line(std::string_view text, io::Buffer& out) {
  std::ranges::transform(text, out.room(text.size()).begin(),
                         [](char c) { return c == '\r' || c == '\n' ? ' ' : c; });
  out.commit(text.size());
}

Difference::Difference(std::string_view value, std::size_t same, std::string_view piece, bool ends)
    : result_goes_on(!ends) {
  const std::size_t common = std::ranges::mismatch(piece, value.substr(same)).in1 - piece.begin();
  const std::size_t offset = same + common;
  if (offset > longest_excerpt / 2) start = character_start(value, offset - context);
  result.append(value, start, offset - start).append(piece, common, longest_excerpt + 1);
}

void append_change(std::string_view heading, std::string_view value, const Difference& difference,
                   bool colour, io::Buffer& out) {
  // The colours of ECMA-48, as diff uses them.
  constexpr std::string_view bold = "\x1B[1m", red = "\x1B[31m", green = "\x1B[32m";
  const auto append_line = [&](std::string_view style, std::string_view text) {
    if (colour) out.append(style);
    out.append(text);
    out.append(colour ? "\x1B[m\n" : "\n");
  };
  const bool cut = difference.start > 0;
  append_line(bold, heading);
  append_line(red, "- " + excerpt(value.substr(difference.start), cut, false));
  append_line(green, "+ " + excerpt(difference.result, cut, difference.result_goes_on));
}

}  // namespace escpipe::records
