#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string_view>

#include "engine/records/reader.hpp"

namespace escpipe::records {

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
