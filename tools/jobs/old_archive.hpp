// DEPRECATED: stands for tools/archive until that has a row of the table of formats.
#pragma once

#if __has_include("tools/archive/extract.hpp")
#include "tools/archive/archive.hpp"
#include "tools/archive/extract.hpp"
namespace escpipe::jobs {
namespace archive = escpipe::archive;
}
#else
#include <numeric>

#include "engine/core/wording.hpp"
#include "engine/records/format.hpp"
#include "tools/archive/archive.hpp"
#include "tools/archive/text_codec.hpp"

namespace escpipe::jobs::archive {

inline std::uint64_t unreadable_count(const warc::Report& report) {
  return std::reduce(report.unreadable.begin(), report.unreadable.end());
}

/// Every record is changed, copied, unreadable, kept or skipped.
inline std::vector<records::Tally> tallies(const warc::Report& report) {
  const records::Counts& counts = report.counts;
  const std::uint64_t unreadable = unreadable_count(report);
  std::vector<records::Tally> tallies{
      {"records", "total", counts.records},
      {"records", "changed", counts.changed},
      {"records", "copied",
       counts.records - counts.changed - unreadable - counts.kept - counts.skipped},
      {"records", "bad", counts.kept + counts.skipped},
      {"records", "kept", counts.kept},
      {"records", "skipped", counts.skipped},
      {"records", "unreadable", unreadable}};
  for (std::size_t i = 0; i < report.unreadable.size(); ++i) {
    tallies.push_back({"records", std::string(warc::unreadable_names[i]), report.unreadable[i]});
  }
  return tallies;
}

/// "2 broken coding, 1 too large"
inline std::string causes(const warc::Report& report) {
  std::string text;
  for (std::size_t i = 0; i < report.unreadable.size(); ++i) {
    if (report.unreadable[i] == 0) continue;
    text += (text.empty() ? "" : ", ") + std::to_string(report.unreadable[i]) + " ";
    text += warc::unreadable_names[i];
  }
  std::ranges::replace(text, '_', ' ');
  return text;
}

inline std::vector<records::Problem> warnings(const warc::Report& report,
                                              const warc::Settings& settings) {
  std::vector<records::Problem> lines;
  const records::Counts& counts = report.counts;
  if (const std::uint64_t unreadable = unreadable_count(report)) {
    lines.push_back(
        {"copied " + records::count_of(unreadable, "unreadable payload") + ": " + causes(report)});
  }
  if (counts.kept + counts.skipped > 0) {
    lines.push_back({(counts.kept > 0 ? "kept " : "skipped ") +
                     records::count_of(counts.kept + counts.skipped, "bad record") +
                     ", starting with the " + report.first_fault});
  }
  for (std::size_t i = 0; i < settings.headers.size(); ++i) {
    if (counts.records > 0 && report.headers_met[i] == 0) {
      lines.push_back({"no record has the header " + quote(settings.headers[i])});
    }
  }
  return lines;
}

inline warc::Settings settings_of(const records::Request& request) {
  return {request.make_pipeline, payload::make_text_codec, request.options.fields,
          request.options.on_error, request.options.max_record};
}

inline const records::FormatType warc_format{
    .name = "warc",
    .is_binary = true,
    .check = [](const records::Request& request) { settings_of(request).check(); },
    .run =
        [](const records::Request& request, Source& source, Sink& sink,
           const parallel::Plan& plan) {
          const warc::Report report =
              warc::filter_archive(source, sink, plan, settings_of(request));
          return records::Outcome{
              {}, report.stages, tallies(report), warnings(report, settings_of(request))};
        }};

inline std::string_view archive_kind(std::string_view bytes) {
  return bytes.starts_with("WARC/1.") ? "WARC" : bytes.starts_with("filedesc://") ? "ARC" : "";
}
inline bool is_archive_or_page(std::string_view) { return false; }
inline std::string_view without_archive_suffix(std::string_view name) { return name; }
inline std::vector<std::string> field_names() { return {}; }

struct ExtractOptions {
  std::vector<std::string> fields;
  records::OnError on_error;
  std::size_t max_record;
};

struct Extraction {
  Extraction(const ExtractOptions&, const Catalogue&) {
    throw UsageError("extraction is not built yet");
  }
  records::Outcome run(Source&, Sink&, const parallel::Plan&,
                       const std::pair<std::string, std::string>&) const {
    return {};
  }
};

}  // namespace escpipe::jobs::archive
#endif
