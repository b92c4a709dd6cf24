#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include <escpipe/escpipe.hpp>

#include "engine/io/memory.hpp"
#include "engine/records/charset_guard.hpp"
#include "tools/archive/extract/extract.hpp"
#include "tools/archive/rewrite/archive.hpp"

namespace escpipe::fuzz {

inline constexpr std::size_t max_record = 1 << 16;

struct ArchiveResult {
  std::string output;
  /// Nothing if the run failed.
  std::optional<records::Outcome> outcome;

  std::uint64_t count(std::string_view name) const {
    return std::ranges::find(outcome->tallies, name, &records::Tally::name)->count;
  }
};

template <class Run>
ArchiveResult result_of(std::string_view archive, const Run& run) {
  io::MemorySource source(archive);
  io::StringSink sink;
  try {
    records::Outcome outcome = run(source, sink);
    return {sink.text(), std::move(outcome)};
  } catch (const records::RecordError&) {
    return {sink.text(), std::nullopt};
  }
}

inline ArchiveResult filter_archive(std::string_view archive, std::size_t block_size = 4096,
                                    records::Options options = {}) {
  options.max_record = max_record;
  const records::Request request(archive::warc_format, options, [](const Constraints& asked) {
    return make_pipeline("html-decode", asked);
  });
  return result_of(archive, [&](Source& source, Sink& sink) {
    return records::run(request, source, sink, {.block_size = block_size});
  });
}

/// Aborts unless the output is UTF-8.
inline ArchiveResult extract_archive(std::string_view archive, std::size_t block_size = 4096) {
  static const archive::Extraction extraction(
      {{"id", "url", "date", "title", "text", "links"}, records::OnError::skip, max_record},
      builtin_catalogue());
  ArchiveResult result = result_of(archive, [&](Source& source, Sink& sink) {
    return extraction.run(source, sink, {.block_size = block_size}, {});
  });
  if (!records::is_utf8(result.output)) std::abort();
  return result;
}

}  // namespace escpipe::fuzz
