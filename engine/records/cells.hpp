// The cells of a row of CSV or TSV.
#pragma once

#include <string>
#include <string_view>

namespace escpipe::records {

struct Dialect {
  char delimiter = '\t';
  /// Only CSV has quoted cells.
  bool has_quotes = false;
};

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
  CellReader(std::string_view row, Dialect dialect) : rest_(row), dialect_(dialect) {}

  bool done() const { return done_; }
  Cell next();

 private:
  std::string_view rest_;
  Dialect dialect_;
  bool done_ = false;
};

/// Sets `out` to `value` as a quoted cell.
void write_quoted(std::string_view value, std::string& out);

}  // namespace escpipe::records
