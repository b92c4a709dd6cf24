// The framing of a record (WARC 1.1, section 4): a head, a block of Content-Length bytes, and two
// line ends. Writers differ on those line ends, so any number of them is taken, and kept.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>

#include "tools/archive/head.hpp"

namespace escpipe::warc {

class RecordError : public std::runtime_error {
 public:
  /// `offset` is in the uncompressed archive.
  RecordError(std::uint64_t offset, std::string_view cause)
      : std::runtime_error("record at byte " + std::to_string(offset) + ": " + std::string(cause)) {
  }
};

/// Views as much of a record as is at hand.
struct Record {
  std::uint64_t offset = 0;
  Head head;
  /// Of the whole block.
  std::uint64_t length = 0;
  std::string_view block;
  /// The line ends after the block.
  std::string_view trailer;

  std::size_t size() const { return head.text().size() + block.size() + trailer.size(); }
  std::string_view bytes() const { return {head.text().data(), size()}; }
  bool has_whole_block() const { return block.size() == length; }
  bool is(std::string_view type) const {
    return ascii::equal_ignoring_case(head.find("WARC-Type").value_or(""), type);
  }
};

/// The record that starts `bytes`, or nothing if they end inside its head. Throws `RecordError`.
std::optional<Record> read_record(std::string_view bytes, std::uint64_t offset);

/// The CRs and LFs that start `bytes`.
std::string_view leading_line_ends(std::string_view bytes);

/// Whether `bytes` start as a record does, as far as they go.
bool may_start_record(std::string_view bytes);

}  // namespace escpipe::warc
