#include "engine/io/sources.hpp"

#include <gmock/gmock.h>

#include <array>

#include "engine/io/members/decompressed_source.hpp"
#include "tests/engine/io/scripted_source.hpp"

namespace escpipe::io {
namespace {

using namespace std::string_literals;
using testing::HasSubstr;
using Then = ScriptedSource::Then;

constexpr std::array compressions = {Compression::gzip, Compression::zstd, Compression::xz,
                                     Compression::bzip2};
constexpr std::array with_none = {Compression::none, Compression::gzip, Compression::zstd,
                                  Compression::xz, Compression::bzip2};

std::string unpacked(const std::string& stored, std::size_t piece = 4096, std::size_t room = 4096) {
  ScriptedSource source(stored, piece);
  DecompressedSource plain(source);
  return read_available(plain, room);
}

std::string fault_in(const std::string& stored) {
  return message_of([&] { unpacked(stored); });
}

/// All that can be read past damage, with a '!' for each member that is lost.
std::string salvaged(const std::string& stored, std::size_t piece = 4096) {
  ScriptedSource source(stored, piece);
  DecompressedSource plain(source);
  const auto log = plain.log_members(true);
  std::string all = read_available(plain, 100);
  for (; !log->gaps.empty(); log->gaps.pop_back()) {
    all.insert(log->gaps.back().offset, log->gaps.back().members, '!');
  }
  return all;
}

std::string skippable_frame(char kind, const std::string& content) {
  return kind + "\x2A\x4D\x18"s + static_cast<char>(content.size()) + "\0\0\0"s + content;
}

TEST(DecompressedSource, ReadsMembersInPiecesOfAnySize) {
  const std::string text = random_text(3000, {"one ", "two ", "\n"}, 2);
  for (const auto kind : with_none) {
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
  for (const auto kind : compressions) {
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
  for (const auto kind : compressions) {
    const std::string member = compress(kind, text);
    for (std::size_t bit = 8 * 10; bit < 8 * member.size(); ++bit) {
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

TEST(DecompressedSource, OnlyZerosMayFollowAMember) {
  for (const CompressionFormat& format : compression_formats()) {
    const std::string member = compress(format.compression, "text");
    const std::string padded = std::string(member).append(600, '\0').append(member) + '\0';
    if (format.compression != Compression::zstd) {
      EXPECT_EQ(unpacked(padded, 7), "texttext");
    }
    EXPECT_THAT(fault_in(member + "\n"),
                testing::StartsWith("byte " + std::to_string(member.size()) +
                                    ": what follows the " + std::string(format.name)));
  }
}

TEST(DecompressedSource, GoesOnAfterAMemberThatIsCutShortAnywhere) {
  for (const auto kind : compressions) {
    const std::string cut = compress(kind, random_text(200, {"one ", "two ", "three"}, 7));
    const std::string before = compress(kind, "<first>");
    const std::string after = compress(kind, "<next>") + compress(kind, "<last>");
    // Further on, the next member's first byte might be just what is missing.
    for (std::size_t size = 1; size + 1 < cut.size(); ++size) {
      for (const std::size_t piece : {1, 4096}) {
        EXPECT_EQ(salvaged(std::string(before).append(cut, 0, size).append(after), piece),
                  "<first>!<next><last>")
            << size << " " << piece;
      }
    }
  }
}

TEST(DecompressedSource, ReportsOneStretchOfDamageOnce) {
  const std::string member = compress(Compression::gzip, "text");
  std::string false_starts;
  for (int i = 0; i < 1000; ++i) false_starts += "\x1F\x8B junk";
  EXPECT_EQ(salvaged(false_starts + member + false_starts + member + "junk", 4096), "!text!text!");
}

TEST(DecompressedSource, GivesNothingOfMembersWhoseChecksumsFail) {
  const std::string good = compress(Compression::gzip, "good");
  std::string bad = compress(Compression::gzip, "bad");
  bad[bad.size() - 8] ^= 1;
  EXPECT_EQ(salvaged(good + bad + bad + good + bad), "good!!good!");
}

TEST(DecompressedSource, GivesWhatItCanOfAMemberThatIsCutOff) {
  const std::string member = compress(Compression::gzip, "text");
  EXPECT_EQ(salvaged(member + member.substr(0, member.size() - 3)), "texttext!");
}

TEST(DecompressedSource, TellsWhereMembersAreStored) {
  const std::string first = compress(Compression::gzip, "abc");
  const std::string second = compress(Compression::gzip, "de");
  ScriptedSource source(first + "\0\0"s + second + second);
  DecompressedSource plain(source);
  const auto log = plain.log_members(false);
  EXPECT_EQ(read_available(plain), "abcdede");
  EXPECT_FALSE(log->stored_range(0, 2, 2));
  EXPECT_FALSE(log->stored_range(1, 3, 3));
  log->forget_members_before(3);
  EXPECT_THAT(log->stored_range(3, 5, 6).value(),
              testing::FieldsAre(first.size() + 2, second.size()));
  EXPECT_EQ(log->stored_range(3, 7, 7).value().length, 2 * second.size());
}

TEST(DecompressedSource, AFrameWithAHugeWindowIsAnErrorThatCanBeGonePast) {
  const std::string stored =
      "\x28\xB5\x2F\xFD\x00\xA0\x01\x00\x00"s + compress(Compression::zstd, "text");
  EXPECT_THAT(fault_in(stored), HasSubstr("larger than 128 MiB"));
  EXPECT_EQ(salvaged(stored), "!text");
}

TEST(PeekingSource, ShowsWhatIsAtHandWithoutWaiting) {
  ScriptedSource source("abcde", 2, Then::stalls);
  PeekingSource peeked(source);
  EXPECT_EQ(peeked.at_hand(3), "abc");
  EXPECT_EQ(peeked.at_hand(9), "abcde");
  EXPECT_EQ(read_available(peeked), "abcde");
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
  for (const auto kind : with_none) {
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
