// What holds for every filter in every mode, on seeded random input.
#include <gtest/gtest.h>

#include <functional>
#include <random>

#include "engine/core/ascii.hpp"
#include "filters/charset/utf8.hpp"
#include "tests/support/awkward_text.hpp"
#include "tests/support/modes.hpp"
#include "tests/support/streaming.hpp"

namespace escpipe::testing {
namespace {

Sizes up_to(std::size_t most, std::mt19937& random) {
  return [most, &random] { return random() % (most + 1); };
}

/// `text` as valid text in `charset`.
std::string valid_in(std::string_view charset, std::string_view text) {
  return make_pipeline("transcode:to=" + std::string(charset)).apply(text);
}

bool is_valid_in(std::string_view charset, std::string_view text) {
  std::string ignored;
  return make_pipeline("transcode:strict,from=" + std::string(charset)).append_to(ignored, text);
}

Words filter_names() {
  Words names;
  for (const FilterType& type : builtin_catalogue().types()) names.push_back(type.name);
  return names;
}

class EveryMode : public ::testing::TestWithParam<std::string> {
 protected:
  static const FilterType& type() {
    return *std::ranges::find(builtin_catalogue().types(), GetParam(), &FilterType::name);
  }

  /// Checks each mode of the filter in each setting. The many with two options get fewer rounds.
  template <class Check>
  void check_each(int rounds_for_a_pair, Check check) {
    for (const std::string& mode : modes_of(type())) {
      const int rounds = rounds_for_a_pair * (mode.find(',') == std::string::npos ? 3 : 1);
      for (const Constraints& constraints : settings) {
        SCOPED_TRACE(mode + " in setting " + std::to_string(&constraints - settings.data()));
        check(mode, constraints, rounds);
        if (HasFailure()) return;
      }
    }
  }

  /// The same for a promise, which `check` tests once.
  template <class Check>
  void check_trait(Check check) {
    check_each(10, [&](const std::string& mode, const Constraints& constraints, int rounds) {
      Pipeline filter = make_pipeline(mode, constraints);
      while (rounds-- > 0 && !HasFailure()) check(filter, filter.traits(), constraints);
    });
  }

  std::string utf8_text(std::size_t size) { return to_utf8_.apply(awkward_text(random, size)); }

  /// Any text that the setting allows.
  std::string text_for(const Constraints& constraints, std::size_t size) {
    return constraints.input_is_utf8 ? utf8_text(size) : awkward_text(random, size);
  }

  std::mt19937 random{1};

 private:
  Pipeline to_utf8_ = make_pipeline("transcode");
};

INSTANTIATE_TEST_SUITE_P(Filters, EveryMode, ::testing::ValuesIn(filter_names()));

TEST_P(EveryMode, SomeSampleValueSuitsEachOption) {
  const Words modes = modes_of(type());
  for (const OptionType& option : type().options) {
    const auto has_it = [&](const std::string& mode) {
      return mode.find(":" + option.name) != mode.npos || mode.find("," + option.name) != mode.npos;
    };
    EXPECT_TRUE(std::ranges::any_of(modes, has_it)) << option.name;
  }
}

TEST_P(EveryMode, KernelsEqualTheMachineHoweverTheInputIsCut) {
  check_each(2, [&](const std::string& mode, const Constraints& constraints, int rounds) {
    Pipeline machine = make_for(simd::InstructionSet::scalar, mode, constraints);
    for (const simd::InstructionSet set : simd::available()) {
      Pipeline filter = make_for(set, mode, constraints);
      for (int round = 0; round < rounds; ++round) {
        const std::string text = text_for(constraints, random() % 16 == 0 ? 9000 : random() % 600);
        const auto place = [&] { return std::string(name_of(set)) + " on " + printable(text); };
        const Outcome expected = whole(machine, text);
        ASSERT_EQ(whole(filter, text), expected) << place();
        const std::size_t most = text.size() < 200 ? 4 : 1200;
        ASSERT_EQ(stream(filter, text, up_to(most, random), up_to(most, random)), expected)
            << place();
      }
    }
  });
}

TEST_P(EveryMode, EverySplitGivesTheSame) {
  for (const std::string& mode : modes_of(type())) {
    Pipeline filter = make_pipeline(mode);
    for (int round = 0; round < 2; ++round) {
      const std::string text = awkward_text(random, 40);
      const Outcome expected = whole(filter, text);
      for (std::size_t split = 0; split < text.size(); ++split) {
        const Sizes two_parts = [first = split]() mutable { return std::exchange(first, 1000); };
        ASSERT_EQ(stream(filter, text, two_parts, always(1 + split % 29)), expected)
            << mode << " on " << printable(text) << " cut at " << split;
      }
    }
  }
}

TEST_P(EveryMode, LeavesTextWithoutTriggersAlone) {
  check_trait([&](Pipeline& filter, const Traits& traits, const Constraints& constraints) {
    std::string calm = text_for(constraints, 80);
    std::erase_if(calm, [&](char c) { return traits.triggers.contains(c); });
    if (constraints.input_is_utf8 && !charset::Utf8Validator().is_valid(calm)) return;
    EXPECT_EQ(whole(filter, calm), Outcome{calm});
  });
}

TEST_P(EveryMode, ResetsAtALineFeedIfItSaysSo) {
  check_trait([&](Pipeline& filter, const Traits& traits, const Constraints& constraints) {
    if (!traits.resets_at_line_feed) return;
    const std::string line = text_for(constraints, 20) + "\n";
    const std::string rest = text_for(constraints, 40);
    const Outcome first = whole(filter, line);
    if (first.error != ErrorKind::none) return;
    const Outcome second = whole(filter, rest);
    const Outcome both = whole(filter, line + rest);
    EXPECT_EQ(both.output, first.output + second.output) << printable(line + rest);
    EXPECT_EQ(both.error, second.error) << printable(line + rest);
  });
}

TEST_P(EveryMode, PreservesUtf8IfItSaysSo) {
  check_trait([&](Pipeline& filter, const Traits& traits, const Constraints& /*constraints*/) {
    if (!traits.preserves_utf8) return;
    const std::string text = utf8_text(80);
    EXPECT_TRUE(charset::Utf8Validator().is_valid(whole(filter, text).output)) << printable(text);
  });
}

// A filter that does not preserve UTF-8 may copy or make invalid bytes. It is given ASCII, and is
// held to a charset only if it names one itself, not through a conversion before it.
TEST_P(EveryMode, WritesTheCharsetThatItClaims) {
  check_trait([&](Pipeline& filter, const Traits& traits, const Constraints& constraints) {
    const std::string_view given = constraints.charset.empty() ? utf8_name : constraints.charset;
    if (!traits.preserves_utf8 && (traits.output_charset.empty() || filter.size() > 1)) return;
    const std::string_view written = traits.output_charset.empty() ? given : traits.output_charset;
    std::string text = valid_in(given, awkward_text(random, 80));
    if (written == utf8_name && !traits.preserves_utf8)
      std::erase_if(text, std::not_fn(ascii::is_ascii));
    EXPECT_TRUE(is_valid_in(written, whole(filter, text).output)) << printable(text);
  });
}

/// What the stage after `mode` is told of its input.
Constraints told_after(const std::string& mode, const Constraints& given) {
  Constraints told;
  Catalogue catalogue = builtin_catalogue();
  catalogue.add({.name = "probe", .make = [&](const Options&, const Constraints& constraints) {
                   told = constraints;
                   return FilterType::Passes();
                 }});
  catalogue.build(mode + "|probe", given);
  return told;
}

TEST(RandomPipelines, EqualTheirStagesOneAfterAnother) {
  std::mt19937 random(1);
  for (int round = 0; round < 400; ++round) {
    const std::string text = awkward_text(random, random() % 400);
    std::string pipeline;
    std::string expected = text;
    Constraints known;
    for (std::size_t stages = 2 + random() % 3; stages > 0;) {
      const std::string& mode = modes()[random() % modes().size()];
      std::string output;
      if (!make_pipeline(mode, known).append_to(output, expected)) continue;
      expected = std::move(output);
      known = told_after(mode, known);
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
  const std::array pieces{"%",   "4",   "1",   "u",   "00",  "+",      "%34",
                          "%31", "%75", "%25", "%2B", "%FF", "%C3%A9", "%20"};
  Pipeline plain = make_pipeline("url-decode:plus");
  Pipeline unicode = make_pipeline("url-decode:unicode");
  for (const std::string other : {"", ",plus", ",repeat=3", ",charset=utf-8", ",unicode"}) {
    Pipeline readable = make_pipeline("url-decode:readable" + other);
    Pipeline& meaning = other == ",unicode" ? unicode : plain;
    for (int round = 0; round < 2000; ++round) {
      std::string text = awkward_text(random, round % 2 * 20);
      for (int i = 0; i < 12; ++i) text += pieces[random() % pieces.size()];
      ASSERT_EQ(meaning.apply(readable.apply(text)), meaning.apply(text))
          << other << " " << printable(text);
    }
  }
}

}  // namespace
}  // namespace escpipe::testing
