#include "tools/archive/archive.hpp"

#include <algorithm>
#include <optional>
#include <span>

#include "engine/core/wording.hpp"
#include "tools/archive/cutter.hpp"
#include "tools/archive/rewriter.hpp"

namespace escpipe::warc {
namespace {

/// Turns a failure to read into the end of the input, so that the record it falls in can be named.
class EndingSource final : public Source {
 public:
  explicit EndingSource(Source& inner) : inner_(inner) {}

  std::size_t read(std::span<char> into) override {
    try {
      const std::size_t size = failure_ ? 0 : inner_.read(into);
      offset_ += size;
      return size;
    } catch (const IoError& error) {
      failure_ = error.what();
      return 0;
    }
  }
  bool ready() override { return failure_ || inner_.ready(); }

  const std::optional<std::string>& failure() const { return failure_; }
  std::uint64_t offset() const { return offset_; }

 private:
  Source& inner_;
  std::optional<std::string> failure_;
  std::uint64_t offset_ = 0;
};

}  // namespace

Constraints Settings::constraints() const {
  // A header's value is UTF-8 without controls, but for the tab (WARC 1.1, section 4).
  constexpr ByteSet controls = (ByteSet::range(0x00, 0x1F) | ByteSet("\x7F")) - ByteSet("\t");
  return {.keep = headers.empty() ? ByteSet() : controls,
          .input_is_utf8 = headers.empty(),
          .output_must_be_utf8 = true,
          .whole_values = true};
}

void Settings::check() const {
  for (const std::string& name : headers) {
    if (name.empty() || name.find_first_of(": \t\r\n") != std::string::npos) {
      throw UsageError(quote(name) + " is not the name of a WARC header, such as WARC-Target-URI");
    }
    if (ascii::equal_ignoring_case(name, "Content-Length")) {
      throw UsageError("Content-Length frames a WARC record and cannot be filtered");
    }
  }
  make_pipeline(constraints());
}

Report& Report::operator+=(const Report& other) {
  counts += other.counts;
  if (first_fault.empty()) first_fault = other.first_fault;
  for (std::size_t i = 0; i < unreadable.size(); ++i) unreadable[i] += other.unreadable[i];
  headers_met.resize(std::max(headers_met.size(), other.headers_met.size()));
  for (std::size_t i = 0; i < other.headers_met.size(); ++i) headers_met[i] += other.headers_met[i];
  stages.add(other.stages);
  return *this;
}

Report filter_archive(Source& source, Sink& sink, parallel::Plan plan, const Settings& settings) {
  const std::unique_ptr<const PayloadCodec> codec = settings.make_codec();
  Cutter cutter([&](const Record& record) { return needs_whole_block(record, settings, *codec); });
  EndingSource input(source);
  const auto refuse_truncation = [&] {
    if (const auto offset = cutter.truncated_record()) {
      throw RecordError(*offset, input.failure().value_or("the archive is truncated"));
    }
  };
  const auto cut = [&](const parallel::Pending& pending) {
    const parallel::Cut next = cutter.cut(pending);
    if (next.size == 0) refuse_truncation();
    return next;
  };

  Ledger total;
  total.report.headers_met.resize(settings.headers.size());
  plan.members = parallel::Members::marked;
  parallel::run_blocks(input, sink, plan, cut,
                       [&] { return std::make_unique<Rewriter>(settings, total); });
  refuse_truncation();
  if (input.failure()) {
    throw IoError("between records, at byte " + std::to_string(input.offset()) + ": " +
                  *input.failure());
  }
  return total.report;
}

}  // namespace escpipe::warc
