#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include "engine/parallel/blocks.hpp"
#include "engine/records/framing.hpp"
#include "engine/records/head.hpp"
#include "engine/records/request.hpp"

namespace escpipe::records {

/// What a block holds, as its tag.
enum class Content : std::uint64_t {
  /// Whole records.
  records,
  /// A BOM, a header and the rows above it: copied.
  head,
  /// A piece of one record that is too long to hold.
  oversize,
};

/// Cuts an input into blocks, between records.
class Cutter {
 public:
  explicit Cutter(const Request& request) : request_(request) {}

  parallel::Cut cut(const parallel::Pending& pending);

  /// Known, and never changed, from the first cut on.
  const Head& head() const { return *head_; }

 private:
  bool try_head(const parallel::Pending& pending);
  parallel::Cut cut_records(std::string_view bytes);
  parallel::Cut cut_oversize(std::string_view bytes);

  const Request& request_;
  std::optional<Head> head_;
  /// How many bytes were too few to read the head.
  std::size_t too_few_ = 0;
  std::optional<Framer> framer_;
  /// How many of the pending bytes the framer has read.
  std::size_t framed_ = 0;
  bool in_oversize_ = false;
};

}  // namespace escpipe::records
