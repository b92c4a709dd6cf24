#include "engine/records/framing.hpp"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstring>

#include "engine/simd/byte_finder.hpp"

namespace escpipe::records {
namespace {

/// However small `max_record` is, a cell this long is not mistaken for a stray quote.
constexpr std::size_t least_quote_reach = 1 << 20;

/// The high bit of each of eight bytes that is a line feed. Adding 7F carries into it from any
/// other.
std::uint64_t line_feeds_in(const char* bytes) {
  constexpr std::uint64_t ones = 0x0101010101010101, low = ones * 0x7F;
  std::uint64_t word = 0;
  std::memcpy(&word, bytes, sizeof word);
  word ^= ones * '\n';
  return ~(((word & low) + low) | word | low);
}

}  // namespace

std::size_t LineEnds::after_next_of_either(std::string_view text, std::size_t from) {
  static const simd::ByteFinder either(ByteSet("\r\n"));
  const std::size_t end = from + either.find(text.substr(from));
  return end == text.size() ? npos : end + 1;
}

std::size_t LineEnds::after_last(std::string_view text) const {
  if (lone_cr) return text.find_last_of("\r\n") + 1;
  // The standard library searches backward a byte at a time.
  for (; text.size() >= 8; text.remove_suffix(8)) {
    const std::uint64_t found = line_feeds_in(&text[text.size() - 8]);
    if (found) return text.size() - std::countl_zero(found) / 8;
  }
  return text.rfind('\n') + 1;
}

std::size_t LineEnds::count(std::string_view text) const {
  return simd::count_byte(text, '\n') + (lone_cr ? simd::count_byte(text, '\r') : 0);
}

Framer::Framer(RowStyle style, std::size_t max_record)
    : style_(style),
      reach_(style.has_quotes ? std::max(max_record, least_quote_reach) : max_record) {}

std::size_t Framer::first_end(std::string_view text, bool last) {
  const std::size_t end = find_end(text, last);
  if (end == npos && !last) return npos;
  at_ = 0;
  opened_at_ = npos;
  return std::min(end, text.size());
}

std::size_t Framer::last_end(std::string_view text) {
  std::size_t end = 0;
  if (style_.has_quotes) {
    for (std::size_t size; (size = first_end(text.substr(end), false)) != npos;) end += size;
  } else {
    if (const std::size_t size = style_.line_ends.after_last(text.substr(at_))) end = at_ + size;
    at_ = text.size() - end;
  }
  return end;
}

std::size_t Framer::find_end(std::string_view text, bool last) {
  if (style_.has_quotes && at_ < reach_) {
    const std::size_t end = find_quoted_end(text, last);
    if (end != npos || at_ < reach_) return end;
  }
  const std::size_t end = style_.line_ends.after_next(text, at_);
  at_ = text.size();
  return end;
}

/// Looks only within reach.
std::size_t Framer::find_quoted_end(std::string_view text, bool last) {
  const std::string_view near = text.substr(0, reach_);
  for (std::size_t line_end = 0; at_ < near.size();) {
    if (opened_at_ == npos) {
      if (line_end <= at_) line_end = style_.line_ends.after_next(near, at_);
      const std::size_t quote = near.substr(0, line_end).find('"', at_);
      if (quote == npos && line_end != npos) return line_end;
      if (quote != npos && starts_cell(text.substr(0, quote))) opened_at_ = quote;
      at_ = quote == npos ? near.size() : quote + 1;
      continue;
    }
    at_ = std::min(near.find('"', at_), near.size());
    if (at_ == near.size()) break;
    // What the quote is depends on the byte after it.
    if (at_ + 1 == text.size() && !last) return npos;
    const char next = at_ + 1 < text.size() ? text[at_ + 1] : '\n';
    if (next == '"') {
      at_ += 2;
      continue;
    }
    if (next != style_.delimiter && next != '\r' && next != '\n') {
      if (const std::size_t end = end_of_stray_quote(text.substr(0, at_)); end != npos) return end;
    }
    opened_at_ = npos;
    ++at_;
  }
  return opened_at_ != npos && (last || at_ >= reach_) ? end_of_stray_quote(near) : npos;
}

/// Whether a quote that follows `before` in its record opens a cell.
bool Framer::starts_cell(std::string_view before) const {
  while (before.ends_with(' ') && style_.allows_spaces_before_quote()) before.remove_suffix(1);
  return before.empty() || before.back() == style_.delimiter;
}

std::size_t Framer::end_of_stray_quote(std::string_view text) const {
  return style_.line_ends.after_next(text, opened_at_);
}

}  // namespace escpipe::records
