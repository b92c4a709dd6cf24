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
  Cell next();

 private:
  std::string_view rest_;
  RowStyle style_;
  bool done_ = false;
};

}  // namespace escpipe::records
