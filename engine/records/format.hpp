// The table of formats, and what a format is asked to do.
#pragma once

#include <cstdint>
#include <limits>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include <escpipe/records.hpp>

#include "engine/parallel/blocks.hpp"
#include "engine/records/ledger.hpp"

namespace escpipe::parallel {
class CharsetCensus;
}

namespace escpipe::records {

class Reader;
struct Request;

/// Filters one input, which is not compressed. Throws `RecordError` and `IoError` after writing the
/// records before the fault.
Outcome run_reader(const Request& request, Source& source, Sink& sink, const parallel::Plan& plan);

/// Throws `UsageError` for fields or a pipeline that the request's reader cannot use.
void check_reader(const Request& request);

/// One row of the table. A format outside the engine brings its own `check` and `run`.
struct FormatType {
  std::string_view name;
  /// What it is, and what a field is in it.
  std::string_view help;
  bool has_fields = true;
  /// It takes a delimiter, a header and `allow_formulas`.
  bool is_table = false;
  /// Each line is a record that can be answered as it comes, so a `Feed` suits it.
  bool is_line_based = false;
  /// The input declares its own charset, and the caller must convert it to UTF-8 accordingly.
  bool declares_charset = false;
  /// The input is not one text, so the caller must neither convert it nor add a byte order mark.
  bool is_binary = false;
  /// What keeps a record valid, in addition to what the caller knows.
  Constraints constraints;
  std::unique_ptr<Reader> (*make_reader)(const Request&) = nullptr;
  void (*check)(const Request&) = check_reader;
  Outcome (*run)(const Request&, Source&, Sink&, const parallel::Plan&) = run_reader;
};

/// The engine's own rows, in the order of `Format`.
std::span<const FormatType> formats();

/// Like `lines`, but with nothing kept encoded: for showing the changes to a plain stream.
extern const FormatType stream_by_line;

/// What to do to one input.
struct Request {
  /// `options.format` is ignored. `known` is what the caller knows of the input: `input_is_utf8`
  /// says that it was converted. Throws `UsageError`.
  Request(const FormatType& format, Options options, PipelineFactory make_pipeline,
          const Constraints& known = {});
  /// With the row of `options.format`.
  Request(const Options& options, PipelineFactory make_pipeline, const Constraints& known = {});

  FormatType format;
  Options options;
  PipelineFactory make_pipeline;
  Constraints known;
  /// Shown before each place in `View::changes`.
  std::string input_name;
  /// Another input goes to the same output, so the last record must end its line.
  bool more_follows = false;
  /// The limit of the whole output, so that a record which alone would pass it is given up early.
  std::uint64_t max_output = std::numeric_limits<std::uint64_t>::max();
  /// Whether `&name;` or `&#10;` stands for a character, so that its `;` is no sign of a table's
  /// delimiter. The engine has no list of names.
  bool (*is_reference)(std::string_view) = [](std::string_view text) { return text.size() > 3; };
  /// If not null, it is shown the input and the output.
  parallel::CharsetCensus* census = nullptr;
};

inline Outcome run(const Request& request, Source& source, Sink& sink, const parallel::Plan& plan) {
  return request.format.run(request, source, sink, plan);
}

}  // namespace escpipe::records
