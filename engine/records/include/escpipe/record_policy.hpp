// What all record formats have in common, those outside the engine included.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

namespace escpipe::records {

/// What becomes of a record that is malformed, or that a strict filter rejects.
enum class OnError {
  /// Stop, after writing the records before it.
  fail,
  /// Copy it as it is.
  keep,
  /// Leave it out.
  skip,
};

/// What is written.
enum class View {
  /// The input, with the selected values filtered.
  records,
  /// Only the selected values, filtered, one a line.
  values,
  /// The place, the field and excerpts of each value that would change.
  changes,
};

inline constexpr std::size_t default_max_record = std::size_t{64} << 20;

struct Counts {
  /// All that were read, good or bad.
  std::uint64_t records = 0;
  std::uint64_t changed = 0;
  /// Bad records that were copied.
  std::uint64_t kept = 0;
  /// Bad records that were left out.
  std::uint64_t skipped = 0;
  /// Cells that got a leading ' so that a spreadsheet does not run them.
  std::uint64_t formulas = 0;

  Counts& operator+=(const Counts& other) {
    records += other.records;
    changed += other.changed;
    kept += other.kept;
    skipped += other.skipped;
    formulas += other.formulas;
    return *this;
  }
};

/// An error or a warning. Its text names no setting: the kind tells which one would help.
struct Problem {
  enum class Kind {
    other,
    /// The pipeline rejected a value, or its result does not fit the record.
    bad_value,
    /// Past `max_record`.
    too_long,
    ambiguous_delimiter,
    /// The input is in a charset that was not named.
    not_utf8,
    /// The input looks like `likely_format`.
    other_format,
    missing_field,
    /// Cells got a leading '.
    formulas,
    /// A JSON string has an escape such as `\x22`.
    byte_escape,
  };

  std::string text;
  Kind kind = Kind::other;
  std::string likely_format;
};

}  // namespace escpipe::records
