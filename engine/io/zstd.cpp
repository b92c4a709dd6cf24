#include <zstd.h>
#include <zstd_errors.h>

#include <algorithm>
#include <new>

#include <escpipe/io.hpp>

#include "engine/io/libraries.hpp"

namespace escpipe::io {
namespace {

void check_memory(std::size_t result) {
  if (ZSTD_getErrorCode(result) == ZSTD_error_memory_allocation) throw std::bad_alloc();
}

class ZstdCompressor final : public Compressor {
 public:
  ZstdCompressor() {
    if (!context_) throw std::bad_alloc();
    ZSTD_CCtx_setParameter(context_.get(), ZSTD_c_checksumFlag, 1);
  }

  void announce(std::uint64_t size) override { ZSTD_CCtx_setPledgedSrcSize(context_.get(), size); }

  void compress(std::string_view in, bool ends_member, Buffer& out) override {
    ZSTD_inBuffer input{in.data(), in.size(), 0};
    for (bool finished = false; !finished;) {
      const std::span<char> room = out.room(ZSTD_compressBound(in.size() - input.pos));
      ZSTD_outBuffer output{room.data(), room.size(), 0};
      const std::size_t unwritten = ZSTD_compressStream2(
          context_.get(), &output, &input, ends_member ? ZSTD_e_end : ZSTD_e_continue);
      check_memory(unwritten);
      if (ZSTD_isError(unwritten)) throw IoError(ZSTD_getErrorName(unwritten));
      out.commit(output.pos);
      finished = ends_member ? unwritten == 0 : input.pos == input.size;
    }
  }

 private:
  std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> context_{ZSTD_createCCtx(), ZSTD_freeCCtx};
};

std::uint32_t little_endian_32(std::string_view bytes) {
  std::uint32_t value = 0;
  for (unsigned i = 0; i < 4; ++i) value |= std::uint32_t{std::uint8_t(bytes[i])} << (8 * i);
  return value;
}

class ZstdDecompressor final : public Decompressor {
 public:
  ZstdDecompressor() : Decompressor(Compression::zstd) {
    if (!context_) throw std::bad_alloc();
  }

  Dictionary dictionary() const override { return dictionary_; }
  void use_dictionary(const Dictionary& dictionary) override { dictionary_ = dictionary; }

 private:
  // By the standard "Zstandard Compression for WARC Files 1.0", a skippable frame holds the
  // dictionary, plain or compressed. No other kind of frame starts with the same byte.
  static constexpr std::string_view dictionary_magic = "\x5D\x2A\x4D\x18";
  static constexpr std::size_t skippable_header_size = 8;
  static constexpr std::size_t max_dictionary = 32 << 20;

  std::size_t padding(std::string_view /*in*/) const override { return 0; }

  void start_member() override {
    ZSTD_DCtx_reset(context_.get(), ZSTD_reset_session_only);
    ZSTD_DCtx_refDDict(context_.get(), static_cast<const ZSTD_DDict*>(dictionary_.get()));
    dictionary_frame_.clear();
  }

  Advance advance(std::string_view in, std::span<char> out) override {
    if (inside_member() ? !dictionary_frame_.empty() : in.front() == dictionary_magic.front()) {
      return read_dictionary(in);
    }
    // A frame that is wholly at hand, and fits, is decompressed in place.
    if (!inside_member()) return decode(in, out);

    // A call that fails does not say what it has made. So that nothing before the damage is lost,
    // a call either takes input or gives output.
    if (!drained_) {
      const Advance flushed = decode("", out);
      if (flushed.produced > 0 || flushed.ends_member || flushed.fault.text) return flushed;
    }
    // Asked again and again for nothing, zstd reports an error.
    if (in.empty()) return {};
    const Advance taken = decode(in, out.first(0));
    if (taken.ends_member || taken.fault.text) return taken;
    Advance flushed = decode("", out);
    flushed.consumed = taken.consumed;
    return flushed;
  }

  Advance decode(std::string_view in, std::span<char> out) {
    ZSTD_inBuffer input{in.data(), in.size(), 0};
    ZSTD_outBuffer output{out.data(), out.size(), 0};
    const std::size_t result = ZSTD_decompressStream(context_.get(), &output, &input);
    drained_ = output.pos < output.size;
    return {input.pos, output.pos, result == 0, fault_of(result)};
  }

  Advance read_dictionary(std::string_view in) {
    std::string& frame = dictionary_frame_;
    const std::string_view taken = in.substr(0, dictionary_frame_size() - frame.size());
    frame += taken;
    Advance made{.consumed = taken.size()};
    if (frame.size() < skippable_header_size) return made;
    if (!frame.starts_with(dictionary_magic)) {
      made.fault = corrupt;
    } else if (dictionary_frame_size() > skippable_header_size + max_dictionary) {
      made.fault = {"dictionary is larger than 32 MiB", ErrorKind::limit_exceeded};
    } else if (frame.size() == dictionary_frame_size()) {
      // zstd does not tell a bad dictionary from a lack of memory, and neither can be passed over.
      if (!load(frame.substr(skippable_header_size))) {
        made.fault = {"dictionary is corrupt, or too large for the memory",
                      ErrorKind::limit_exceeded};
      }
      made.ends_member = true;
    }
    return made;
  }

  /// As far as it is known yet.
  std::size_t dictionary_frame_size() const {
    if (dictionary_frame_.size() < skippable_header_size) return skippable_header_size;
    return skippable_header_size + little_endian_32(std::string_view(dictionary_frame_).substr(4));
  }

  bool load(std::string dictionary) {
    if (dictionary.size() >= 4 && little_endian_32(dictionary) == ZSTD_MAGICNUMBER) {
      Buffer plain;
      const std::size_t size = ZSTD_decompress(plain.room(max_dictionary).data(), max_dictionary,
                                               dictionary.data(), dictionary.size());
      if (ZSTD_isError(size)) return false;
      plain.commit(size);
      dictionary = plain.view();
    }
    dictionary_ = std::shared_ptr<ZSTD_DDict>(
        ZSTD_createDDict(dictionary.data(), dictionary.size()), ZSTD_freeDDict);
    return dictionary_ != nullptr;
  }

  static Fault fault_of(std::size_t result) {
    check_memory(result);
    switch (ZSTD_getErrorCode(result)) {
      case ZSTD_error_no_error: return {};
      case ZSTD_error_checksum_wrong: return wrong_checksum;
      // A frame's header has no checksum, so these two may be damage as well.
      case ZSTD_error_dictionary_wrong:
        return {"data needs a dictionary; pipe it in through 'zstd -dc -D DICTIONARY'"};
      case ZSTD_error_frameParameter_windowTooLarge:
        return {"window is larger than 128 MiB; pipe it in through 'zstd -dc --long=31'"};
      default: return corrupt;
    }
  }

  std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> context_{ZSTD_createDCtx(), ZSTD_freeDCtx};
  Dictionary dictionary_;
  std::string dictionary_frame_;
  bool drained_ = true;
};

}  // namespace

std::unique_ptr<Compressor> make_zstd_compressor() { return std::make_unique<ZstdCompressor>(); }

std::unique_ptr<Decompressor> make_zstd_decompressor() {
  return std::make_unique<ZstdDecompressor>();
}

}  // namespace escpipe::io
