// Writes a record with a new block, and makes its headers true of that.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "engine/parallel/output.hpp"
#include "tools/archive/http/message.hpp"
#include "tools/archive/rewrite/digest.hpp"
#include "tools/archive/rewrite/revisits.hpp"

namespace escpipe::archive {

inline constexpr std::string_view block_digest_header = "WARC-Block-Digest";
inline constexpr std::string_view payload_digest_header = "WARC-Payload-Digest";

/// Whether each of its digests is in an algorithm that can be computed.
bool has_known_digests(const Record& record);

struct Revision {
  /// What follows the HTTP headers, if there are any.
  std::string_view body;
  /// Gives the raw digest to stand for a payload digest, or null to leave that.
  std::function<const std::string*(const Digest&)> payload_digest;
  /// Set if the payload is text that headers must now call plain UTF-8.
  std::optional<PayloadFacts> facts;
  /// The body had been cut short, which its HTTP Content-Length will no longer show.
  bool is_short = false;
};

void write_revised(const Record& record, const Message& message, const Revision& revision,
                   parallel::Output& out);

}  // namespace escpipe::archive
