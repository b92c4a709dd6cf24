// What all record formats have in common, WARC included.
#pragma once

#include <cstddef>
#include <cstdint>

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

}  // namespace escpipe::records
