#include "tools/archive/codings.hpp"

#include <algorithm>
#include <charconv>
#include <cstdint>

#include "engine/core/ascii.hpp"
#include "tools/archive/brotli.hpp"

namespace escpipe::payload {
namespace {

using io::Unpacked;
using warc::Unreadable;

/// Each may cost as much as the limit allows, so a long list is refused.
constexpr int max_codings = 8;

/// Takes a line such as "1c37;name=value" off `bytes`, if they start with one.
std::optional<std::size_t> take_chunk_size(std::string_view& bytes) {
  const std::size_t line_feed = bytes.find('\n');
  if (line_feed == std::string_view::npos) return std::nullopt;
  const std::string_view line = bytes.substr(0, line_feed);
  const std::string_view digits = ascii::trim(line.substr(0, line.find(';')));
  const char* const end = digits.data() + digits.size();
  std::size_t size = 0;
  const auto [stop, error] = std::from_chars(digits.data(), end, size, 16);
  if (error != std::errc{} || stop != end) return std::nullopt;
  bytes.remove_prefix(line_feed + 1);
  return size;
}

/// Text can start with a line such as "404" too. If that ends in LF alone, a whole chunk must
/// follow.
bool starts_chunked(std::string_view body) {
  std::string_view rest = body;
  const std::optional<std::size_t> size = take_chunk_size(rest);
  if (!size) return false;
  return body.substr(0, body.size() - rest.size()).ends_with("\r\n") ||
         (*size < rest.size() && rest[*size] == '\n');
}

/// Trailer fields are dropped, as RFC 9112 allows, but nothing else may follow the last chunk.
bool is_trailer_section(std::string_view rest) {
  while (!rest.empty()) {
    const std::string_view line = rest.substr(0, rest.find('\n'));
    if (ascii::trim(line).empty()) return ascii::trim(rest).empty();
    if (line.find(':') == std::string_view::npos) return false;
    rest.remove_prefix(std::min(rest.size(), line.size() + 1));
  }
  return true;
}

Unpacked join_chunks(std::string_view in, std::string& out) {
  out.clear();
  for (;;) {
    const std::optional<std::size_t> size = take_chunk_size(in);
    if (!size || *size > in.size()) return Unpacked::broken;
    if (*size == 0) return is_trailer_section(in) ? Unpacked::whole : Unpacked::broken;
    out += in.substr(0, *size);
    in.remove_prefix(*size);
    if (in.starts_with('\r')) in.remove_prefix(1);
    if (!in.starts_with('\n')) return Unpacked::broken;
    in.remove_prefix(1);
  }
}

/// "deflate" means RFC 1950, but some servers leave its wrapper out (RFC 9110, section 8.4.1.2).
bool has_zlib_header(std::string_view body) {
  if (body.size() < 2) return false;
  const unsigned method = static_cast<std::uint8_t>(body[0]);
  return (method & 0x0F) == 8 && (method << 8 | static_cast<std::uint8_t>(body[1])) % 31 == 0;
}

}  // namespace

std::optional<Unreadable> CodingRemover::remove(const warc::Head& head, std::string_view& body,
                                                std::size_t limit) {
  int count = 0;
  for (const std::string_view header : coding_headers) {
    std::string_view list = head.find(header).value_or("");
    while (!list.empty() && !body.empty()) {
      const std::size_t start = list.rfind(',') + 1;
      const std::string coding = ascii::to_lower(ascii::trim(list.substr(start)));
      list = list.substr(0, start == 0 ? 0 : start - 1);
      if (++count > max_codings) return Unreadable::unknown_coding;
      if (const auto cause = remove_one(coding, body, limit)) return cause;
    }
  }
  return std::nullopt;
}

std::optional<Unreadable> CodingRemover::remove_one(std::string_view coding, std::string_view& body,
                                                    std::size_t limit) {
  std::string& out = buffers_[body.data() == buffers_[0].data() ? 1 : 0];
  Unpacked result = Unpacked::whole;
  if (coding == "chunked") {
    if (!starts_chunked(body)) return std::nullopt;
    result = join_chunks(body, out);
  } else if (coding == "gzip" || coding == "x-gzip") {
    if (!body.starts_with("\x1F\x8B")) return std::nullopt;
    result = io::decompress(*gzip_, body, limit, out);
  } else if (coding == "deflate") {
    result = io::decompress(has_zlib_header(body) ? *zlib_ : *bare_deflate_, body, limit, out);
  } else if (coding == "zstd") {
    result = io::decompress(*zstd_, body, limit, out);
  } else if (coding == "br") {
    result = decompress_brotli(body, limit, out);
  } else if (coding == "identity" || coding.empty()) {
    return std::nullopt;
  } else {
    return Unreadable::unknown_coding;
  }

  if (result == Unpacked::broken) return Unreadable::broken_coding;
  if (result == Unpacked::too_large) return Unreadable::too_large;
  body = out;
  return std::nullopt;
}

}  // namespace escpipe::payload
