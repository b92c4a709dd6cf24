#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <escpipe/escpipe.hpp>

#include "engine/io/memory.hpp"
#include "tools/archive/archive.hpp"
#include "tools/archive/text_codec.hpp"

namespace escpipe::fuzz {

inline constexpr std::size_t max_record = 1 << 16;

struct FilteredArchive {
  std::string output;
  /// Nothing if the framing is broken.
  std::optional<warc::Report> report;
};

inline FilteredArchive filter_archive(std::string_view archive, std::size_t block_size = 4096,
                                      std::vector<std::string> headers = {}) {
  const warc::Settings settings{
      .make_pipeline = [](const Constraints& asked) { return make_pipeline("html-decode", asked); },
      .make_codec = payload::make_text_codec,
      .headers = std::move(headers),
      .on_error = records::OnError::keep,
      .max_record = max_record};
  io::MemorySource source(archive);
  io::StringSink sink;
  try {
    warc::Report report = warc::filter_archive(source, sink, {.block_size = block_size}, settings);
    return {sink.text(), std::move(report)};
  } catch (const warc::RecordError&) {
    return {sink.text(), std::nullopt};
  }
}

}  // namespace escpipe::fuzz
