#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <ratio>
#include <string>

#include <escpipe/codec.hpp>

#include "tests/support/filter_checks.hpp"

namespace escpipe::testing {
namespace {

/// What a pipeline has written once it has seen `input`, with more to come.
std::string written_so_far(std::string_view pipeline, std::string_view input) {
  std::array<char, 256> out{};
  const Step step = make_pipeline(pipeline).step(input, out, false);
  EXPECT_EQ(step.status, Status::need_input);
  return {out.data(), step.produced};
}

TEST(Pipeline, WritesAllThatIsDecidedAndHoldsTheRest) {
  EXPECT_EQ(written_so_far("url-decode", "a%41%4"), "aA");
  EXPECT_EQ(written_so_far("url-decode", "a%z"), "a%z");
  EXPECT_EQ(written_so_far("html-decode", "a&lt;&no"), "a<");
  EXPECT_EQ(written_so_far("html-decode", "a&zz"), "a&zz");
  EXPECT_EQ(written_so_far("html-decode", "&notit"), "¬it");
  EXPECT_EQ(written_so_far("url-decode | html-decode", "x%26lt%3B%26g"), "x<");
  EXPECT_EQ(written_so_far("url-decode:charset=shift_jis", "%83e%83"), "テ");
  EXPECT_EQ(written_so_far("url-decode:charset=auto", "%41\n%42"), "A\n");
}

TEST(Pipeline, ReportsTheEarliestErrorInTheStream) {
  const std::string_view both_strict = "url-decode:strict | html-decode:strict";
  EXPECT_EQ(outcome_of(both_strict, "%41&amp %zz"),
            (Outcome{"A", ErrorKind::missing_semicolon, 1, 1}));
  EXPECT_EQ(outcome_of(both_strict, "%41%zz&amp "),
            (Outcome{"A", ErrorKind::malformed_escape, 0, 3}));
}

TEST(Pipeline, CountsOffsetsPastFourGibibytes) {
  if (simd::in_use() == simd::InstructionSet::scalar) GTEST_SKIP() << "too slow without a kernel";
#if defined(__has_feature)
#if __has_feature(address_sanitizer)
  GTEST_SKIP() << "too slow when instrumented";
#endif
#endif
  Pipeline pipeline = make_pipeline("url-decode:strict");
  const std::string block(1 << 16, 'a');
  std::string out(2 * block.size(), '\0');
  for (int i = 0; i <= 1 << 16; ++i) pipeline.step(block, out, false);
  EXPECT_EQ(pipeline.step("%", out, true).status, Status::error);
  EXPECT_EQ(pipeline.error().offset, (std::uint64_t{1} << 32) + block.size());
}

TEST(Pipeline, ApplyThrowsWithThePlace) {
  Pipeline pipeline = make_pipeline("url-decode:strict");
  try {
    pipeline.apply("abc%");
    FAIL() << "no error";
  } catch (const DataError& failure) {
    EXPECT_EQ(failure.error().offset, 3);
    EXPECT_TRUE(std::string(failure.what()).starts_with("url-decode: byte 3: "));
  }
  EXPECT_EQ(pipeline.apply("%41"), "A");
}

TEST(Pipeline, CountsEachStage) {
  Pipeline pipeline = make_pipeline("url-decode | html-decode");
  pipeline.apply("%26lt%3B&gt;!");
  const auto counts = [&](std::size_t stage) {
    const StageStats stats = pipeline.stats(stage);
    return std::array{stats.bytes_in, stats.bytes_out, stats.escapes};
  };
  EXPECT_EQ(counts(0), (std::array<std::uint64_t, 3>{13, 9, 2}));
  EXPECT_EQ(counts(1), (std::array<std::uint64_t, 3>{9, 3, 2}));
}

TEST(Pipeline, IsItselfAFilter) {
  std::vector<Stage> stages;
  stages.push_back(
      {"inner", std::make_unique<Pipeline>(make_pipeline("url-decode | html-decode"))});
  stages.push_back({"outer", std::make_unique<Pipeline>(make_pipeline("url-encode"))});
  EXPECT_EQ(Pipeline(std::move(stages), 1).apply("%26lt;a"), "%3Ca");
}

TEST(Pipeline, NamesTheStageThatFailsInsideANestedOne) {
  std::vector<Stage> stages;
  stages.push_back({"first", std::make_unique<Pipeline>(make_pipeline("html-decode"))});
  stages.push_back(
      {"second", std::make_unique<Pipeline>(make_pipeline("html-decode | url-decode:strict"))});
  Pipeline pipeline(std::move(stages));
  EXPECT_EQ(whole(pipeline, "&amp;lt;%"), (Outcome{"<", ErrorKind::malformed_escape, 2, 1}));
  EXPECT_TRUE(pipeline.describe(pipeline.error()).starts_with("url-decode (stage 3): byte 1"));
}

TEST(Pipeline, TellsEachStageWhatItsTextIs) {
  using Known = std::pair<std::string, bool>;
  Known told;
  Catalogue catalogue = builtin_catalogue();
  catalogue.add({.name = "probe", .make = [&](const Options&, const Constraints& constraints) {
                   told = {std::string(constraints.charset), constraints.input_is_utf8};
                   return one_pass(std::make_unique<Pipeline>(make_pipeline("url-decode")));
                 }});
  const auto told_after = [&](const std::string& stages, const Constraints& given) {
    catalogue.build(stages + "probe", given);
    return told;
  };
  EXPECT_EQ(told_after("", {.charset = "sjis"}), Known("sjis", false));
  EXPECT_EQ(told_after("", {.input_is_utf8 = true, .charset = "sjis"}), Known("UTF-8", true));
  EXPECT_EQ(told_after("url-decode:charset=sjis|", {.charset = "sjis"}), Known("UTF-8", true));
  EXPECT_EQ(told_after("url-decode|", {.input_is_utf8 = true}), Known("UTF-8", false));
  EXPECT_EQ(told_after("url-decode|", {}), Known("", false));
}

/// Drops dots, so the default padding would not do for it.
struct DotDropper {
  static constexpr std::size_t max_burst = 1;

  void feed(std::uint8_t byte, std::uint64_t /*offset*/, Emitter& out) {
    if (byte != '.') out.put(byte);
  }
  void finish(std::uint64_t /*offset*/, Emitter& /*out*/) {}
  void reset() {}
};

struct DotDropperWithKernel : DotDropper {
  static constexpr char padding = ' ';
  using Growth = std::ratio<1>;

  bool kernel_may_run() const { return true; }
  std::size_t unfinished_suffix(std::string_view /*bytes*/) const { return 0; }
  Progress run_kernel(std::string_view in, char* out) {
    const char* const end = in.data() + in.size() + 8;
    return Progress::between(in.data(), end, out, std::remove_copy(in.data(), end, out, '.'), 0);
  }
};

TEST(Codec, NeedsNoKernelAndPadsAsTheMachineAsks) {
  Codec<DotDropper> plain;
  EXPECT_EQ(stream(plain, "a.b..c", always(1), always(1)).output, "abc");
  Codec<DotDropperWithKernel> padded;
  EXPECT_EQ(whole(padded, "a long enough text.").output, "a long enough text");
}

TEST(Pipeline, SaysWhereItCannotBeCut) {
  const auto resets = [](std::string_view text) {
    return make_pipeline(text).traits().resets_at_line_feed;
  };
  EXPECT_TRUE(resets("html-decode | url-decode:charset=auto | url-encode"));
  EXPECT_FALSE(resets("html-decode:dotnet"));
  EXPECT_FALSE(resets("transcode:from=utf-16"));
  EXPECT_FALSE(resets("url-encode | url-decode:charset=auto"));
}

TEST(Pipeline, ConstraintsEndAtALaterUrlEncode) {
  const Constraints line{.keep = ByteSet("\n"), .output_must_be_utf8 = true};
  EXPECT_EQ(filtered("url-decode | html-decode", "%0A%FF&#10;", line), "%0A%FF&#10;");
  EXPECT_EQ(filtered("url-decode | html-decode | url-encode", "%0a%ff&#10;", line), "%0A%FF%0A");
}

}  // namespace
}  // namespace escpipe::testing
