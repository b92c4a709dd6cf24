#include <escpipe/records.hpp>

#include <algorithm>
#include <istream>
#include <ostream>

#include "engine/io/members/decompressed_source.hpp"
#include "engine/records/format.hpp"

namespace escpipe::records {
namespace {

/// Reads the stream's buffer, since only that can give what has come without waiting for more, and
/// it throws nothing at the end whatever `exceptions()` are set.
class StreamSource final : public Source {
 public:
  StreamSource(std::istream& in, bool answers_each_line)
      : in_(in), answers_each_line_(answers_each_line) {
    if (!in.rdbuf() || in.bad() || (in.fail() && !in.eof())) throw IoError(cannot_read);
    never_waits_ = in.rdbuf()->pubseekoff(0, std::ios::cur, std::ios::in) != std::streampos(-1);
  }

  std::size_t read(std::span<char> into) override try {
    std::streambuf& buffer = *in_.rdbuf();
    if (in_.eof()) return 0;
    if (buffer.sgetc() == eof) {
      in_.clear(in_.rdstate() | (std::ios::eofbit & ~in_.exceptions()));
      return 0;
    }
    const std::streamsize at_hand = never_waits_ ? std::ssize(into) : buffer.in_avail();
    if (at_hand > 0) return buffer.sgetn(into.data(), std::min(at_hand, std::ssize(into)));
    return answers_each_line_ ? read_line(buffer, into)
                              : buffer.sgetn(into.data(), std::ssize(into));
  } catch (const std::ios::failure&) {
    throw IoError(cannot_read);
  }

  bool ready() override { return never_waits_ || in_.eof() || in_.rdbuf()->in_avail() != 0; }

 private:
  static constexpr auto eof = std::char_traits<char>::eof();
  static constexpr const char* cannot_read = "cannot read the input stream";

  /// For a stream that does not tell what has come, as `std::cin` does not while it is
  /// synchronised.
  static std::size_t read_line(std::streambuf& buffer, std::span<char> into) {
    std::size_t size = 0;
    for (int c = 0; c != '\n' && size < into.size() && (c = buffer.sbumpc()) != eof;) {
      into[size++] = static_cast<char>(c);
    }
    return size;
  }

  std::istream& in_;
  bool answers_each_line_;
  bool never_waits_ = false;
};

class StreamSink final : public Sink {
 public:
  explicit StreamSink(std::ostream& out) : out_(out) {}

  void write(std::string_view bytes) override try {
    if (!out_.write(bytes.data(), std::ssize(bytes)).flush()) throw IoError(cannot_write);
  } catch (const std::ios::failure&) {
    throw IoError(cannot_write);
  }

 private:
  static constexpr const char* cannot_write = "cannot write the output stream";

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
  // Compressed, each answer would be a member of its own.
  StreamSource source(in, execution.compression == io::Compression::none);
  StreamSink sink(out);
  return filter(source, sink, make_pipeline, options, execution);
}

}  // namespace escpipe::records
