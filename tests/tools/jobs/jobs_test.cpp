#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <filesystem>
#include <fstream>
#include <iterator>
#include <random>
#include <stop_token>

#include <escpipe/jobs.hpp>

#include "engine/io/compression.hpp"
#include "engine/io/memory.hpp"

namespace escpipe::jobs {
namespace {

namespace fs = std::filesystem;
using Kind = Notice::Kind;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

std::string result_of(const Settings& settings, std::string_view input) {
  io::MemorySource source(input);
  io::StringSink sink;
  run(settings, source, sink, {}, "name");
  return sink.text();
}

template <class Action>
Notice failure_of(Action action) {
  try {
    action();
  } catch (const Failure& failure) {
    return failure.notice();
  }
  ADD_FAILURE() << "the job did not fail";
  return {};
}

/// Gives lines without end, and calls `on_read` before each piece.
class EndlessSource final : public Source {
 public:
  explicit EndlessSource(std::function<void()> on_read) : on_read_(std::move(on_read)) {}

  std::size_t read(std::span<char> into) override {
    on_read_();
    std::ranges::fill(into, '\n');
    return into.size();
  }

 private:
  std::function<void()> on_read_;
};

TEST(StreamJob, FiltersRecordsAndDecodesItsInput) {
  EXPECT_EQ(result_of({.pipeline = "url-decode",
                       .format = "csv",
                       .fields = {"2"},
                       .delimiter = ',',
                       .encoding = "shift_jis",
                       .bom = true},
                      "\x95\x5C%41,%2C\n"),
            "\xEF\xBB\xBF表%41,\",\"\n");
}

TEST(StreamJob, CompressesLikeItsInputUnlessTold) {
  const std::string packed = io::compress(io::Compression::zstd, "%41");
  EXPECT_EQ(result_of({.pipeline = "url-decode"}, packed),
            io::compress(io::Compression::zstd, "A"));
  EXPECT_EQ(result_of({.pipeline = "url-decode", .compression = io::Compression::none}, packed),
            "A");
}

TEST(StreamJob, ExtractsAPageUnderItsName) {
  EXPECT_EQ(result_of({.task = Task::extract, .fields = {"id", "text"}}, "<p>a &lt; b"),
            "{\"id\":\"name\",\"text\":\"a < b\"}\n");
}

TEST(StreamJob, ExtractsAPageInACodePage) {
  EXPECT_EQ(result_of({.task = Task::extract, .fields = {"text"}, .encoding = "20866"}, "\xF1 "),
            "{\"text\":\"Я\"}\n");
}

TEST(StreamJob, ReportsBytesStagesTalliesAndWarnings) {
  io::MemorySource source("%41\n%\n");
  io::StringSink sink;
  Progress progress;
  progress.bytes_read = 99;
  const Report report =
      run({.pipeline = "url-decode:strict", .format = "lines", .on_error = records::OnError::skip},
          source, sink, {.progress = &progress});
  EXPECT_EQ(progress.bytes_read, 6);
  EXPECT_EQ(report.bytes_in, 6);
  EXPECT_EQ(report.bytes_out, 2);
  EXPECT_EQ(report.inputs_done, 1);
  ASSERT_EQ(report.stages.size(), 1);
  EXPECT_EQ(report.stages[0].escapes, 1);
  EXPECT_THAT(report.tallies, testing::Contains(testing::FieldsAre("records", "skipped", 1)));
  ASSERT_EQ(report.notices.size(), 1);
  EXPECT_TRUE(report.notices[0].is_warning);
}

TEST(StreamJob, EachFailureHasItsKindAndNamesNoFlag) {
  const std::string cut = io::compress(io::Compression::gzip, "text").substr(0, 12);
  const std::vector<std::tuple<Settings, std::string, Kind>> cases = {
      {{.pipeline = "url-decode:strict"}, "%zz", Kind::bad_data},
      {{.pipeline = "url-decode"}, cut, Kind::io},
      {{.pipeline = "url-decode"}, "PK\3\4", Kind::not_unpacked},
      {{.pipeline = "url-decode", .max_output = 1}, "ab", Kind::output_limit},
      {{.pipeline = "url-decode", .format = "lines", .max_record = 1}, "ab", Kind::record_too_long},
      {{.pipeline = "url-decode", .format = "jsonl"}, "\"\xFF\"", Kind::not_utf8},
      {{.pipeline = "url-decode", .format = "jsonl"}, "[\n1\n]\n", Kind::other_format},
  };
  for (const auto& row : cases) {
    const Notice notice = failure_of([&] { result_of(std::get<0>(row), std::get<1>(row)); });
    EXPECT_EQ(notice.kind, std::get<2>(row)) << notice.message;
    EXPECT_THAT(notice.message, Not(HasSubstr(" --")));
  }
}

TEST(StreamJob, RefusesSettingsThatContradict) {
  for (const Settings& settings : std::vector<Settings>{
           {},
           {.pipeline = "url-decode", .format = "parquet"},
           {.pipeline = "url-decode", .fields = {"1"}},
           {.pipeline = "url-decode", .view = records::View::values},
           {.pipeline = "url-decode", .encoding = "klingon"},
           {.pipeline = "url-decode", .format = "warc", .bom = true},
           {.pipeline = "transcode:to=shift_jis", .bom = true},
           {.task = Task::extract, .pipeline = "url-decode"},
       }) {
    EXPECT_THROW(result_of(settings, ""), UsageError);
  }
}

TEST(StreamJob, StopsWhenAsked) {
  for (const char* format : {"", "lines"}) {
    std::stop_source stop;
    int reads = 0;
    EndlessSource source([&] {
      if (++reads == 4) stop.request_stop();
    });
    io::StringSink sink;
    const Settings settings{.pipeline = "url-decode", .format = format, .threads = 3};
    const auto job = [&] { run(settings, source, sink, {.stop = stop.get_token()}); };
    EXPECT_EQ(failure_of(job).kind, Kind::cancelled);
    EXPECT_EQ(reads, 4);
  }
}

TEST(StreamJob, NestsTheExceptionOfTheCallersSource) {
  EndlessSource source([] { throw std::range_error("the bucket is gone"); });
  io::StringSink sink;
  try {
    run({.pipeline = "url-decode"}, source, sink);
    FAIL() << "the job did not fail";
  } catch (const Failure& failure) {
    EXPECT_STREQ(failure.what(), "the bucket is gone");
    EXPECT_THROW(std::rethrow_if_nested(failure), std::range_error);
  }
}

class FileJob : public testing::Test {
 protected:
  FileJob() { fs::create_directory(folder_); }
  ~FileJob() override { fs::remove_all(folder_); }

  std::string path(const std::string& name) const { return (folder_ / name).string(); }

  std::string write(const std::string& name, const std::string& content) const {
    std::ofstream(path(name), std::ios::binary) << content;
    return path(name);
  }

  std::string read(const std::string& name) const {
    std::ifstream file(path(name), std::ios::binary);
    return {std::istreambuf_iterator<char>(file), {}};
  }

 private:
  fs::path folder_ = fs::path(testing::TempDir()) / std::to_string(std::random_device()());
};

TEST_F(FileJob, GoesOnAfterAnInputThatFails) {
  std::vector<std::string> told;
  const Report report =
      run({.pipeline = "url-decode:strict", .threads = 0},
          {.inputs = {write("bad", "%"), write("good", "%41")}, .output_dir = path("out")},
          {.on_notice = [&](const Notice& notice) { told.push_back(notice.input); }});
  EXPECT_EQ(report.inputs_done, 1);
  EXPECT_EQ(report.inputs_failed, 1);
  EXPECT_THAT(told, ElementsAre(path("bad")));
  EXPECT_EQ(read("out/good"), "A");
  EXPECT_FALSE(fs::exists(path("out/bad")));
}

TEST_F(FileJob, KeepsOnlyFinishedOutputsWhenCancelled) {
  const Files files{.inputs = {write("a", "%41"), write("b", "WARC/1.1\r\n"), write("c", "")},
                    .output_dir = path("out")};
  std::stop_source stop;
  // The warning about b comes while b is being read.
  const Control control{.on_notice = [&](const Notice&) { stop.request_stop(); },
                        .stop = stop.get_token()};
  const auto job = [&] { std::ignore = run({.pipeline = "url-decode"}, files, control); };
  EXPECT_EQ(failure_of(job).kind, Kind::cancelled);
  EXPECT_EQ(read("out/a"), "A");
  EXPECT_EQ(std::distance(fs::directory_iterator(path("out")), {}), 1);
}

TEST_F(FileJob, RefusesPathsThatWouldLoseData) {
  const std::string input = write("in", "%41");
  const std::vector<std::pair<Files, Kind>> cases = {
      {{.inputs = {input}, .output = input}, Kind::output_is_input},
      {{.inputs = {input, path("./in")}, .output_dir = path("out")}, Kind::outputs_clash},
      {{.inputs = {"../in"}, .root = path("")}, Kind::outside_root},
  };
  for (const auto& [files, kind] : cases) {
    try {
      std::ignore = run({.pipeline = "url-decode"}, files);
      ADD_FAILURE() << "the job was not refused";
    } catch (const Refusal& refusal) {
      EXPECT_EQ(refusal.kind(), kind);
    }
  }
  EXPECT_THROW(std::ignore = run({.task = Task::extract}, {.inputs = {input}, .in_place = true}),
               UsageError);
  EXPECT_EQ(read("in"), "%41");
  EXPECT_FALSE(fs::exists(path("out")));
}

}  // namespace
}  // namespace escpipe::jobs
