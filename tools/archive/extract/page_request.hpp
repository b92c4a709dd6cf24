// Which pages an extraction writes, and with which fields.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <escpipe/catalogue.hpp>
#include <escpipe/record_policy.hpp>

#include "filters/page/extract/page_reading.hpp"
#include "tools/archive/extract/page_counts.hpp"
#include "tools/archive/http/message.hpp"

namespace escpipe::archive {

/// As help lists them: "url", "meta:NAME" and so on.
std::span<const std::string_view> field_names();

struct ExtractOptions {
  /// Each is one of `field_names()`, or NAME=PIPELINE. None means id, url, date, title and text.
  std::vector<std::string> fields;
  /// For broken framing, and for a page that a field's pipeline rejects. `keep` writes that page
  /// with null for the field.
  records::OnError on_error = records::OnError::fail;
  /// Of a record, its payload, and its line.
  std::size_t max_record = records::default_max_record;

  /// These four mean what they do in `jobs::Settings`.
  std::vector<std::string> languages;
  std::vector<unsigned> statuses = {200};
  std::size_t min_text = 0;
  std::optional<std::string> base_url;
};

/// One key of the JSON.
struct PageField {
  /// All but the last are in the order of `field_names()`.
  enum class Kind {
    id,
    url,
    date,
    charset,
    title,
    text,
    main,
    markdown,
    links,
    anchors,
    lang,
    canonical,
    meta,
    html,
    file,
    offset,
    length,
    status,
    type,
    digest,
    truncated,
    warc_header,
    http_header,
    pipeline,
  };

  Kind kind;
  std::string key;
  /// What follows the ':' of "http:NAME" and the like, or the '=' of NAME=PIPELINE.
  std::string argument;
  /// Only for `Kind::pipeline`.
  PipelineFactory make_pipeline;
  /// Among the extractions or the meta names of `PageRequest::reading`, if it is one of them.
  std::optional<std::size_t> index;
};

/// The options, parsed and checked. Threads may share it.
class PageRequest {
 public:
  /// `catalogue` must outlive it. Throws `UsageError`.
  PageRequest(ExtractOptions options, const Catalogue& catalogue);

  const ExtractOptions& options() const { return options_; }
  std::span<const PageField> fields() const { return fields_; }
  /// The field whose characters `min_text` counts. It need not be one that is written.
  const std::optional<PageField>& measured() const { return measured_; }

  /// What the one reading of a page must give. Nothing if no page has to be read.
  const std::optional<page::PageReader::Wanted>& reading() const { return reading_; }

  /// Why the headers of a record, of which the start is at hand, rule out a page.
  std::optional<LeftOut> rules_out(const Record& record, const Message& message) const;
  bool may_give_page(const Record& record) const { return !rules_out(record, Message(record)); }

  /// `language` is as `language_of` gives it.
  bool accepts_language(const std::optional<std::string>& language) const;

 private:
  void plan_reading(PageField& field);
  page::PageReader::Wanted& wanted() { return reading_ ? *reading_ : reading_.emplace(); }

  ExtractOptions options_;
  std::vector<PageField> fields_;
  std::optional<PageField> measured_;
  std::optional<page::PageReader::Wanted> reading_;
};

/// The first tag of what a page declares, or else of HTTP's Content-Language, as "pt-br" is
/// spelled.
std::optional<std::string> language_of(const std::optional<std::string>& declared,
                                       const Message& message);

}  // namespace escpipe::archive
