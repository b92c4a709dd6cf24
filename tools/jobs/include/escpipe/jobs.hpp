// Whole jobs, as the command runs them: from inputs and settings to outputs and a report.
// The structs may gain members and the enums values, so name the members that you set.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <limits>
#include <optional>
#include <stdexcept>
#include <stop_token>
#include <string>
#include <utility>
#include <vector>

#include <escpipe/escpipe.hpp>
#include <escpipe/io.hpp>
#include <escpipe/record_policy.hpp>

namespace escpipe::jobs {

enum class Task {
  /// Runs the pipeline over each input, or over the values of its records.
  filter,
  /// Writes one line of JSON for each page of an archive. Any other input is one page.
  extract,
};

/// What is done to each input.
struct Settings {
  Task task = Task::filter;
  /// For `filter`, such as "html-decode | url-decode".
  std::string pipeline;
  /// The filters that pipelines may name. It must outlive the job.
  const Catalogue* catalogue = &builtin_catalogue();

  /// For `filter`: what a record is, such as "jsonl" or "warc". Empty for one stream of bytes.
  std::string format;
  /// The fields to filter, or the keys to extract. None means all fields, or the usual keys.
  std::vector<std::string> fields;
  /// These three are for "csv" and "tsv", and mean what they do in `records::Options`.
  std::optional<char> delimiter;
  bool header = false;
  bool allow_formulas = false;
  records::OnError on_error = records::OnError::fail;
  std::size_t max_record = records::default_max_record;
  /// Without a format, `changes` shows those of each line.
  records::View view = records::View::records;
  /// For `changes`: use a terminal's colours.
  bool colour = false;

  /// The label of the inputs' charset, to read them as text and write UTF-8.
  std::optional<std::string> encoding;
  /// Take the inputs as they are: no decompression, no UTF-16.
  bool raw = false;

  /// By default `Files::output` is compressed as its name says, and any other output as its input.
  std::optional<io::Compression> compression;
  /// Start each output with a UTF-8 byte order mark.
  bool bom = false;
  /// An input fails if it gives more, counted before compression.
  std::uint64_t max_output = std::numeric_limits<std::uint64_t>::max();

  /// The caller's included; 0 is one for each core. The output does not depend on it.
  unsigned threads = 1;

  /// The rest is for `extract`. Only pages in one of these languages or a kind of one, such as "ja"
  /// or "pt-br"; "none" stands for those that declare none. Empty for all.
  std::vector<std::string> languages;
  /// The HTTP statuses that give pages. Empty for any.
  std::vector<unsigned> statuses = {200};
  /// Only pages whose main content, if that is a field, or else whose text has so many characters.
  std::size_t min_text = 0;
  /// The URL that the paths of plain pages are resolved against.
  std::optional<std::string> base_url;
};

/// What a job reads and writes. The path "-" is standard input or output.
struct Files {
  /// Files, and directories, which stand for the files under them.
  std::vector<std::string> inputs;
  /// A file that names more inputs, one a line.
  std::optional<std::string> list;
  /// The directory that inputs are relative to, and may not lead out of.
  std::optional<std::string> root;
  /// One value to filter in place of any file. A line feed follows its result.
  std::optional<std::string> text;

  /// One file for all results, in order. It is standard output if none of these three is set.
  std::optional<std::string> output;
  /// A directory for one output for each input.
  std::optional<std::string> output_dir;
  /// Each output replaces its input.
  bool in_place = false;
  /// With `output_dir`: leave out the inputs whose output is there.
  bool skip_existing = false;

  /// A file for the report's figures, as JSON.
  std::optional<std::string> statistics;
};

/// An error or a warning. Its message names no setting: the kind tells which one would help.
struct Notice {
  enum class Kind {
    other,
    /// Bytes could not be read, decompressed or written.
    io,
    /// A filter rejected its input, or a record is malformed.
    bad_data,
    out_of_memory,
    cancelled,
    /// Past `max_output`.
    output_limit,
    /// Past `max_record`.
    record_too_long,
    /// The input is packed in a way that is not read, such as zip. `raw` takes it as it is.
    not_unpacked,
    /// The output is a mount point, so no new file can take its place.
    not_replaceable,
    /// The input looks like `likely_format`, which may be one that cannot be filtered.
    other_format,
    /// The input needs an `encoding`.
    not_utf8,
    /// The input needs a `delimiter`.
    ambiguous_delimiter,
    missing_field,
    /// Cells got a leading ', which `allow_formulas` prevents.
    formulas,
    /// Entries of a directory are not read.
    left_out,
    /// These three are refused before anything is written.
    output_is_input,
    outputs_clash,
    outside_root,
    /// A JSON string has an escape such as `\x22`.
    byte_escape,
    /// UTF-8 was written into a text in another charset. It needs an `encoding`, or `raw`.
    two_charsets,
    /// The input was converted to UTF-8, but its escapes stand for bytes that are not.
    escapes_not_utf8,
  };

  Kind kind = Kind::other;
  /// The place and the cause, safe to print.
  std::string message;
  /// The path or name of the input, as it is. Empty for `Files::text` and for the whole job.
  std::string input;
  /// A warning does not fail its input.
  bool is_warning = false;
  std::string likely_format;
};

/// What a job has done. The stages and tallies cover the inputs that are done.
struct Report {
  struct Stage {
    std::string name;
    std::uint64_t bytes_in = 0;
    std::uint64_t bytes_out = 0;
    std::uint64_t escapes = 0;
    /// The values of which some escapes stayed, since no charset fitted them.
    std::uint64_t left_encoded = 0;
  };

  /// Such as "records", "changed", 12; or "charsets", "shift_jis", 3.
  struct Tally {
    std::string group;
    std::string name;
    std::uint64_t count = 0;
  };

  std::uint64_t inputs_done = 0;
  std::uint64_t inputs_skipped = 0;
  std::uint64_t inputs_failed = 0;
  /// As stored, so compressed if the files are.
  std::uint64_t bytes_in = 0;
  std::uint64_t bytes_out = 0;
  double seconds = 0;
  std::vector<Stage> stages;
  std::vector<Tally> tallies;
  std::vector<Notice> notices;
};

/// Any thread may read it while the job runs. Bytes are counted as they are stored.
struct Progress {
  std::atomic<std::uint64_t> bytes_read = 0;
  /// 0 if the size of an input is not known.
  std::atomic<std::uint64_t> bytes_to_read = 0;
};

/// How the caller follows a job, and ends it early.
struct Control {
  /// Set to zero when the job starts.
  Progress* progress = nullptr;
  /// Called with each notice as it arises, by one thread at a time.
  std::function<void(const Notice&)> on_notice;
  /// Heeded at the next read or write. Unfinished files are removed, and finished ones stay.
  std::stop_token stop;
};

/// The paths of a job would lose data, so it has not started.
class ESCPIPE_EXPORT Refusal : public UsageError {
 public:
  Refusal(Notice::Kind kind, const std::string& message) : UsageError(message), kind_(kind) {}
  Notice::Kind kind() const noexcept { return kind_; }

 private:
  Notice::Kind kind_;
};

/// A job could not go on. The exception behind it, if any, is nested.
class ESCPIPE_EXPORT Failure : public std::runtime_error {
 public:
  explicit Failure(Notice notice) : runtime_error(notice.message), notice_(std::move(notice)) {}
  const Notice& notice() const noexcept { return notice_; }

 private:
  Notice notice_;
};

/// Works through the inputs. One that fails is counted and has a notice, and the others go on. An
/// output file appears only when it is whole.
///
/// Throws `UsageError` before it writes anything, and `Failure` if it is cancelled, cannot read
/// the list or cannot write what all inputs share.
[[nodiscard]] ESCPIPE_EXPORT Report run(const Settings& settings, const Files& files,
                                        const Control& control = {});

/// The same for one input that is not a file. `name` is its id, if it is a page to extract, and
/// its name among `changes`. Throws `UsageError`, and `Failure` if the input fails, after which
/// `sink` has only a part of the result.
ESCPIPE_EXPORT Report run(const Settings& settings, Source& source, Sink& sink,
                          const Control& control = {}, const std::string& name = "-");

}  // namespace escpipe::jobs
