#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string_view>

#include <escpipe/io.hpp>

#include "engine/io/buffer.hpp"
#include "engine/io/compression.hpp"
#include "engine/io/members/member_log.hpp"
#include "engine/io/members/stored_window.hpp"
#include "engine/io/sources.hpp"

namespace escpipe::io {

/// The bytes of another source, decompressed if they start with the magic bytes of a compression.
/// Errors name the offset in the compressed bytes, and that of the member. Neither they nor the
/// bytes depend on how many threads help.
class DecompressedSource final : public LayeredSource {
 public:
  /// With a log, a member of up to this many plain bytes gives none before its checksum holds.
  static constexpr std::size_t max_held_member = 4 << 20;

  /// Reads the first bytes. Throws `IoError` for a kind of archive that it knows but cannot read.
  explicit DecompressedSource(Source& inner);

  Compression compression() const { return compression_; }

  /// To be called before the first read. Damage is then noted in the log, and not thrown.
  std::shared_ptr<MemberLog> log_members(bool goes_on);

  std::size_t read(std::span<char> into) override;
  bool ready() override;
  ReadAhead* read_ahead() override { return decompressor_ ? &window_ : nullptr; }

 private:
  bool has_more(bool may_wait);
  void decompress_piece();
  void give_out(std::string_view plain);
  void end_member(std::uint64_t stored_start);
  void note_damage();
  bool is_last_member();
  void leave_member();

  PeekingSource stored_;
  Compression compression_;
  /// Null without compression.
  std::unique_ptr<Decompressor> decompressor_;
  StoredWindow window_;
  std::shared_ptr<MemberLog> log_;
  Status status_ = Status::need_input;

  Buffer plain_;
  /// `plain_` is the start of a member, which waits for its checksum.
  bool holds_member_ = false;
  std::string_view unread_;
  /// In the plain bytes: the end of `unread_`, and the start of the current member.
  std::uint64_t given_out_ = 0;
  std::uint64_t member_start_ = 0;

  /// A gap has been noted, and no byte has come since.
  bool in_damage_ = false;
  std::uint64_t furthest_damage_ = 0;
  std::uint64_t bytes_read_again_ = 0;
  /// The offset of a sound member that ends the input, or 0. It is sought once.
  std::optional<std::uint64_t> final_member_;
};

/// `DecompressedSource::log_members`. Any other source gets a log that stays empty.
std::shared_ptr<MemberLog> log_members_of(Source& source, bool goes_on);

}  // namespace escpipe::io
