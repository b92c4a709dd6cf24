// What a format provides. Its reader sees the input in order and only finds where records end; the
// batches that it cuts can then be filtered on any thread.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <string_view>

#include "engine/records/format.hpp"
#include "engine/records/framing.hpp"

namespace escpipe::records {

class BatchRewriter;

/// The next bytes of an input.
struct Batch {
  std::size_t size = 0;
  /// Shows the rewriter the records among those bytes, in order. All else is copied. May be empty.
  std::function<void(std::string_view bytes, BatchRewriter&)> filter;
};

/// One for each input. It outlives its batches.
class Reader {
 public:
  virtual ~Reader() = default;

  /// Takes what it can of `pending`: the bytes that are in no batch yet, less a byte order mark.
  /// With `last`, that is all of them. What it leaves comes again with more, and must not grow much
  /// past `max_record`. The records must not depend on how the input arrives. Throws `RecordError`.
  virtual Batch take(std::string_view pending, bool last) = 0;

  /// Known from the first batch on.
  virtual LineEnds line_ends() const { return {}; }

  /// Whether a batch must be filtered before the next is.
  virtual bool needs_order() const { return false; }
};

// Each throws `UsageError`. The request must outlive the reader.
std::unique_ptr<Reader> make_lines_reader(const Request& request);
std::unique_ptr<Reader> make_tsv_reader(const Request& request);
std::unique_ptr<Reader> make_csv_reader(const Request& request);
std::unique_ptr<Reader> make_log_reader(const Request& request);
std::unique_ptr<Reader> make_jsonl_reader(const Request& request);
std::unique_ptr<Reader> make_cdxj_reader(const Request& request);
std::unique_ptr<Reader> make_json_reader(const Request& request);
std::unique_ptr<Reader> make_xml_reader(const Request& request);

/// A batch, and where it lies in the input.
struct PlacedBatch {
  /// The size of a byte order mark before it.
  std::size_t mark = 0;
  Batch batch;
  LineEnds line_ends;
  std::uint64_t first_line = 1;
  /// How many line ends it has.
  std::size_t lines = 0;
  /// The line end that the input lacks, if it ends here and another follows it.
  std::string_view missing_end;

  std::size_t size() const { return mark + batch.size; }
};

/// Puts around a reader what all formats share: the byte order mark and the count of lines.
class BatchCutter {
 public:
  /// `request` must outlive it.
  explicit BatchCutter(const Request& request)
      : reader_(request.format.make_reader(request)), more_follows_(request.more_follows) {}

  /// As `Reader::take`.
  PlacedBatch cut(std::string_view pending, bool last);

  const Reader& reader() const { return *reader_; }
  bool inside_line() const { return inside_line_; }

 private:
  void note_line_ends(std::string_view bytes, LineEnds line_ends);

  std::unique_ptr<Reader> reader_;
  bool more_follows_;
  bool started_ = false;
  std::uint64_t next_line_ = 1;
  /// Whether the last batch ended inside a line, and how the line before that ended.
  bool inside_line_ = false;
  std::string_view line_end_ = "\n";
};

}  // namespace escpipe::records
