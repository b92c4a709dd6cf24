#include "tools/jobs/work.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "engine/core/ascii.hpp"
#include "engine/core/wording.hpp"
#include "engine/io/compression.hpp"
#include "engine/io/system.hpp"
#include "engine/parallel/stream.hpp"
#include "filters/charset/charset.hpp"
#include "tools/archive/binary_kinds.hpp"
#include "tools/archive/framing/file_kind.hpp"
#include "tools/archive/rewrite/archive.hpp"
#include "tools/jobs/charset_check.hpp"
#include "tools/jobs/destinations.hpp"

namespace escpipe::jobs {
namespace {

records::FormatType format_named(const std::string& name) {
  std::vector<std::string> names;
  for (const records::FormatType& format : formats()) {
    if (ascii::equal_ignoring_case(format.name, name)) return format;
    names.emplace_back(format.name);
  }
  throw UsageError(unknown_word("format", name, names));
}

/// Of a name that only starts like a reference, the `;` is left over.
bool is_html_reference(std::string_view text) {
  const std::string decoded = make_pipeline("html-decode").apply(text);
  return decoded == ";" || !decoded.ends_with(';');
}

/// Any text can be read as a page, but a table of pages is not one.
void warn_if_named_as_records(const std::string& path, const Warn& warn) {
  const std::string name = ascii::to_lower(without_compression_suffix(path));
  for (const std::string_view format : {"jsonl", "json", "csv", "tsv", "cdxj"}) {
    if (!name.ends_with(fmt::format(".{}", format))) continue;
    warn({.kind = Notice::Kind::other_format,
          .message =
              "extract takes a file of records for one page, but html-text can filter a field",
          .is_warning = true,
          .likely_format = std::string(format)});
  }
}

}  // namespace

std::vector<records::FormatType> formats() {
  std::vector all(records::formats().begin(), records::formats().end());
  all.push_back(archive::warc_format);
  return all;
}

Work::Work(const Settings& settings)
    : settings_(settings), threads_(settings.threads > 0 ? settings.threads : io::usable_cores()) {
  if (settings.encoding) charset::charset_for(*settings.encoding);
  if (settings.task == Task::extract) {
    if (!settings.pipeline.empty() || !settings.format.empty() ||
        settings.view != records::View::records) {
      throw UsageError("extraction takes no pipeline, format or view");
    }
    extraction_.emplace(
        archive::ExtractOptions{settings.fields, settings.on_error, settings.max_record,
                                settings.languages, settings.statuses, settings.min_text,
                                settings.base_url},
        *settings.catalogue);
    return;
  }
  if (!settings.format.empty()) {
    format_ = format_named(settings.format);
  } else if (settings.view == records::View::changes) {
    format_ = records::stream_by_line;
  }
  check_filtering();
}

void Work::check_filtering() const {
  if (!settings_.languages.empty() || settings_.statuses != Settings().statuses ||
      settings_.min_text > 0 || settings_.base_url) {
    throw UsageError("only extraction selects pages, or takes a base URL");
  }
  const Pipeline pipeline = settings_.catalogue->build(settings_.pipeline);
  if (const std::string_view written = pipeline.traits().output_charset;
      settings_.bom && !written.empty() && written != utf8_name) {
    throw UsageError(fmt::format("a UTF-8 byte order mark cannot start text in {}", written));
  }
  if (!format_) {
    if (!settings_.fields.empty() || settings_.view != records::View::records) {
      throw UsageError("fields and values need a format, to say what a record is");
    }
    return;
  }
  if (format_->is_binary &&
      (settings_.encoding || (settings_.bom && settings_.view == records::View::records))) {
    throw UsageError(
        fmt::format("{} is not text, so it has no encoding and no byte order mark", format_->name));
  }
  request({});
}

records::Outcome Work::run(Input& input, Sink& sink, const InputContext& placement,
                           const Warn& warn) const {
  const std::optional<io::RandomAccess> wacz =
      extraction_ && archive::is_wacz(placement.path) ? input.random_access() : std::nullopt;
  if (!wacz && !settings_.raw && !placement.is_text) {
    input.decompress();
    input.warn_of_misleading_name(warn);
  }
  const parallel::Plan plan{.threads = threads_,
                            .compression = placement.compression.value_or(input.compression()),
                            .max_output = settings_.max_output};
  if (settings_.bom && placement.first) sink.write(io::compress(plan.compression, utf8_bom));
  if (wacz) return extraction_->run_wacz(*wacz, sink, plan, as_plain_page(placement).file);
  if (extraction_) {
    const archive::PlainPage page = as_plain_page(placement);
    if (!page.is_from_directory) warn_if_named_as_records(page.path, warn);
    return extraction_->run(input.source(), sink, plan, page);
  }
  const Constraints known =
      format_ && format_->is_binary ? Constraints{} : prepare_text(input, placement, warn);
  CharsetCheck charsets(settings_, format_ ? &*format_ : nullptr, known, placement.in_place);
  records::Outcome outcome;
  if (format_) {
    records::Request wanted = request(known);
    wanted.input_name = placement.is_text ? "text" : input_name(placement.path);
    wanted.more_follows = !placement.last;
    wanted.max_output = settings_.max_output;
    wanted.is_reference = is_html_reference;
    wanted.census = charsets.census();
    outcome = records::run(wanted, input.source(), sink, plan);
  } else {
    outcome.stages = filter_stream(input, sink, plan, known, charsets.census());
  }
  input.warn_of_replacements(warn);
  if (std::optional<Notice> warning = charsets.verdict()) warn(std::move(*warning));
  return outcome;
}

archive::PlainPage Work::as_plain_page(const InputContext& placement) const {
  const Entry* const entry = placement.entry;
  archive::PlainPage page{.path = placement.path,
                          .file = entry && entry->is_under_root ? entry->kept_path : placement.path,
                          .is_from_directory = entry && entry->is_from_directory};
  // It counts as HTTP's label, which only the standard's spellings can be.
  if (settings_.encoding) page.charset = charset::charset_for(*settings_.encoding).name;
  if (settings_.base_url) {
    const bool has_name = entry && entry->path != "-";
    page.url = archive::url_of_saved_page(*settings_.base_url, has_name ? entry->kept_path : "");
  }
  return page;
}

/// Returns what the pipeline may then take for granted.
Constraints Work::prepare_text(Input& input, const InputContext& placement,
                               const Warn& warn) const {
  if (!placement.is_text && settings_.view == records::View::records) {
    look_for_container(input, placement, warn);
  }
  if (format_ && format_->declares_charset) {
    input.decode_document(settings_.encoding);
  } else if (!settings_.raw && !placement.is_text) {
    input.decode_text(settings_.encoding);
  } else if (settings_.encoding) {
    input.decode_from(*settings_.encoding);
  }
  if (!settings_.format.empty() && !settings_.raw && !input.converted()) {
    input.refuse_unmarked_utf16();
  }
  // The output has its mark already, or is past the place for one.
  const bool had_bom = (settings_.bom || (format_ && !placement.first)) && input.drop_bom();
  return {.input_is_utf8 = input.converted(),
          .whole_values = placement.is_text,
          .charset = input.converted() || had_bom ? utf8_name : ""};
}

void Work::look_for_container(Input& input, const InputContext& placement, const Warn& warn) const {
  using Holds = archive::BinaryKind::Holds;
  const std::optional<archive::BinaryKind> kind = archive::binary_kind(input.first_bytes());
  // To escape the bytes of an image or the like is a fair thing to ask.
  if (!kind || (kind->holds == Holds::other && !placement.in_place)) return;
  const bool has_other_way = kind->holds == Holds::records || kind->name == "Parquet";
  Notice notice{
      .kind = has_other_way ? Notice::Kind::other_format : Notice::Kind::other,
      .message = fmt::format("this is {} data, {}", kind->name,
                             placement.in_place ? "which filtering it as text would destroy"
                                                : "so the result may not be valid"),
      .is_warning = !placement.in_place,
      .likely_format = has_other_way ? ascii::to_lower(kind->name) : ""};
  if (placement.in_place) throw Failure(std::move(notice));
  warn(std::move(notice));
}

parallel::StageTotals Work::filter_stream(Input& input, Sink& sink, const parallel::Plan& plan,
                                          const Constraints& known,
                                          parallel::CharsetCensus* census) const {
  const auto make = [&] { return settings_.catalogue->build(settings_.pipeline, known); };
  // Where one pipeline must do it all, reading ahead for it is worth more than sharing the file.
  const auto file = make().traits().resets_at_line_feed ? input.as_shared_file() : std::nullopt;
  try {
    return file ? parallel::filter_file(*file, sink, plan, make, census)
                : parallel::filter_stream(input.source(), sink, plan, make, census);
  } catch (const DataError& error) {
    if (!input.converted() && input.compression() == io::Compression::none) throw;
    throw DataError(error.error(),
                    fmt::format("{} (bytes counted after {})", error.what(),
                                input.converted() ? "conversion to UTF-8" : "decompression"));
  }
}

records::Request Work::request(const Constraints& known) const {
  const auto make = [&settings = settings_](const Constraints& constraints) {
    return settings.catalogue->build(settings.pipeline, constraints);
  };
  return {*format_,
          {.fields = settings_.fields,
           .delimiter = settings_.delimiter,
           .header = settings_.header,
           .allow_formulas = settings_.allow_formulas,
           .on_error = settings_.on_error,
           .max_record = settings_.max_record,
           .view = settings_.view,
           .colour = settings_.colour},
          make,
          known};
}

}  // namespace escpipe::jobs
