#include "engine/io/sources.hpp"

#include <gmock/gmock.h>

#include "tests/engine/io/scripted_source.hpp"

namespace escpipe::io {
namespace {

using namespace std::string_literals;
using testing::HasSubstr;
using Then = ScriptedSource::Then;

std::string unpacked(const std::string& stored, std::size_t piece = 4096, std::size_t room = 4096) {
  ScriptedSource source(stored, piece);
  DecompressedSource plain(source);
  return read_available(plain, room);
}

std::string fault_in(const std::string& stored) {
  return message_of([&] { unpacked(stored); });
}

std::string skippable_frame(char kind, const std::string& content) {
  return kind + "\x2A\x4D\x18"s + static_cast<char>(content.size()) + "\0\0\0"s + content;
}

TEST(DecompressedSource, ReadsMembersInPiecesOfAnySize) {
  const std::string text = random_text(3000, {"one ", "two ", "\n"}, 2);
  for (const auto kind : {Compression::none, Compression::gzip, Compression::zstd}) {
    const std::string stored = compress(kind, text) + compress(kind, "") + compress(kind, "!");
    for (const std::size_t piece : {1, 2, 3, 7, 100, 4096}) {
      for (const std::size_t room : {1, 300, 3001}) {
        EXPECT_EQ(unpacked(stored, piece, room), text + "!") << piece << " " << room;
      }
    }
  }
}

TEST(DecompressedSource, ReadsAGzipHeaderWithEveryFieldAtEverySplit) {
  const std::string header = "\x1F\x8B\x08\x1C\0\0\0\0\0\3\4\0EX\0\0name.txt\0a comment\0"s;
  const std::string member = header + compress(Compression::gzip, "text").substr(10);
  for (std::size_t piece = 1; piece <= 2 * member.size(); ++piece) {
    EXPECT_EQ(unpacked(member + member, piece), "texttext") << piece;
  }
}

TEST(DecompressedSource, EveryTruncationIsAnErrorWithItsOffset) {
  for (const auto kind : {Compression::gzip, Compression::zstd}) {
    const std::string member = compress(kind, "some text, some more text");
    for (std::size_t size = 1; size < member.size(); ++size) {
      const std::string message = fault_in(member + member.substr(0, size));
      EXPECT_THAT(message, HasSubstr("truncated"));
      EXPECT_THAT(message, HasSubstr("byte " + std::to_string(member.size() + size) + ":"));
      EXPECT_THAT(message, HasSubstr("at byte " + std::to_string(member.size()) + ")"));
    }
  }
}

TEST(DecompressedSource, NoFlippedBitGoesUnnoticed) {
  const std::string text = random_text(300, {"one ", "two ", "three"}, 3);
  for (const auto kind : {Compression::gzip, Compression::zstd}) {
    const std::string member = compress(kind, text);
    for (std::size_t bit = 8 * 4; bit < 8 * member.size(); ++bit) {
      std::string damaged = member;
      damaged[bit / 8] = static_cast<char>(damaged[bit / 8] ^ (1 << bit % 8));
      try {
        EXPECT_EQ(unpacked(damaged), text) << bit;
      } catch (const IoError& error) {
        EXPECT_THAT(error.what(), testing::StartsWith("byte "));
      }
    }
  }
}

TEST(DecompressedSource, OnlyZerosMayFollowGzip) {
  const std::string member = compress(Compression::gzip, "text");
  EXPECT_EQ(unpacked(member + std::string(600, '\0'), 7), "text");
  EXPECT_EQ(fault_in(member + "\n"),
            "byte " + std::to_string(member.size()) + ": what follows the gzip data is not gzip");
}

TEST(DecompressedSource, SkipsSkippableFrames) {
  const std::string frame = compress(Compression::zstd, "text");
  EXPECT_EQ(unpacked(skippable_frame('\x50', "index") + frame + skippable_frame('\x5E', ""), 1),
            "text");
}

TEST(DecompressedSource, RefusesAHugeDictionaryAtOnce) {
  EXPECT_THAT(fault_in("\x5D\x2A\x4D\x18\xFF\xFF\xFF\xFF"), HasSubstr("larger than 32 MiB"));
}

TEST(DecompressedSource, TextThatStartsLikeMagicIsText) {
  for (const char* text : {"", "\x1F", "(", "BZh9 is a word", "PK", "P*M"}) {
    EXPECT_EQ(unpacked(text, 1), text);
  }
}

TEST(DecompressedSource, AskingIfItIsReadyDoesNotShortenTheRead) {
  ScriptedSource source(compress(Compression::gzip, std::string(100'000, 'x')));
  DecompressedSource plain(source);
  std::vector<char> buffer(100'000);
  int reads = 0;
  while (plain.ready() && plain.read(buffer) > 0) ++reads;
  EXPECT_LE(reads, 2);
}

TEST(DecompressedSource, NeverWaitsWhileItSaysItIsReady) {
  for (const auto kind : {Compression::none, Compression::gzip, Compression::zstd}) {
    const std::string unfinished =
        kind == Compression::none ? "" : compress(kind, "b").substr(0, 5);
    ScriptedSource source(compress(kind, "a") + unfinished, 3, Then::stalls);
    DecompressedSource plain(source);
    EXPECT_EQ(read_available(plain), "a");
    for (int i = 0; i < 50; ++i) EXPECT_FALSE(plain.ready());
  }
}

}  // namespace
}  // namespace escpipe::io
