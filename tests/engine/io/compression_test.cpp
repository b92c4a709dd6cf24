#include "engine/io/compression.hpp"

#include <gtest/gtest.h>

#include <array>

#include "tests/engine/io/scripted_source.hpp"

namespace escpipe::io {
namespace {

using namespace std::string_literals;

TEST(Compression, AMemberMayBeWrittenInPieces) {
  const std::string text = random_text(300'000, {"alpha ", "b", "\n", "7", "%E7"}, 1);
  for (const CompressionFormat& format : compression_formats()) {
    SCOPED_TRACE(format.name);
    const Compression compression = format.compression;
    const auto compressor = make_compressor(compression);
    Buffer packed;
    compressor->compress(text.substr(0, 5), false, packed);
    compressor->compress("", false, packed);
    compressor->compress(text.substr(5), false, packed);
    compressor->compress("", true, packed);
    const std::size_t first_size = packed.size();
    compressor->compress("end", true, packed);

    const auto decompressor = make_decompressor(compression);
    std::string out;
    EXPECT_EQ(decompress(*decompressor, packed.view(), 1 << 20, out), Unpacked::whole);
    EXPECT_TRUE(out == text + "end");
    EXPECT_EQ(decompressor->member_start(), first_size);
  }
}

TEST(Compression, TheLimitIsExact) {
  for (const CompressionFormat& format : compression_formats()) {
    SCOPED_TRACE(format.name);
    const Compression compression = format.compression;
    const auto decompressor = make_decompressor(compression);
    for (const std::size_t size : {1, 65'536, 65'537, 200'000}) {
      const std::string packed = compress(compression, std::string(size, 'x'));
      std::string out;
      EXPECT_EQ(decompress(*decompressor, packed, size - 1, out), Unpacked::too_large);
      EXPECT_EQ(decompress(*decompressor, packed, size, out), Unpacked::whole);
      EXPECT_EQ(out.size(), size);
    }
  }
}

TEST(Compression, DamageNearTheEndConsumesNoMoreThanThereIs) {
  // Its last match reaches back before the start.
  const std::string damaged =
      "\x1F\x8B\x08\x00\x00\x00\x00\x00\x02\x03\xCB\xCF\x4B\x55\xC8\xC9\xCC\x4B"
      "\xD5\x51\x48\xCC\xCB\x2F\xC9\x48\x2D\x02\xF1\x14\x4A\x32\x32\x8B\x52\xC0"
      "\x3C\xAE\x7C\xAA\x29\x02\x00\xB8\x8C\xAD\xF9\x6F\x00\x00\x00\x1F\x8B\x06"s;
  for (std::size_t size = damaged.size() - 12; size <= damaged.size(); ++size) {
    std::array<char, 1> room{};
    const Step step = make_inflater(Wrapper::gzip)->step(damaged.substr(0, size), room, true);
    EXPECT_EQ(step.status, Status::error) << size;
    EXPECT_LE(step.consumed, size);
  }
}

TEST(Compression, IsKnownByItsSuffixInAnyCase) {
  EXPECT_EQ(compression_by_suffix("a.warc.GZ"), Compression::gzip);
  EXPECT_EQ(compression_by_suffix("a.gz.bz2"), Compression::bzip2);
  EXPECT_EQ(compression_by_suffix("a.xz/gz"), Compression::none);
}

TEST(Compression, ReadsZlibAndBareDeflateAndIgnoresWhatFollows) {
  const std::string deflated = "\x4B\x4C\x4A\x06\x00"s;
  std::string out;
  EXPECT_EQ(decompress(*make_inflater(Wrapper::none), deflated + "\r\n", 9, out), Unpacked::whole);
  EXPECT_EQ(out, "abc");

  const auto zlib = make_inflater(Wrapper::zlib);
  EXPECT_EQ(decompress(*zlib, "\x78\x9C" + deflated + "\x02\x4D\x01\x27\n", 9, out),
            Unpacked::whole);
  EXPECT_EQ(out, "abc");
  EXPECT_EQ(decompress(*zlib, "\x78\x9C" + deflated + "\x02\x4D\x01\x28", 9, out),
            Unpacked::broken);
}

}  // namespace
}  // namespace escpipe::io
