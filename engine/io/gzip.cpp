#include <isa-l/igzip_lib.h>

#include <algorithm>
#include <array>

#include <escpipe/io.hpp>

#include "engine/io/libraries.hpp"

namespace escpipe::io {
namespace {

/// ISA-L does not write to its input, but does not say so.
std::uint8_t* as_bytes(const char* data) {
  return reinterpret_cast<std::uint8_t*>(const_cast<char*>(data));
}

class GzipCompressor final : public Compressor {
 public:
  GzipCompressor() { start_member(); }

  void compress(std::string_view in, bool ends_member, Buffer& out) override {
    do {
      const std::span<char> room = out.room(room_size);
      const std::uint32_t offered = clamped(in.size());
      stream_.next_in = as_bytes(in.empty() ? "" : in.data());
      stream_.avail_in = offered;
      stream_.end_of_stream = ends_member && offered == in.size();
      stream_.next_out = as_bytes(room.data());
      stream_.avail_out = room_size;
      if (isal_deflate(&stream_) != COMP_OK) throw IoError("gzip compression failed");
      in.remove_prefix(offered - stream_.avail_in);
      out.commit(room_size - stream_.avail_out);
    } while (ends_member ? stream_.internal_state.state != ZSTATE_END : !in.empty());
    if (ends_member) start_member();
  }

 private:
  void start_member() {
    isal_deflate_init(&stream_);
    stream_.gzip_flag = IGZIP_GZIP;
    stream_.level = 2;
    stream_.level_buf = workspace_.data();
    stream_.level_buf_size = workspace_.size();
  }

  isal_zstream stream_;
  alignas(64) std::array<std::uint8_t, ISAL_DEF_LVL2_DEFAULT> workspace_;
};

class Inflater final : public Decompressor {
 public:
  explicit Inflater(Wrapper wrapper) : Decompressor(Compression::gzip), wrapper_(wrapper) {}

 private:
  std::size_t padding(std::string_view in) const override {
    return wrapper_ == Wrapper::gzip ? Decompressor::padding(in) : in.size();
  }

  void start_member() override {
    isal_inflate_init(&state_);
    if (wrapper_ == Wrapper::gzip) state_.crc_flag = ISAL_GZIP;
    if (wrapper_ == Wrapper::zlib) state_.crc_flag = ISAL_ZLIB;
    header_ = {};
  }

  Advance advance(std::string_view in, std::span<char> out) override {
    state_.next_in = as_bytes(in.empty() ? "" : in.data());
    state_.avail_in = clamped(in.size());
    state_.next_out = as_bytes(out.data());
    state_.avail_out = clamped(out.size());
    // isal_inflate can read the header too, but forgets its flags if it comes in pieces.
    const bool in_header = wrapper_ == Wrapper::gzip && !state_.wrapper_flag;
    const int result = in_header ? isal_read_gzip_header(&state_, &header_) : isal_inflate(&state_);
    // At a match that reaches too far back, ISA-L 2.30 may count a few bytes past its input.
    if (state_.avail_in > clamped(in.size())) state_.avail_in = 0;
    const std::size_t consumed = clamped(in.size()) - state_.avail_in;
    for (std::size_t i = consumed - std::min<std::size_t>(consumed, 4); i < consumed; ++i) {
      last_word_ = last_word_ >> 8 | std::uint32_t{std::uint8_t(in[i])} << 24;
    }
    return {consumed, clamped(out.size()) - state_.avail_out,
            state_.block_state == ISAL_BLOCK_FINISH, fault_of(result)};
  }

  // One wrong bit in a Huffman table can change a few letters and hide the end of the last block,
  // so that the trailer is read as data. Its last field, the plain size, gives that away.
  bool has_overrun_member() const override {
    if (wrapper_ != Wrapper::gzip || state_.block_state == ISAL_CHECKSUM_CHECK) return false;
    const std::uint32_t made = state_.total_out;
    const std::uint32_t difference = std::max(made, last_word_) - std::min(made, last_word_);
    return difference < std::min<std::uint32_t>(made / 2, 1 << 20);
  }

  static Fault fault_of(int result) {
    switch (result) {
      case ISAL_DECOMP_OK:
      case ISAL_END_INPUT: return {};
      case ISAL_INCORRECT_CHECKSUM: return wrong_checksum;
      default: return corrupt;
    }
  }

  Wrapper wrapper_;
  isal_gzip_header header_;
  inflate_state state_;
  /// The last four bytes that were consumed, as a little-endian number.
  std::uint32_t last_word_ = 0;
};

}  // namespace

std::unique_ptr<Compressor> make_gzip_compressor() { return std::make_unique<GzipCompressor>(); }

std::unique_ptr<Decompressor> make_gzip_decompressor() { return make_inflater(Wrapper::gzip); }

std::unique_ptr<Decompressor> make_inflater(Wrapper wrapper) {
  return std::make_unique<Inflater>(wrapper);
}

}  // namespace escpipe::io
