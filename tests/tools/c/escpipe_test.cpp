#include <escpipe/escpipe.h>
#include <gtest/gtest.h>

#include <array>
#include <cstddef>
#include <memory>
#include <string>

namespace {

using Handle = std::unique_ptr<escpipe_pipeline, decltype(&escpipe_free)>;

std::pair<escpipe_status, std::string> c_step(const Handle& pipeline, std::string_view in,
                                              bool last) {
  std::array<char, 64> out{};
  size_t consumed = 0;
  size_t produced = 0;
  const escpipe_status status = escpipe_step(pipeline.get(), in.data(), in.size(), &consumed,
                                             out.data(), out.size(), &produced, last);
  return {status, {out.data(), produced}};
}

TEST(CApi, CutsTheReasonToFitItsBuffer) {
  std::array<char, 12> error{};
  error.fill('#');
  EXPECT_EQ(escpipe_new("url-decod", error.data(), 8), nullptr);
  EXPECT_EQ(std::string(error.data(), error.size()), std::string("unknown\0####", 12));
  EXPECT_EQ(escpipe_new("url-decod", nullptr, 0), nullptr);
  EXPECT_EQ(escpipe_new(nullptr, nullptr, 0), nullptr);
  escpipe_free(nullptr);
}

TEST(CApi, AnErrorStaysUntilReset) {
  const Handle pipeline(escpipe_new("html-decode | url-decode:strict", nullptr, 0), escpipe_free);
  EXPECT_STREQ(escpipe_error(pipeline.get()), "");
  EXPECT_EQ(c_step(pipeline, "&lt;%zz", false), std::pair(ESCPIPE_ERROR, std::string("<")));
  EXPECT_EQ(c_step(pipeline, "more", true), std::pair(ESCPIPE_ERROR, std::string()));
  EXPECT_EQ(escpipe_error_stage(pipeline.get()), 1);
  EXPECT_EQ(escpipe_error_offset(pipeline.get()), 1);
  EXPECT_STREQ(
      escpipe_error(pipeline.get()),
      "url-decode (stage 2): byte 1 of its input: malformed escape: '%' without two hex digits");

  escpipe_reset(pipeline.get());
  EXPECT_STREQ(escpipe_error(pipeline.get()), "");
  EXPECT_EQ(c_step(pipeline, "%41", true), std::pair(ESCPIPE_DONE, std::string("A")));
}

TEST(CApi, AcceptsNullForEmptyBuffers) {
  const Handle pipeline(escpipe_new("url-decode | html-decode", nullptr, 0), escpipe_free);
  size_t consumed = 1;
  size_t produced = 1;
  EXPECT_EQ(escpipe_step(pipeline.get(), nullptr, 0, &consumed, nullptr, 0, &produced, 1),
            ESCPIPE_DONE);
  EXPECT_EQ(consumed + produced, 0);
}

TEST(CApi, EveryStageKeepsTheBytesAskedFor) {
  const Handle pipeline(escpipe_new_for_values("url-decode | html-decode", "\n\0", 2, nullptr, 0),
                        escpipe_free);
  EXPECT_EQ(c_step(pipeline, "%0A%00%26%2310;%41", true).second, "%0A%00&#10;A");
}

Handle new_with(const char* pipeline, escpipe_options options) {
  options.size = sizeof options;
  return {escpipe_new_with(pipeline, &options, nullptr, 0), escpipe_free};
}

TEST(CApi, HasTheVersionOfItsHeader) {
  EXPECT_EQ(escpipe_version(), std::to_string(ESCPIPE_VERSION_MAJOR) + "." +
                                   std::to_string(ESCPIPE_VERSION_MINOR) + "." +
                                   std::to_string(ESCPIPE_VERSION_PATCH));
}

TEST(CApi, OptionsCoverTheOlderConstructors) {
  const Handle pipeline = new_with(
      "url-decode | url-decode:charset=sjis",
      {.keep = "A", .keep_size = 1, .input_is_utf8 = 1, .output_must_be_utf8 = 1, .link_size = 1});
  EXPECT_EQ(c_step(pipeline, "本%41%42%93%FA", true).second, "本%41B日");
}

TEST(CApi, AcceptsTheOptionsOfOlderAndNewerPrograms) {
  struct {
    escpipe_options known;
    size_t added;
  } newer{{.size = sizeof newer, .charset = "sjis"}, 0};
  std::array<char, 100> error{};
  const auto charset = [&]() -> std::string {
    const Handle pipeline(escpipe_new_with("url-decode", &newer.known, error.data(), error.size()),
                          escpipe_free);
    if (!pipeline) return error.data();
    return escpipe_output_charset(pipeline.get()) ? escpipe_output_charset(pipeline.get()) : "none";
  };
  EXPECT_EQ(charset(), "Shift_JIS");
  newer.added = 1;
  EXPECT_EQ(charset(), "an option is set that this version of escpipe does not know");
  newer.known.size = offsetof(escpipe_options, charset);
  EXPECT_EQ(charset(), "none");
  newer.known.size = 0;
  EXPECT_EQ(charset(), "the size of escpipe_options is not set");
}

TEST(CApi, ConvertsLabelledTextRatherThanMixTwoCharsets) {
  const Handle pipeline = new_with("js-decode", {.charset = "sjis"});
  EXPECT_STREQ(escpipe_output_charset(pipeline.get()), "UTF-8");
  EXPECT_EQ(c_step(pipeline, "\x95\x5Cn\\u00e9", true).second, "表né");
  EXPECT_EQ(escpipe_output_charset(new_with("js-decode", {.charset = "none"}).get()), nullptr);
  EXPECT_STREQ(escpipe_output_charset(new_with("transcode:to=x-euc-jp", {}).get()), "EUC-JP");
}

TEST(CApi, TellsWhatAPipelineWrites) {
  EXPECT_STREQ(escpipe_output_type(new_with("html-text | url-decode", {}).get()), "text/plain");
  EXPECT_EQ(escpipe_output_type(new_with("to-utf8", {}).get()), nullptr);
  EXPECT_STREQ(escpipe_converts_to(new_with("url-normalize:to=sjis", {}).get()), "Shift_JIS");
  EXPECT_STREQ(escpipe_converts_to(new_with("to-utf8", {}).get()), "UTF-8");
  EXPECT_EQ(escpipe_converts_to(new_with("url-normalize", {}).get()), nullptr);
}

TEST(CApi, ReadsLabelsAndTellsBinaryData) {
  EXPECT_STREQ(escpipe_find_charset("X-SJIS; more", 6), "Shift_JIS");
  EXPECT_EQ(escpipe_find_charset(nullptr, 0), nullptr);
  EXPECT_FALSE(escpipe_is_binary("<p>", 3, nullptr));
  EXPECT_TRUE(escpipe_is_binary("<\0p\0", 4, nullptr));
  EXPECT_FALSE(escpipe_is_binary("<\0p\0", 4, "utf-16"));
}

TEST(CApi, ListsFilters) {
  std::string names;
  for (std::size_t i = 0; escpipe_filter_name(i); ++i) (names += escpipe_filter_name(i)) += ' ';
  EXPECT_NE(names.find("url-decode "), std::string::npos);
  EXPECT_NE(names.find("to-utf8 "), std::string::npos);
}

TEST(CApi, ListsCharsetsByNamesThatItAccepts) {
  std::size_t count = 0;
  for (; const char* const name = escpipe_charset_name(count); ++count) {
    const std::string pipeline = std::string("transcode:to=") + name;
    EXPECT_STREQ(escpipe_output_charset(new_with(pipeline.c_str(), {}).get()), name);
  }
  EXPECT_EQ(count, 39);
}

TEST(CApi, TellsOfEachStageAndTheKindOfAnError) {
  const Handle handle = new_with("url-decode | html-decode:strict", {});
  const escpipe_pipeline* const pipeline = handle.get();
  c_step(handle, "%26lt;%41", false);
  EXPECT_EQ(escpipe_error_kind(pipeline), ESCPIPE_FAULT_NONE);
  EXPECT_EQ(escpipe_stage_count(pipeline), 2);
  EXPECT_STREQ(escpipe_stage_name(pipeline, 1), "html-decode");
  EXPECT_EQ(escpipe_stage_bytes_in(pipeline, 0), 9);
  EXPECT_EQ(escpipe_stage_bytes_out(pipeline, 0), 5);
  EXPECT_EQ(escpipe_stage_escapes(pipeline, 0), 2);
  EXPECT_EQ(escpipe_stage_name(pipeline, 2), nullptr);
  EXPECT_EQ(escpipe_stage_escapes(pipeline, 2), 0);
  c_step(handle, "&lt ", true);
  EXPECT_EQ(escpipe_error_kind(pipeline), ESCPIPE_FAULT_MISSING_SEMICOLON);
}

}  // namespace
