// Filters chosen fields of each record, and copies every other byte.
#pragma once

#include <cstddef>
#include <cstdint>
#include <iosfwd>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include <escpipe/catalogue.hpp>
#include <escpipe/io.hpp>
#include <escpipe/record_policy.hpp>

namespace escpipe::records {

enum class Format { lines, tsv, csv, log, jsonl, cdxj, json, xml };

struct Options {
  Format format = Format::lines;
  /// Column numbers from 1, column names or paths, as the format has it. None selects all.
  std::vector<std::string> fields;
  /// For `csv`, where the first rows tell the default, and `tsv`.
  std::optional<char> delimiter;
  /// For `csv` and `tsv`: copy the first row that is not empty. A field given by name implies it.
  bool header = false;
  /// For `csv` and `tsv`: no ' before a cell that filtering turns into a spreadsheet formula.
  bool allow_formulas = false;
  OnError on_error = OnError::fail;
  /// A record of more bytes, its line end aside, is malformed.
  std::size_t max_record = default_max_record;
  View view = View::records;
  /// For `View::changes`: mark the excerpts with a terminal's colours.
  bool colour = false;
};

struct Execution {
  /// The caller's included. The output does not depend on it.
  unsigned threads = 1;
  /// Of the output.
  io::Compression compression = io::Compression::none;
};

struct Report {
  Counts counts;
  /// Those of `Options::fields` that no record had.
  std::vector<std::string> missing_fields;
  /// The line and the fault of the first record that was kept or skipped, or empty.
  std::string first_fault;
};

/// Where a record starts.
struct Place {
  enum class Unit { none, line, byte };

  Unit unit = Unit::none;
  /// Lines count from 1, and bytes from 0.
  std::uint64_t number = 0;

  static Place line(std::uint64_t number) { return {number ? Unit::line : Unit::none, number}; }
  static Place byte(std::uint64_t offset) { return {Unit::byte, offset}; }
};

/// A record is malformed or was rejected, or a table's delimiter or header cannot be told.
class ESCPIPE_EXPORT RecordError : public std::runtime_error {
 public:
  RecordError(Place place, Problem problem);
  RecordError(std::uint64_t line, const std::string& cause)
      : RecordError(Place::line(line), {cause}) {}

  /// From 1, where the record starts. 0 if the fault lies in no one line.
  std::uint64_t line() const noexcept {
    return place_.unit == Place::Unit::line ? place_.number : 0;
  }
  Place place() const noexcept { return place_; }
  /// Its text is `what()` without the place.
  const Problem& problem() const noexcept { return problem_; }

 private:
  Place place_;
  Problem problem_;
};

/// Reads `source`, which may be compressed, to its end. JSON and XML must be UTF-8. `make_pipeline`
/// is called about once for each thread, and must pass on the constraints, which keep the records
/// valid.
///
/// Throws `UsageError` before it reads, and `RecordError` or `IoError` after writing the records
/// before the fault.
ESCPIPE_EXPORT Report filter(Source& source, Sink& sink, const PipelineFactory& make_pipeline,
                             const Options& options, const Execution& execution = {});

ESCPIPE_EXPORT Report filter(std::istream& in, std::ostream& out,
                             const PipelineFactory& make_pipeline, const Options& options,
                             const Execution& execution = {});

}  // namespace escpipe::records
