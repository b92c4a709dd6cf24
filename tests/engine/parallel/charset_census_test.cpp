#include "engine/parallel/charset_census.hpp"

#include <gtest/gtest.h>

#include <random>

#include "engine/core/utf8.hpp"

namespace escpipe::parallel {
namespace {

Utf8Counts counted_one_by_one(std::string_view text) {
  Utf8Counts counts;
  while (!text.empty()) {
    const Character c = read_utf8(text, true);
    if (c.kind != Character::valid) counts.strays += c.length;
    if (c.kind == Character::valid && c.length > 1) ++counts.characters;
    text.remove_prefix(c.length);
  }
  return counts;
}

TEST(Utf8Counter, AgreesWithTheDecoderAtAnyCuts) {
  constexpr std::string_view edges = "\x80\x8F\x90\x9F\xA0\xBF\xC1\xC2\xDF\xE0\xED\xEF\xF0\xF4\xF5";
  std::mt19937 random(1);
  for (int round = 0; round < 2000; ++round) {
    std::string text(random() % 1000, 'a');
    const unsigned rarity = 1 + round % 2 * (random() % 300);
    for (char& c : text) c = random() % rarity ? c : edges[random() % edges.size()];

    Utf8Counter counter;
    Utf8Counts counts;
    for (std::size_t at = 0, size = 0; at < text.size(); at += size) {
      size = random() % (round % 3 ? 6 : 700);
      counter.count(std::string_view(text).substr(at, size), counts);
    }
    const Utf8Counts expected = counted_one_by_one(text);
    ASSERT_EQ(counts.characters, expected.characters) << round;
    ASSERT_EQ(counts.strays, expected.strays) << round;
  }
}

}  // namespace
}  // namespace escpipe::parallel
