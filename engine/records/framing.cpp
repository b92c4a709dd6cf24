#include "engine/records/framing.hpp"

#include <algorithm>
#include <cstring>

#include "engine/simd/byte_finder.hpp"

namespace escpipe::records {
namespace {

std::size_t after_line_feed(std::string_view text, std::size_t from = 0) {
  const std::size_t line_feed = text.find('\n', from);
  return line_feed == npos ? npos : line_feed + 1;
}

}  // namespace

std::size_t count_line_feeds(std::string_view text) { return simd::count_byte(text, '\n'); }

std::size_t after_last_line_feed(std::string_view text) {
  const void* const found = text.empty() ? nullptr : memrchr(text.data(), '\n', text.size());
  return found ? static_cast<const char*>(found) - text.data() + 1 : 0;
}

std::size_t Framer::next_end(std::string_view text) {
  return dialect_.has_quotes ? next_csv_end(text) : after_line_feed(text);
}

std::size_t Framer::last_end(std::string_view text) {
  if (!dialect_.has_quotes) return after_last_line_feed(text);
  for (std::size_t end = 0;;) {
    const std::size_t size = next_csv_end(text.substr(end));
    if (size == npos) return end;
    end += size;
  }
}

std::string_view Framer::first_record(std::string_view text) const {
  if (!dialect_.has_quotes) return text.substr(0, after_line_feed(text));
  Framer fresh(dialect_);
  const std::size_t end = fresh.next_csv_end(text);
  return text.substr(0, fresh.quoted_ ? after_line_feed(text, fresh.opened_at_) : end);
}

std::size_t Framer::next_csv_end(std::string_view text) {
  std::size_t line_feed = std::min(text.find('\n'), text.size());
  for (std::size_t at = 0; at < text.size();) {
    if (quoted_) {
      const std::size_t closing = text.find('"', at);
      if (closing == npos) return npos;
      quoted_ = false;
      may_quote_ = true;
      at = closing + 1;
      if (line_feed < at) line_feed = std::min(text.find('\n', at), text.size());
    } else if (const std::size_t quote = text.substr(0, line_feed).find('"', at); quote != npos) {
      const bool starts_cell = quote > 0 && text[quote - 1] == dialect_.delimiter;
      if (starts_cell) opened_at_ = quote;
      quoted_ = starts_cell || (quote == at && may_quote_);
      may_quote_ = false;
      at = quote + 1;
    } else {
      may_quote_ = line_feed < text.size() || text.back() == dialect_.delimiter;
      return line_feed < text.size() ? line_feed + 1 : npos;
    }
  }
  return npos;
}

}  // namespace escpipe::records
