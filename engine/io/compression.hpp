// gzip and zstd, in memory. A "member" is a gzip member or a zstd frame: files of either format
// may hold any number in a row.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include <escpipe/filter.hpp>
#include <escpipe/io.hpp>

#include "engine/io/buffer.hpp"

namespace escpipe::io {

class Compressor {
 public:
  virtual ~Compressor() = default;

  /// Adds `in` to the current member, or starts one, and appends what is ready to `out`.
  virtual void compress(std::string_view in, bool ends_member, Buffer& out) = 0;
};

std::unique_ptr<Compressor> make_gzip_compressor();
std::unique_ptr<Compressor> make_zstd_compressor();

/// Null for `none`.
std::unique_ptr<Compressor> make_compressor(Compression compression);

/// `in` as a whole file of that kind.
std::string compress(Compression compression, std::string_view in);

/// A filter from compressed bytes to plain ones. Unlike other filters, it may allocate in `step`.
class Decompressor : public Filter {
 public:
  Step step(std::string_view in, std::span<char> out, bool last) noexcept final;
  void reset() noexcept final;
  Error error() const noexcept final { return error_; }

  /// The offset of the member that is being read.
  std::uint64_t member_start() const noexcept { return member_start_; }

 protected:
  struct Advance {
    std::size_t consumed = 0;
    std::size_t produced = 0;
    bool ends_member = false;
    /// Static text, if the data is bad.
    const char* fault = nullptr;
  };

  /// `truncated` is the cause to give when the input ends inside a member.
  explicit Decompressor(const char* truncated) : truncated_(truncated) {}

  bool inside_member() const { return inside_member_; }

  /// Does nothing only if it lacks input or room. Between members `in` is not empty.
  virtual Advance advance(std::string_view in, std::span<char> out) = 0;
  virtual void restart() = 0;

 private:
  const char* truncated_;
  Error error_;
  std::uint64_t offset_ = 0;
  std::uint64_t member_start_ = 0;
  bool inside_member_ = false;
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
