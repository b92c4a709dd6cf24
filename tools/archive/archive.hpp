// Filters the text payloads of a WARC file, or some of its headers, and leaves it valid.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include <escpipe/catalogue.hpp>
#include <escpipe/io.hpp>
#include <escpipe/record_policy.hpp>

#include "engine/parallel/blocks.hpp"
#include "engine/parallel/stage_totals.hpp"
#include "tools/archive/payload_codec.hpp"

namespace escpipe::warc {

struct Settings {
  PipelineFactory make_pipeline;
  std::function<std::unique_ptr<PayloadCodec>()> make_codec;
  /// The names of the WARC headers to filter. If there are none, payloads are filtered.
  std::vector<std::string> headers;
  /// For a record that the pipeline rejects. Broken framing always fails.
  records::OnError on_error = records::OnError::fail;
  /// The largest block, and the largest decoded payload, that is filtered.
  std::size_t max_record = records::default_max_record;

  Constraints constraints() const;

  /// Throws `UsageError`.
  void check() const;
};

struct Report {
  records::Counts counts;
  /// Where the first record that was kept or skipped is, and why.
  std::string first_fault;
  /// By `Unreadable`.
  std::array<std::uint64_t, unreadable_names.size()> unreadable{};
  /// How often each of `Settings::headers` was met.
  std::vector<std::uint64_t> headers_met;
  parallel::StageTotals stages;

  Report& operator+=(const Report& other);
};

/// `source` is uncompressed. Each record of a compressed output is one member. On a fault, writes
/// the records before it and throws `RecordError` or `IoError`.
Report filter_archive(Source& source, Sink& sink, parallel::Plan plan, const Settings& settings);

}  // namespace escpipe::warc
