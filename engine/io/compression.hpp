// gzip and zstd, in memory. A "member" is a gzip member or a zstd frame: files of either format
// may hold any number in a row.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include <escpipe/filter.hpp>

#include "engine/io/buffer.hpp"

namespace escpipe::io {

enum class Compression { none, gzip, zstd };

class Compressor {
 public:
  virtual ~Compressor() = default;

  /// Adds `in` to the current member, or starts one, and appends what is ready to `out`.
  virtual void compress(std::string_view in, bool ends_member, Buffer& out) = 0;
};

/// Null for `none`.
std::unique_ptr<Compressor> make_compressor(Compression compression);

/// `in` as a whole file of that kind.
std::string compress(Compression compression, std::string_view in);

/// A filter from compressed bytes to plain ones. Unlike other filters, it may allocate in `step`.
class Decompressor : public Filter {
 public:
  /// The offset of the member that is being read.
  virtual std::uint64_t member_start() const noexcept = 0;
};

/// What is around a DEFLATE stream: RFC 1952, RFC 1950, or nothing.
enum class Wrapper { gzip, zlib, none };

/// With `gzip` it reads any number of members, and zero padding after them. With the others it
/// ignores what follows the stream.
std::unique_ptr<Decompressor> make_inflater(Wrapper wrapper);

/// Reads any number of frames. A dictionary may come first, in a skippable frame, as in WARC files.
std::unique_ptr<Decompressor> make_zstd_decompressor();

enum class Unpacked { whole, broken, too_large };

/// Resets `decompressor`, and replaces `out` with what `in` holds, up to `limit` bytes.
Unpacked decompress(Decompressor& decompressor, std::string_view in, std::size_t limit,
                    std::string& out);

}  // namespace escpipe::io
