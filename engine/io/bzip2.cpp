#include <bzlib.h>

#include <new>

#include <escpipe/io.hpp>

#include "engine/io/libraries.hpp"

namespace escpipe::io {
namespace {

int check_memory(int result) {
  if (result == BZ_MEM_ERROR) throw std::bad_alloc();
  return result;
}

/// libbz2 does not write to its input, but does not say so.
void offer(bz_stream& stream, std::string_view in, std::span<char> out) {
  stream.next_in = const_cast<char*>(in.data());
  stream.avail_in = clamped(in.size());
  stream.next_out = out.data();
  stream.avail_out = clamped(out.size());
}

// libbz2 cannot reuse its state for another stream. Ending a stream that is not open does nothing.
class Bzip2Compressor final : public Compressor {
 public:
  ~Bzip2Compressor() override { BZ2_bzCompressEnd(&stream_); }

  void compress(std::string_view in, bool ends_member, Buffer& out) override {
    if (!stream_.state) check_memory(BZ2_bzCompressInit(&stream_, level, 0, 0));
    while (ends_member ? stream_.state != nullptr : !in.empty()) {
      offer(stream_, in, out.room(room_size));
      const bool finishes = ends_member && stream_.avail_in == in.size();
      const int result = BZ2_bzCompress(&stream_, finishes ? BZ_FINISH : BZ_RUN);
      if (result < BZ_OK) throw IoError("bzip2 compression failed");
      in.remove_prefix(clamped(in.size()) - stream_.avail_in);
      out.commit(room_size - stream_.avail_out);
      if (result == BZ_STREAM_END) BZ2_bzCompressEnd(&stream_);
    }
  }

 private:
  static constexpr int level = 9;

  bz_stream stream_{};
};

class Bzip2Decompressor final : public Decompressor {
 public:
  Bzip2Decompressor() : Decompressor(Compression::bzip2) {}
  ~Bzip2Decompressor() override { BZ2_bzDecompressEnd(&stream_); }

 private:
  void start_member() override {
    BZ2_bzDecompressEnd(&stream_);
    check_memory(BZ2_bzDecompressInit(&stream_, 0, 0));
  }

  Advance advance(std::string_view in, std::span<char> out) override {
    offer(stream_, in, out);
    const int result = check_memory(BZ2_bzDecompress(&stream_));
    return {clamped(in.size()) - stream_.avail_in, clamped(out.size()) - stream_.avail_out,
            result == BZ_STREAM_END, result < BZ_OK ? corrupt : Fault{}};
  }

  bz_stream stream_{};
};

}  // namespace

std::unique_ptr<Compressor> make_bzip2_compressor() { return std::make_unique<Bzip2Compressor>(); }

std::unique_ptr<Decompressor> make_bzip2_decompressor() {
  return std::make_unique<Bzip2Decompressor>();
}

}  // namespace escpipe::io
