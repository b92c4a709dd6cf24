// The cells of a row of CSV or TSV.
#pragma once

#include <string>
#include <string_view>

#include "engine/records/framing.hpp"

namespace escpipe::records {

struct Cell {
  /// As written, with its quotes.
  std::string_view text;
  bool quoted = false;
  /// If not null, why the cell is malformed.
  const char* fault = nullptr;

  /// What the cell says. It is put together in `scratch` only if it has doubled quotes.
  std::string_view value(std::string& scratch) const;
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
