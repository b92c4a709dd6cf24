// What the formats share whose records are lines.
#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string_view>

#include "engine/records/reader.hpp"
#include "engine/records/rewriter.hpp"

namespace escpipe::records {

/// Filters the lines of one batch, in order.
class LineFilter {
 public:
  virtual ~LineFilter() = default;

  virtual void start(Editor& /*editor*/) {}

  /// A line with none of these bytes is one well-formed record, whose values are as written.
  virtual ByteSet needs_parsing() const { return {}; }

  /// Reads a line that is to be copied, and is no record.
  virtual bool take_comment(std::string_view /*line*/) { return false; }

  /// Gives the editor the selected values of `line`, which has no line end. Throws `BadRecord`.
  virtual void filter(std::string_view line, BatchRewriter& rewriter) = 0;

  /// Whether the input ends inside the bad record `line`. `rest` is all that follows it.
  virtual bool is_cut_off(std::string_view /*line*/, std::string_view /*rest*/) const {
    return false;
  }
};

/// What the start of an input says about the rest.
struct Opening {
  /// How many bytes come before the first record.
  std::size_t size = 0;
  RowStyle style;
};

class LineReader : public Reader {
 public:
  explicit LineReader(const Request& request) : request_(request) {}

  Batch take(std::string_view pending, bool last) final;
  LineEnds line_ends() const final { return style_.line_ends; }

 protected:
  const Request& request() const { return request_; }

 private:
  /// Nothing if it takes more of the input than `start`, which `last` rules out.
  virtual std::optional<Opening> read_opening(std::string_view /*start*/, bool /*last*/) {
    return Opening{};
  }
  /// Called for each batch in turn.
  virtual std::unique_ptr<LineFilter> filter_for(std::string_view lines) = 0;

  std::optional<std::size_t> try_opening(std::string_view start, bool last);

  const Request& request_;
  /// How many bytes were too few to read the opening.
  std::size_t too_few_ = 0;
  /// How many it has been shown.
  std::size_t seen_ = 0;
  RowStyle style_;
  /// Made when the opening has been read.
  std::optional<Framer> framer_;
  /// The last batch ended inside a record that is too long to hold.
  bool passing_ = false;
};

/// Throws `BadRecord` if `result`, written in place of `value`, would add or change a line end.
void check_line_ends(std::string_view value, std::string_view result);

}  // namespace escpipe::records
