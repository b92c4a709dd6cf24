// Compression in memory. A "member" is a gzip member, a zstd frame, or an xz or bzip2 stream: a
// file may hold any number in a row.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include <escpipe/filter.hpp>
#include <escpipe/io.hpp>

#include "engine/io/buffer.hpp"

namespace escpipe::io {

class Compressor {
 public:
  Compressor() = default;
  Compressor(const Compressor&) = delete;
  Compressor& operator=(const Compressor&) = delete;
  virtual ~Compressor() = default;

  /// Promises that the next member will hold exactly `size` bytes, for a format that records it.
  /// A member that is compressed in one call needs no promise.
  virtual void announce(std::uint64_t /*size*/) {}

  /// Adds `in` to the current member, or starts one, and appends what is ready to `out`.
  virtual void compress(std::string_view in, bool ends_member, Buffer& out) = 0;
};

class Decompressor;

/// The bytes that a member starts with. Each lies between those of `low` and `high` at its place.
struct Magic {
  std::string_view low;
  std::string_view high = low;

  /// Whether `bytes` agree with it as far as both go.
  bool allows(std::string_view bytes) const;
};

struct CompressionFormat {
  Compression compression;
  std::string_view name;
  /// Of a file's name, with its dot.
  std::string_view suffix;
  /// What the format calls a member.
  std::string_view member;
  std::span<const Magic> magics;
  std::unique_ptr<Compressor> (*make_compressor)();
  std::unique_ptr<Decompressor> (*make_decompressor)();
};

/// Every compression but `none`.
std::span<const CompressionFormat> compression_formats();

/// What a file of this name is expected to hold. The suffix may be in any case.
Compression compression_by_suffix(std::string_view path);

/// Both give null for `none`.
std::unique_ptr<Compressor> make_compressor(Compression compression);
std::unique_ptr<Decompressor> make_decompressor(Compression compression);

/// `in` as a whole file of that kind.
std::string compress(Compression compression, std::string_view in);

/// A filter from any number of members to their plain bytes. Unlike other filters, it may allocate
/// in `step`.
class Decompressor : public Filter {
 public:
  /// What a member leaves for those after it. Decompressors of one format may share it.
  using Dictionary = std::shared_ptr<const void>;

  Decompressor(const Decompressor&) = delete;
  Decompressor& operator=(const Decompressor&) = delete;

  Step step(std::string_view in, std::span<char> out, bool last) noexcept final;
  void reset() noexcept final;
  Error error() const noexcept final { return error_; }

  /// As `step`, but returns `need_output` whenever it gets to a place between members.
  Step step_in_member(std::string_view in, std::span<char> out, bool last) noexcept;

  /// Whether `error` is that the input has ended inside a member.
  bool ran_out_of_input() const noexcept { return position_.ran_out; }
  /// Whether `error` is a lack of memory, and so no fault of the data.
  bool out_of_memory() const noexcept { return out_of_memory_; }
  /// `error` as an exception, with its offset and that of its member.
  IoError failure() const;

  const CompressionFormat& format() const noexcept { return format_; }
  /// Of the next byte of input.
  std::uint64_t offset() const noexcept { return position_.offset; }
  bool inside_member() const noexcept { return position_.inside_member; }
  /// The offset of the member that is being read, or was read last.
  std::uint64_t member_start() const noexcept { return position_.member_start; }

  /// Forgets any error, and takes its input from `offset`, which is between members.
  void move_to(std::uint64_t offset) noexcept;
  /// After an error: takes the input again from `offset`, and looks in it for a later member.
  void search_from(std::uint64_t offset) noexcept;

  virtual Dictionary dictionary() const { return nullptr; }
  /// For the members that start after this call.
  virtual void use_dictionary(const Dictionary& /*dictionary*/) {}

 protected:
  struct Fault {
    /// Continues "the gzip ", or the like. Null if all is well.
    const char* text = nullptr;
    /// `limit_exceeded` if no later member could be read either.
    ErrorKind kind = ErrorKind::other;
  };
  static const Fault corrupt;
  static const Fault wrong_checksum;

  struct Advance {
    std::size_t consumed = 0;
    std::size_t produced = 0;
    bool ends_member = false;
    Fault fault;
  };

  explicit Decompressor(Compression compression);

  /// How many bytes at the start of `in`, which follows a member, are to be ignored. By default
  /// zeros are, since tapes and xz pad with them.
  virtual std::size_t padding(std::string_view in) const;
  virtual void start_member() = 0;
  /// Does nothing only if it lacks input or room. At a member's start, `in` is not empty.
  virtual Advance advance(std::string_view in, std::span<char> out) = 0;
  /// When the input ends inside a member: whether it seems whole, so that damage hid the end.
  virtual bool has_overrun_member() const { return false; }

 private:
  struct Position {
    std::uint64_t offset = 0;
    std::uint64_t member_start = 0;
    bool inside_member = false;
    /// After damage, until the next member is found.
    bool searching = false;
    bool ran_out = false;
  };

  enum class Reach { any_members, one_member };

  Step run(std::string_view in, std::span<char> out, bool last, Reach reach) noexcept;
  std::optional<Status> run_once(std::string_view in, std::span<char> out, bool last, Step& step);
  bool enter_member(std::string_view in, Step& step);
  std::size_t distance_to_member(std::string_view in) const;
  bool may_start_member(std::string_view bytes) const;
  void fail(ErrorKind kind, std::string cause);

  const CompressionFormat& format_;
  Position position_;
  Error error_;
  std::string cause_;
  bool out_of_memory_ = false;
};

/// What is around a DEFLATE stream: RFC 1952, RFC 1950, or nothing.
enum class Wrapper { gzip, zlib, none };

/// With `gzip` it reads any number of members. With the others it ignores what follows the stream.
std::unique_ptr<Decompressor> make_inflater(Wrapper wrapper);

/// A dictionary may come first, in a skippable frame.
std::unique_ptr<Decompressor> make_zstd_decompressor();

enum class Unpacked { whole, broken, too_large };

/// Resets `decompressor`, and replaces `out` with what `in` holds, up to `limit` bytes.
Unpacked decompress(Decompressor& decompressor, std::string_view in, std::size_t limit,
                    std::string& out);

}  // namespace escpipe::io
