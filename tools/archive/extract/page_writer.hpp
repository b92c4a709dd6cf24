// The line of JSON that is written for one page.
#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include <escpipe/catalogue.hpp>
#include <escpipe/record_policy.hpp>

#include "engine/io/buffer.hpp"
#include "filters/page/extract/page_parts.hpp"
#include "tools/archive/extract/link_resolver.hpp"
#include "tools/archive/http/payload.hpp"

namespace escpipe::archive {

/// One key of the JSON.
struct PageField {
  /// All but the last are in the order of `field_names()`.
  enum class Kind { id, url, date, charset, title, text, links, html, pipeline };

  Kind kind;
  std::string name;
  /// Only for `Kind::pipeline`.
  PipelineFactory make_pipeline;
};

/// Whether a record, of which the start is at hand, holds a page.
bool is_page(const Record& record, const Message& message);

/// One thread at a time may use it.
class PageWriter {
 public:
  /// `fields` must outlive it.
  PageWriter(std::span<const PageField> fields, records::OnError on_error, std::size_t max_record);

  /// Counts the record. Gives its line, valid until the next call, or nothing if it is no page or
  /// is left out. Throws `RecordError` as the error policy has it.
  std::string_view line_for(const Record& record,
                            const PayloadReader::BeforeGrowing& before_growing);

  /// Counts what is no sound record. There is nothing of it to keep.
  void pass_damage(const records::RecordError& fault);

  records::Ledger take_ledger();

 private:
  struct Page {
    const Record& record;
    const Payload& payload;
    /// Null for plain text.
    const page::PageParts* parts;
  };

  void append_value(const PageField& field, const Page& page);
  void append_string(std::optional<std::string_view> text);
  void append_header(std::optional<std::string_view> value, bool is_url);
  void append_date(std::optional<std::string_view> date);
  void append_links(const Page& page);
  void append_html(const Payload& payload);
  void append_result(const PageField& field, const Payload& payload);

  std::span<const PageField> fields_;
  records::OnError on_error_;
  records::Ledger ledger_;
  PayloadReader payloads_;
  page::PartsReader::Wanted wanted_;
  page::PartsReader parts_;
  LinkResolver links_;
  std::map<std::pair<const PageField*, ServedAs>, Pipeline> pipelines_;
  std::string scratch_;
  io::Buffer line_;
};

}  // namespace escpipe::archive
