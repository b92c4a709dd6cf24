#include "engine/simd/byte_finder.hpp"

#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "engine/core/ascii.hpp"
#include "engine/simd/instruction_set.hpp"

namespace escpipe::simd {

/// The set is `size` bytes in a row, from each byte in turn, and those in `also`.
static void expect_each_byte_at_each_place_and_no_other(unsigned size, const ByteSet& also = {}) {
  for (const InstructionSet set : available()) {
    const Override scope(set);
    for (unsigned byte = 0; byte < 256; ++byte) {
      ByteSet wanted = also;
      for (unsigned next = 0; next < size; ++next) wanted.insert(byte + next);
      const ByteFinder finder(wanted);
      std::string others;
      for (unsigned other = byte; others.size() < 256; ++other) {
        if (!wanted.contains(other)) others += static_cast<char>(other);
      }
      ASSERT_EQ(finder.find(others), others.size());
      for (std::size_t at = 0; at < 200; ++at) {
        std::string text = others.substr(0, at + 1 + byte % 110);
        text[at] = text.back() = static_cast<char>(byte);
        ASSERT_EQ(finder.find(text), at) << name_of(set) << ", byte " << byte;
        std::vector<char> copy(text.size());
        ASSERT_EQ(finder.copy_until(text, copy.data()), at) << name_of(set) << ", byte " << byte;
        ASSERT_EQ(std::string_view(copy.data(), at), text.substr(0, at));
      }
    }
  }
}

TEST(ByteFinder, FindsEachByteAtEachPlaceAndNoOther) {
  expect_each_byte_at_each_place_and_no_other(1);
  expect_each_byte_at_each_place_and_no_other(2);
  expect_each_byte_at_each_place_and_no_other(1, ascii::non_ascii);
}

TEST(ByteFinder, FindsASingleByte) {
  const ByteFinder finder(ByteSet("%"));
  EXPECT_EQ(finder.find("a\xA5%%"), 2);
  EXPECT_EQ(finder.find("abc"), 3);
  EXPECT_EQ(ByteFinder(ByteSet("%\xA5")).find("a\xA5%"), 1);
}

TEST(CountByte, CountsAtEveryLength) {
  std::string text;
  for (std::size_t lines = 0; lines < 100; ++lines, text += "\xFF\na")
    ASSERT_EQ(count_byte(text, '\n'), lines);
}

TEST(CountByte, CountsMoreThanALaneCanHold) {
  for (std::size_t size = 2000; size < 20'000; size += 97) {
    ASSERT_EQ(count_byte("a" + std::string(size, '\n'), '\n'), size);
  }
}

}  // namespace escpipe::simd
