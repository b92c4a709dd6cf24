// What a format provides. Its reader sees the input in order and only finds where records end; the
// batches that it cuts can then be filtered on any thread.
#pragma once

#include <cstddef>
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

}  // namespace escpipe::records
