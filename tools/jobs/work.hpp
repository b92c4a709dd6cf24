// What is done to one input: the only place that knows of streams, record formats and extraction.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include <escpipe/jobs.hpp>

#include "engine/parallel/blocks.hpp"
#include "engine/records/format.hpp"
#include "tools/archive/extract/extract.hpp"
#include "tools/jobs/input.hpp"
#include "tools/jobs/listing.hpp"

namespace escpipe::jobs {

/// The engine's formats, and WARC.
std::vector<records::FormatType> formats();

/// How an input stands in its job.
struct InputContext {
  std::string path;
  /// Null unless it was listed as a file.
  const Entry* entry = nullptr;
  /// It is `Files::text`: one value, which is neither compressed nor UTF-16.
  bool is_text = false;
  /// Of the inputs that share its output.
  bool first = true;
  bool last = true;
  bool in_place = false;
  /// None means that of the input.
  std::optional<io::Compression> compression;
};

/// Threads may share it, for different inputs.
class Work {
 public:
  /// Throws `UsageError`. `settings` must outlive it.
  explicit Work(const Settings& settings);

  records::Outcome run(Input& input, Sink& sink, const InputContext& placement,
                       const Warn& warn) const;

  const parallel::Threads& threads() const { return threads_; }
  /// Each record of those has a compressed member of its own.
  bool writes_archives() const { return format_ && format_->is_binary; }
  /// Null unless the task is to extract.
  const archive::PageRequest* page_request() const {
    return extraction_ ? &extraction_->request() : nullptr;
  }

 private:
  void check_filtering() const;
  archive::PlainPage as_plain_page(const InputContext& placement) const;
  Constraints prepare_text(Input& input, const InputContext& placement, const Warn& warn) const;
  void look_for_container(Input& input, const InputContext& placement, const Warn& warn) const;
  parallel::StageTotals filter_stream(Input& input, Sink& sink, const parallel::Plan& plan,
                                      const Constraints& known,
                                      parallel::CharsetCensus* census) const;
  records::Request request(const Constraints& known) const;

  const Settings& settings_;
  parallel::Threads threads_;
  /// With neither, each input is one stream.
  std::optional<records::FormatType> format_;
  std::optional<archive::Extraction> extraction_;
};

}  // namespace escpipe::jobs
