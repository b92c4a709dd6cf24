// Where lines and the records made of them end.
#pragma once

#include <cstddef>
#include <string_view>

namespace escpipe::records {

inline constexpr std::size_t npos = std::string_view::npos;

/// Lines end in LF or CRLF, and in some files also in CR alone.
struct LineEnds {
  bool lone_cr = false;

  /// Where the first line that ends at or after `from` is over, or `npos`.
  std::size_t after_next(std::string_view text, std::size_t from = 0) const {
    if (lone_cr) return after_next_of_either(text, from);
    const std::size_t end = text.find('\n', from);
    return end == npos ? npos : end + 1;
  }
  /// The size of the whole lines that `text` starts with.
  std::size_t after_last(std::string_view text) const;
  std::size_t count(std::string_view text) const;

  /// Less its line end, if it has one.
  constexpr std::string_view strip(std::string_view line) const {
    if (line.ends_with('\n')) {
      line.remove_suffix(line.ends_with("\r\n") ? 2 : 1);
    } else if (lone_cr && line.ends_with('\r')) {
      line.remove_suffix(1);
    }
    return line;
  }

 private:
  static std::size_t after_next_of_either(std::string_view text, std::size_t from);
};

/// How rows are written.
struct RowStyle {
  LineEnds line_ends;
  char delimiter = '\t';
  /// Only CSV has quoted cells.
  bool has_quotes = false;

  bool allows_spaces_before_quote() const { return has_quotes && delimiter != ' '; }
};

/// Finds the ends of records. A record ends with a line, but not inside a quoted cell.
///
/// A quote that is not closed as a cell's should be, within `reach` bytes of the record's start,
/// was a stray one: it spoils the record only up to the end of its own line.
class Framer {
 public:
  Framer(RowStyle style, std::size_t max_record);

  /// The size of the record that `text` starts with. If that takes more text, which `last` rules
  /// out, returns `npos`, and goes on from there when it is given the same text with more.
  std::size_t first_end(std::string_view text, bool last);

  /// The size of the whole records that `text` starts with. It goes on likewise with the rest.
  std::size_t last_end(std::string_view text);

  /// Past this many bytes of a record, the next line end ends it.
  std::size_t reach() const { return reach_; }

 private:
  std::size_t find_end(std::string_view text, bool last);
  std::size_t find_quoted_end(std::string_view text, bool last);
  bool starts_cell(std::string_view before) const;
  std::size_t end_of_stray_quote(std::string_view text) const;

  RowStyle style_;
  std::size_t reach_;
  /// How much of the record has been read.
  std::size_t at_ = 0;
  /// Where the quoted cell that is being read starts, or `npos`.
  std::size_t opened_at_ = npos;
};

}  // namespace escpipe::records
