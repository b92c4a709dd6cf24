// The framing of a record: headers, a block of the length that they state, and line ends. Writers
// differ on those line ends, so any number of them is taken, and kept.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

#include "tools/archive/framing/header_block.hpp"

namespace escpipe::archive {

/// Views as much of a record as is at hand. An ARC record is given the headers that WARC would
/// give it.
struct Record {
  /// In the uncompressed archive.
  std::uint64_t offset = 0;
  HeaderBlock headers;
  /// The size of the whole block, of which `block` may be only the start.
  std::uint64_t length = 0;
  std::string_view block;
  /// The line ends after the block.
  std::string_view trailer;

  std::size_t size() const { return headers.text().size() + block.size() + trailer.size(); }
  bool has_whole_block() const { return block.size() == length; }
  bool is(std::string_view type) const {
    return ascii::equal_ignoring_case(headers.find("WARC-Type").value_or(""), type);
  }

  /// The value of a header that holds a URI, without the angle brackets of WARC 1.0.
  std::optional<std::string_view> uri(std::string_view header = "WARC-Target-URI") const;
};

enum class Verdict { no, yes, needs_more };

/// What tells WARC from ARC.
struct Syntax {
  /// Whether the first line of `bytes` is that of a record.
  Verdict (*starts_record)(std::string_view bytes);
  /// The first place past the first byte at which that is worth asking, or `npos`.
  std::size_t (*next_candidate)(std::string_view bytes);
  /// The size of the headers that `bytes` start with, be they sound or not.
  std::size_t (*header_size)(std::string_view bytes);
  /// The record that starts `bytes`, or nothing if they end inside its headers. Throws
  /// `records::BadRecord`.
  std::optional<Record> (*read)(std::string_view bytes, std::uint64_t offset);
  /// How many line ends the standard puts between records, and after the last.
  std::ptrdiff_t line_ends_between;
  std::ptrdiff_t line_ends_at_end;
};

/// WARC 1.1, section 4.
extern const Syntax warc_syntax;
/// https://archive.org/web/researcher/ArcFileFormat.php, versions 1 and 2.
extern const Syntax arc_syntax;

struct RecordStart {
  /// The size of the bytes searched, if nothing in them could start a record.
  std::size_t position;
  Verdict verdict;
};

/// The first place past the first byte at which a record starts, or may once more bytes come.
RecordStart find_record(const Syntax& syntax, std::string_view bytes);

/// The CRs and LFs that start `bytes`.
std::string_view leading_line_ends(std::string_view bytes);

}  // namespace escpipe::archive
