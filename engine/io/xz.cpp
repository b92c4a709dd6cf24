#include <lzma.h>

#include <new>

#include <escpipe/io.hpp>

#include "engine/io/libraries.hpp"

namespace escpipe::io {
namespace {

/// Owns liblzma's state, which each new stream reuses.
class XzStream {
 public:
  struct Coded {
    std::size_t consumed;
    std::size_t produced;
    lzma_ret result;
  };

  XzStream() = default;
  XzStream(const XzStream&) = delete;
  XzStream& operator=(const XzStream&) = delete;
  ~XzStream() { lzma_end(&stream_); }

  /// A stream's header fixes the window, and one larger than a block would gain nothing. Preset 1
  /// has 1 MiB.
  void start_encoding() { check_memory(lzma_easy_encoder(&stream_, 1, LZMA_CHECK_CRC64)); }

  /// The limit is a window of 128 MiB, as for zstd, and the decoder's own state.
  void start_decoding() { check_memory(lzma_stream_decoder(&stream_, 129 << 20, 0)); }

  Coded code(std::string_view in, std::span<char> out, lzma_action action) {
    stream_.next_in = reinterpret_cast<const std::uint8_t*>(in.data());
    stream_.avail_in = in.size();
    stream_.next_out = reinterpret_cast<std::uint8_t*>(out.data());
    stream_.avail_out = out.size();
    const lzma_ret result = check_memory(lzma_code(&stream_, action));
    return {in.size() - stream_.avail_in, out.size() - stream_.avail_out, result};
  }

 private:
  static lzma_ret check_memory(lzma_ret result) {
    if (result == LZMA_MEM_ERROR) throw std::bad_alloc();
    return result;
  }

  lzma_stream stream_ = LZMA_STREAM_INIT;
};

class XzCompressor final : public Compressor {
 public:
  void compress(std::string_view in, bool ends_member, Buffer& out) override {
    if (!inside_member_) stream_.start_encoding();
    inside_member_ = true;
    while (ends_member ? inside_member_ : !in.empty()) {
      const auto [consumed, produced, result] =
          stream_.code(in, out.room(room_size), ends_member ? LZMA_FINISH : LZMA_RUN);
      if (result != LZMA_OK && result != LZMA_STREAM_END) throw IoError("xz compression failed");
      in.remove_prefix(consumed);
      out.commit(produced);
      inside_member_ = result == LZMA_OK;
    }
  }

 private:
  XzStream stream_;
  bool inside_member_ = false;
};

class XzDecompressor final : public Decompressor {
 public:
  XzDecompressor() : Decompressor(Compression::xz) {}

 private:
  void start_member() override { stream_.start_decoding(); }

  Advance advance(std::string_view in, std::span<char> out) override {
    const auto [consumed, produced, result] = stream_.code(in, out, LZMA_RUN);
    return {consumed, produced, result == LZMA_STREAM_END, fault_of(result)};
  }

  static Fault fault_of(lzma_ret result) {
    switch (result) {
      case LZMA_OK:
      case LZMA_STREAM_END:
      case LZMA_BUF_ERROR: return {};  // The last says only that it has no input.
      case LZMA_MEMLIMIT_ERROR:
        return {"window is larger than 128 MiB; pipe it in through 'xz -dc'",
                ErrorKind::limit_exceeded};
      case LZMA_OPTIONS_ERROR:
        return {"data has options that this liblzma lacks; pipe it in through a newer 'xz -dc'",
                ErrorKind::limit_exceeded};
      default: return corrupt;
    }
  }

  XzStream stream_;
};

}  // namespace

std::unique_ptr<Compressor> make_xz_compressor() { return std::make_unique<XzCompressor>(); }

std::unique_ptr<Decompressor> make_xz_decompressor() { return std::make_unique<XzDecompressor>(); }

}  // namespace escpipe::io
