#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string_view>
#include <utility>

#include "engine/parallel/blocks.hpp"
#include "tools/archive/record.hpp"

namespace escpipe::warc {

/// Cuts an archive between records, and checks their framing. A long record that need not be held
/// is passed on alone, in open blocks, of which the first has `max_head_size` bytes of its block.
class Cutter {
 public:
  /// Shown the start of a long record.
  using MustHold = std::function<bool(const Record&)>;

  explicit Cutter(MustHold must_hold) : must_hold_(std::move(must_hold)) {}

  /// Throws `RecordError`, but leaves truncation to `truncated_record`.
  parallel::Cut cut(const parallel::Pending& pending);

  /// Once the input has ended: the offset of the record that it ended in, if any.
  std::optional<std::uint64_t> truncated_record() const { return truncated_; }

 private:
  struct Streamed {
    std::uint64_t offset;
    /// Of its block.
    std::uint64_t remaining;
  };

  parallel::Cut cut_records(const parallel::Pending& pending);
  parallel::Cut cut_streamed(const parallel::Pending& pending);
  bool ends_record(std::uint64_t offset, std::string_view after_block, bool last);

  MustHold must_hold_;
  std::optional<Streamed> streamed_;
  std::optional<std::uint64_t> truncated_;
  /// The last record needs this many line ends: two, unless the writer is known to put fewer.
  std::ptrdiff_t usual_line_ends_ = 2;
};

}  // namespace escpipe::warc
