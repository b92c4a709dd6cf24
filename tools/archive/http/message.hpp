#pragma once

#include <optional>
#include <string_view>

#include <escpipe/catalogue.hpp>

#include "tools/archive/framing/header_block.hpp"
#include "tools/archive/framing/record.hpp"
#include "tools/archive/http/content_type.hpp"

namespace escpipe::archive {

/// A record's block, as an HTTP response or as a bare payload. It needs no more of the block than
/// `max_header_size` bytes to tell what that is.
struct Message {
  explicit Message(const Record& record);

  /// `unknown` for anything but HTML, XHTML and plain text. A body without a type is a page if the
  /// crawler found so or it starts as HTML does, and may be one until its codings are off.
  ServedAs served_as() const;
  /// Whether only its first bytes can make it a page.
  bool needs_sniffing() const;

  /// 204 and 304 have no body, whatever their headers describe.
  bool forbids_body() const { return status == 204 || status == 304; }

  /// What came before the response that counts: empty lines, and such as 103 Early Hints.
  std::string_view interim;
  std::optional<HeaderBlock> http;
  /// HTTP's status. A bare payload is taken to be 200.
  unsigned status = 200;
  /// The HTTP headers do not end within `max_header_size` bytes, so `type` may not be the last.
  bool has_long_headers = false;
  /// By the HTTP headers, or without them the record's.
  ContentType type;
  /// What the crawler found the payload to be.
  ContentType identified;
  std::string_view body;
};

}  // namespace escpipe::archive
