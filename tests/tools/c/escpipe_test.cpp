#include <escpipe/escpipe.h>
#include <gtest/gtest.h>

#include <array>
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

}  // namespace
