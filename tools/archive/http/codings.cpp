#include "tools/archive/http/codings.hpp"

#include <brotli/decode.h>

#include <algorithm>
#include <cstdint>
#include <new>
#include <vector>

#include "engine/records/charset_guard.hpp"
#include "filters/page/charset/sniffing.hpp"

namespace escpipe::archive {
namespace {

enum class Unpacked { whole, cut_short, broken, too_large };

Unpacked inflate(io::Decompressor& decompressor, std::string_view in, std::size_t limit,
                 std::string& out) {
  const io::Unpacked result = io::decompress(decompressor, in, limit, out);
  if (result == io::Unpacked::whole) return Unpacked::whole;
  if (result == io::Unpacked::too_large) return Unpacked::too_large;
  return decompressor.ran_out_of_input() ? Unpacked::cut_short : Unpacked::broken;
}

/// Each may cost as much as the limit allows, so a long list is refused.
constexpr std::size_t max_codings = 8;

/// The rest of IANA's registry of content codings. Browsers ignore a name that is not in it.
constexpr std::array<std::string_view, 7> unsupported_codings{
    "aes128gcm", "compress", "dcb", "dcz", "exi", "pack200-gzip", "x-compress"};

constexpr std::string_view gzip_magic = "\x1F\x8B";
constexpr std::string_view zstd_magic = "\x28\xB5\x2F\xFD";

struct Coding {
  std::string name;
  /// A second header of one name lists it. Proxies add those without coding anything.
  bool is_doubtful;
};

/// In the order in which they were applied. Stops when it has too many.
std::vector<Coding> listed_codings(const HeaderBlock& headers) {
  std::vector<Coding> codings;
  for (const std::string_view header : {coding_headers[1], coding_headers[0]}) {
    bool repeated = false;
    for (const HeaderField& field : headers.fields()) {
      if (!field.is(header)) continue;
      for (std::string_view list = field.value; !list.empty() && codings.size() <= max_codings;) {
        codings.push_back({ascii::to_lower(ascii::trim(take_until(list, ','))), repeated});
      }
      repeated = !field.value.empty() || repeated;
    }
  }
  return codings;
}

/// Takes a line such as "1c37;name=value" off `bytes`, if they start with one.
std::optional<std::uint64_t> take_chunk_size(std::string_view& bytes) {
  const std::size_t line_feed = bytes.find('\n');
  if (line_feed == std::string_view::npos) return std::nullopt;
  std::string_view line = bytes.substr(0, line_feed);
  const std::optional<std::uint64_t> size = parse_number(ascii::trim(take_until(line, ';')), 16);
  if (size) bytes.remove_prefix(line_feed + 1);
  return size;
}

/// Text can start with a line such as "404" too. If that ends in LF alone, a whole chunk must
/// follow.
bool starts_chunked(std::string_view body) {
  std::string_view rest = body;
  const std::optional<std::uint64_t> size = take_chunk_size(rest);
  if (!size) return false;
  return body.substr(0, body.size() - rest.size()).ends_with("\r\n") ||
         (*size < rest.size() && rest[*size] == '\n');
}

/// Trailer fields are dropped, as RFC 9112 allows, and with them all that follows the last chunk.
Unpacked join_chunks(std::string_view in, std::string& out) {
  out.clear();
  for (;;) {
    if (in.find('\n') == std::string_view::npos) return Unpacked::cut_short;
    const std::optional<std::uint64_t> size = take_chunk_size(in);
    if (!size) return Unpacked::broken;
    if (*size == 0) return Unpacked::whole;
    out += in.substr(0, *size);
    if (*size > in.size()) return Unpacked::cut_short;
    in.remove_prefix(*size);
    if (in.starts_with('\r')) in.remove_prefix(1);
    if (!in.empty() && !take_until(in, '\n').empty()) return Unpacked::broken;
  }
}

/// Brotli and deflate have no signature. But what they compress soon shows a control character, and
/// what they store has one in its header.
bool looks_uncoded(std::string_view body) {
  constexpr std::size_t header_size = 16;
  constexpr std::size_t telling_size = 128;
  if (page::is_binary(body) || page::is_binary(body.substr(0, header_size))) return false;
  return body.size() >= telling_size || body.starts_with('<') || records::is_utf8(body);
}

/// "deflate" means RFC 1950, but some servers leave its wrapper out (RFC 9110, section 8.4.1.2).
bool has_zlib_header(std::string_view body) {
  if (body.size() < 2) return false;
  const unsigned method = static_cast<std::uint8_t>(body[0]);
  return (method & 0x0F) == 8 && (method << 8 | static_cast<std::uint8_t>(body[1])) % 31 == 0;
}

/// As in a browser, what follows the last member is ignored, such as a line feed.
Unpacked decompress_members(io::Decompressor& decompressor, std::string_view magic,
                            std::string_view in, std::size_t limit, std::string& out) {
  const Unpacked result = inflate(decompressor, in, limit, out);
  const std::uint64_t failed_at = decompressor.member_start();
  const bool only_tail = failed_at > 0 && !out.empty() && !in.substr(failed_at).starts_with(magic);
  return result != Unpacked::too_large && only_tail ? Unpacked::whole : result;
}

Unpacked decompress_brotli(std::string_view in, std::size_t limit, std::string& out) {
  const std::unique_ptr<BrotliDecoderState, decltype(&BrotliDecoderDestroyInstance)> decoder(
      BrotliDecoderCreateInstance(nullptr, nullptr, nullptr), BrotliDecoderDestroyInstance);
  if (!decoder) throw std::bad_alloc();
  out.clear();
  const auto* next = reinterpret_cast<const std::uint8_t*>(in.data());
  std::size_t unread = in.size();
  for (;;) {
    std::size_t no_room = 0;
    const BrotliDecoderResult result =
        BrotliDecoderDecompressStream(decoder.get(), &unread, &next, &no_room, nullptr, nullptr);
    if (result == BROTLI_DECODER_RESULT_SUCCESS) return Unpacked::whole;
    if (result == BROTLI_DECODER_RESULT_ERROR) break;
    if (BrotliDecoderHasMoreOutput(decoder.get()) == BROTLI_FALSE) return Unpacked::cut_short;

    std::size_t size = 0;
    const std::uint8_t* const piece = BrotliDecoderTakeOutput(decoder.get(), &size);
    if (size > limit - out.size()) return Unpacked::too_large;
    out.append(reinterpret_cast<const char*>(piece), size);
  }
  const BrotliDecoderErrorCode error = BrotliDecoderGetErrorCode(decoder.get());
  if (error >= BROTLI_DECODER_ERROR_ALLOC_BLOCK_TYPE_TREES &&
      error <= BROTLI_DECODER_ERROR_ALLOC_CONTEXT_MODES) {
    throw std::bad_alloc();
  }
  return Unpacked::broken;
}

}  // namespace

bool lists_codings(const HeaderBlock& headers) { return !listed_codings(headers).empty(); }

Uncoded CodingRemover::remove(const HeaderBlock& headers, std::string_view body,
                              std::size_t limit) {
  const std::vector<Coding> codings = listed_codings(headers);
  if (codings.size() > max_codings) return {.fault = Unreadable::unknown_coding};
  Uncoded all{body};
  for (auto coding = codings.rbegin(); coding != codings.rend() && !all.bytes.empty(); ++coding) {
    const Uncoded one = remove_one(coding->name, all.bytes, limit);
    if (coding->is_doubtful && (one.is_cut_short || one.fault == Unreadable::broken_coding))
      continue;
    if (one.fault) return one;
    all = {one.bytes, all.is_cut_short || one.is_cut_short};
  }
  return all;
}

Uncoded CodingRemover::remove_one(std::string_view coding, std::string_view body,
                                  std::size_t limit) {
  std::string& out = buffers_[body.data() == buffers_[0].data() ? 1 : 0];
  Unpacked result = Unpacked::whole;
  if (coding == "chunked" && starts_chunked(body)) {
    result = join_chunks(body, out);
  } else if ((coding == "gzip" || coding == "x-gzip") && body.starts_with(gzip_magic)) {
    result = decompress_members(*gzip_, gzip_magic, body, limit, out);
  } else if (coding == "deflate") {
    result = inflate(has_zlib_header(body) ? *zlib_ : *bare_deflate_, body, limit, out);
  } else if (coding == "zstd") {
    result = decompress_members(*zstd_, zstd_magic, body, limit, out);
  } else if (coding == "br") {
    result = decompress_brotli(body, limit, out);
  } else if (std::ranges::count(unsupported_codings, coding) > 0 && !looks_uncoded(body)) {
    return {.fault = Unreadable::unknown_coding};
  } else {
    return {body};
  }

  if (result == Unpacked::too_large) return {.fault = Unreadable::too_large};
  // The first bytes of a text can be a whole stream by chance, of next to nothing.
  const bool is_sound = result == Unpacked::whole && 2 * (out.size() + 1) >= body.size();
  if (!is_sound && coding != "chunked" && looks_uncoded(body)) return {body};
  if (result == Unpacked::whole) return {out};
  if (result == Unpacked::cut_short && !out.empty()) return {out, true};
  return {.fault = Unreadable::broken_coding};
}

}  // namespace escpipe::archive
