// What holds for every filter in every mode, on seeded random input.
#include <gtest/gtest.h>

#include <random>

#include "filters/charset/utf8.hpp"
#include "tests/support/awkward_text.hpp"
#include "tests/support/modes.hpp"
#include "tests/support/streaming.hpp"

namespace escpipe::testing {
namespace {

Sizes up_to(std::size_t most, std::mt19937& random) {
  return [most, &random] { return random() % (most + 1); };
}

class EveryMode : public ::testing::TestWithParam<std::string_view> {
 protected:
  std::mt19937 random{static_cast<unsigned>(std::ranges::find(modes, GetParam()) - modes.begin())};
};

INSTANTIATE_TEST_SUITE_P(Filters, EveryMode, ::testing::ValuesIn(modes));

TEST_P(EveryMode, KernelsEqualTheMachineHoweverTheInputIsCut) {
  for (const Constraints& constraints : settings) {
    Pipeline machine = make_for(simd::InstructionSet::scalar, GetParam(), constraints);
    for (const simd::InstructionSet set : simd::available()) {
      Pipeline filter = make_for(set, GetParam(), constraints);
      for (int round = 0; round < 16; ++round) {
        const std::string text = awkward_text(random, round == 0 ? 9000 : random() % 600);
        SCOPED_TRACE(std::string(name_of(set)) + " on " + printable(text.substr(0, 700)));
        const Outcome expected = whole(machine, text);
        ASSERT_EQ(whole(filter, text), expected);
        const std::size_t most = round % 4 == 1 ? 4 : 1200;
        ASSERT_EQ(stream(filter, text, up_to(most, random), up_to(most, random)), expected);
      }
    }
  }
}

TEST_P(EveryMode, EverySplitGivesTheSame) {
  Pipeline filter = make_pipeline(GetParam());
  for (int round = 0; round < 12; ++round) {
    const std::string text = awkward_text(random, 60);
    const Outcome expected = whole(filter, text);
    for (std::size_t split = 0; split < text.size(); ++split) {
      const Sizes two_parts = [first = split]() mutable { return std::exchange(first, 1000); };
      ASSERT_EQ(stream(filter, text, two_parts, always(1 + split % 7)), expected) << split;
    }
  }
}

TEST_P(EveryMode, KeepsThePromisesOfItsTraits) {
  Pipeline to_valid_utf8 = make_pipeline("transcode");
  for (const Constraints& constraints : settings) {
    Pipeline filter = make_pipeline(GetParam(), constraints);
    const Traits traits = filter.traits();
    for (int round = 0; round < 40; ++round) {
      const std::string text = to_valid_utf8.apply(awkward_text(random, 80));
      SCOPED_TRACE(printable(text));
      const Outcome outcome = whole(filter, text);
      EXPECT_TRUE(!traits.preserves_utf8 || charset::Utf8Validator().is_valid(outcome.output));

      std::string calm = awkward_text(random, 80);
      if (constraints.input_is_utf8) calm = text;
      std::erase_if(calm, [&](char c) { return traits.triggers.contains(c); });
      EXPECT_EQ(whole(filter, calm).output, calm);

      const std::string line = awkward_text(random, 20) + "\n";
      const Outcome first = whole(filter, line);
      if (traits.resets_at_line_feed && first.error == ErrorKind::none) {
        EXPECT_EQ(whole(filter, line + text).output, first.output + outcome.output);
      }
    }
  }
}

TEST(RandomPipelines, EqualTheirStagesOneAfterAnother) {
  std::mt19937 random(1);
  for (int round = 0; round < 400; ++round) {
    const std::string text = awkward_text(random, random() % 400);
    std::string pipeline;
    std::string expected = text;
    for (std::size_t stages = 2 + random() % 3; stages > 0;) {
      const std::string_view mode = modes[random() % modes.size()];
      if (mode.find("strict") != mode.npos) continue;
      expected = make_pipeline(mode).apply(expected);
      pipeline.append(mode).append(--stages > 0 ? "|" : "");
    }
    Pipeline chain = make_pipeline(pipeline, {}, 1 + random() % 700);
    ASSERT_EQ(stream(chain, text, up_to(90, random), up_to(90, random)).output, expected)
        << pipeline << " on " << printable(text);
  }
}

TEST(RoundTrips, GiveBackAnyBytes) {
  std::mt19937 random(2);
  for (const char* text :
       {"url-encode|url-decode", "url-encode:set=form|url-decode:plus",
        "url-encode:set=rfc3986,lower|url-decode:strict", "html-encode|html-decode:strict",
        "html-encode:set=attribute|html-decode:attribute",
        "html-encode:dotnet,set=attribute|html-decode:dotnet",
        "transcode:from=latin1|transcode:to=latin1"}) {
    Pipeline pipeline = make_pipeline(text);
    for (int round = 0; round < 50; ++round) {
      std::string bytes = awkward_text(random, 300);
      for (int i = 0; i < 100; ++i) bytes += static_cast<char>(random());
      ASSERT_EQ(pipeline.apply(bytes), bytes) << text;
    }
  }
}

TEST(RoundTrips, AReadableUrlDecodesAsTheOriginalDoes) {
  std::mt19937 random(3);
  Pipeline plain = make_pipeline("url-decode");
  Pipeline through_readable = make_pipeline("url-decode:readable|url-decode");
  for (int round = 0; round < 2000; ++round) {
    const std::string text = awkward_text(random, 40);
    ASSERT_EQ(through_readable.apply(text), plain.apply(text)) << printable(text);
  }
}

}  // namespace
}  // namespace escpipe::testing
