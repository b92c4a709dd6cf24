#include <escpipe/records.hpp>

#include <istream>
#include <ostream>

#include "engine/io/sources.hpp"
#include "engine/records/run.hpp"

namespace escpipe::records {
namespace {

class StreamSource final : public Source {
 public:
  explicit StreamSource(std::istream& in) : in_(in) {}

  std::size_t read(std::span<char> into) override {
    in_.read(into.data(), std::ssize(into));
    if (in_.bad() || (in_.fail() && !in_.eof())) throw IoError("cannot read the input stream");
    return in_.gcount();
  }

 private:
  std::istream& in_;
};

class StreamSink final : public Sink {
 public:
  explicit StreamSink(std::ostream& out) : out_(out) {}

  void write(std::string_view bytes) override {
    if (!out_.write(bytes.data(), std::ssize(bytes)).flush()) {
      throw IoError("cannot write the output stream");
    }
  }

 private:
  std::ostream& out_;
};

}  // namespace

Report filter(Source& source, Sink& sink, const PipelineFactory& make_pipeline,
              const Options& options, const Execution& execution) {
  const Request request(options, make_pipeline);
  io::DecompressedSource plain(source);
  return run(request, plain, sink,
             {.threads = execution.threads, .compression = execution.compression})
      .report;
}

Report filter(std::istream& in, std::ostream& out, const PipelineFactory& make_pipeline,
              const Options& options, const Execution& execution) {
  StreamSource source(in);
  StreamSink sink(out);
  return filter(source, sink, make_pipeline, options, execution);
}

}  // namespace escpipe::records
