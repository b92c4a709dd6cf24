// The cells of a row of CSV or TSV.
#pragma once

#include <string>
#include <string_view>

#include "engine/io/buffer.hpp"
#include "engine/records/framing.hpp"

namespace escpipe::records {

// Text between quotes, in which a quote is doubled.

/// Where the text that follows an opening quote is closed, or `npos`.
std::size_t find_closing_quote(std::string_view inside);
/// What it says, which is put together in `scratch` only if it has quotes.
std::string_view undouble_quotes(std::string_view inside, std::string& scratch);
void double_quotes(std::string_view text, io::Buffer& out);

struct Cell {
  /// As written, with its quotes, but without spaces before them.
  std::string_view text;
  bool quoted = false;
  /// If not null, why the cell is malformed.
  const char* fault = nullptr;

  /// What the cell says.
  std::string_view value(std::string& scratch) const {
    return quoted && !fault ? undouble_quotes(text.substr(1, text.size() - 2), scratch) : text;
  }
};

/// Reads one row, which has no line end, from left to right.
class CellReader {
 public:
  CellReader(std::string_view row, RowStyle style) : rest_(row), style_(style) {}

  bool done() const { return done_; }
  inline Cell next();

 private:
  std::string_view rest_;
  RowStyle style_;
  bool done_ = false;
};

// A cell that came back through memory would stall the copies that are made of it.
[[gnu::always_inline]] inline Cell CellReader::next() {
  if (style_.allows_spaces_before_quote() && rest_.starts_with(' ')) {
    const std::size_t first = rest_.find_first_not_of(' ');
    if (first != npos && rest_[first] == '"') rest_.remove_prefix(first);
  }
  Cell cell{.quoted = style_.has_quotes && rest_.starts_with('"')};
  const std::size_t inside = cell.quoted ? find_closing_quote(rest_.substr(1)) : 0;
  std::size_t delimiter = inside == npos ? npos : cell.quoted ? inside + 2 : 0;
  // After a closing quote there is seldom anything to search.
  if (delimiter >= rest_.size() || rest_[delimiter] != style_.delimiter) {
    delimiter = rest_.find(style_.delimiter, delimiter);
  }
  cell.text = rest_.substr(0, delimiter);
  if (inside == npos) {
    cell.fault = "its quote is never closed";
  } else if (cell.quoted && cell.text.size() > inside + 2) {
    cell.fault = "text follows its closing quote";
  }
  done_ = delimiter == npos;
  if (!done_) rest_.remove_prefix(delimiter + 1);
  return cell;
}

}  // namespace escpipe::records
