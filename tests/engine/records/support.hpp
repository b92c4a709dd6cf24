#pragma once

#include <gmock/gmock.h>

#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <escpipe/escpipe.hpp>
#include <escpipe/records.hpp>

#include "engine/io/memory.hpp"
#include "engine/records/format.hpp"
#include "tests/support/repeated.hpp"

namespace escpipe::records {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::StartsWith;

inline PipelineFactory factory_of(std::string pipeline) {
  return [pipeline = std::move(pipeline)](const Constraints& constraints) {
    return make_pipeline(pipeline, constraints);
  };
}

/// A user's filter that heeds no constraint, and turns each value into `result`.
inline PipelineFactory always(std::string result) {
  class Constant final : public Filter {
   public:
    explicit Constant(std::string text) : text_(std::move(text)) {}
    Step step(std::string_view in, std::span<char> out, bool) noexcept override {
      return {in.size(), text_.copy(out.data(), out.size()), Status::done};
    }
    void reset() noexcept override {}

   private:
    std::string text_;
  };
  return [result = std::move(result)](const Constraints&) {
    std::vector<Stage> stages;
    stages.push_back({"constant", std::make_unique<Constant>(result)});
    return Pipeline(std::move(stages));
  };
}

struct Filtered {
  std::string text;
  Report report;
  /// The message of a `RecordError`.
  std::string error;
  Problem problem;
};

inline Filtered attempt(std::string_view input, const Request& request,
                        const parallel::Plan& plan = {}) {
  io::MemorySource source(input);
  io::StringSink sink;
  Filtered result;
  try {
    result.report = run(request, source, sink, plan).report;
  } catch (const RecordError& error) {
    result.error = error.what();
    result.problem = error.problem();
  }
  result.text = sink.text();
  return result;
}

inline Filtered attempt(std::string_view input, const Options& options,
                        const PipelineFactory& factory = factory_of("url-decode")) {
  return attempt(input, Request(options, factory));
}

inline std::string filtered(std::string_view input, const Options& options,
                            const std::string& pipeline = "url-decode") {
  const Filtered result = attempt(input, options, factory_of(pipeline));
  EXPECT_EQ(result.error, "") << input;
  return result.text;
}

inline std::string capitals_in(std::string text) {
  std::erase_if(text, [](char c) { return c < 'A' || c > 'Z'; });
  return text;
}

}  // namespace escpipe::records
