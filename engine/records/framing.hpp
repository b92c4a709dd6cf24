// Where records end.
#pragma once

#include <cstddef>
#include <string_view>

#include "engine/records/cells.hpp"

namespace escpipe::records {

inline constexpr std::size_t npos = std::string_view::npos;

std::size_t count_line_feeds(std::string_view text);

/// The size of the whole lines that `text` starts with.
std::size_t after_last_line_feed(std::string_view text);

/// Less its LF or CRLF, if it has one.
constexpr std::string_view without_line_end(std::string_view record) {
  if (record.ends_with('\n')) record.remove_suffix(record.ends_with("\r\n") ? 2 : 1);
  return record;
}

/// Finds the ends of records in a text that may come in pieces. A record ends after a line feed,
/// in CSV only outside quotes, which count only at the start of a cell.
class Framer {
 public:
  explicit Framer(Dialect dialect) : dialect_(dialect) {}

  /// Reads up to the end of the current record and returns how far that is, or reads all of `text`
  /// and returns `npos`.
  std::size_t next_end(std::string_view text);

  /// Reads all of `text`, and returns the end of the last record that ends in it, or 0.
  std::size_t last_end(std::string_view text);

  /// The first record of `text`, which starts at a record and has nothing after it. A quote that is
  /// never closed spoils only the record up to its own line's end.
  std::string_view first_record(std::string_view text) const;

  std::size_t line_feeds_in(std::string_view record) const {
    return dialect_.has_quotes ? count_line_feeds(record) : record.ends_with('\n');
  }

 private:
  std::size_t next_csv_end(std::string_view text);

  Dialect dialect_;
  bool quoted_ = false;
  /// A quote as the next byte would start a cell, or be the second of a pair.
  bool may_quote_ = true;
  /// Where in the latest text a quoted cell last started.
  std::size_t opened_at_ = 0;
};

}  // namespace escpipe::records
