// The line of JSON that is written for one page.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include <escpipe/catalogue.hpp>

#include "filters/page/extract/page_reading.hpp"
#include "tools/archive/extract/json_line.hpp"
#include "tools/archive/extract/link_resolver.hpp"
#include "tools/archive/extract/page_request.hpp"
#include "tools/archive/extract/plain_page.hpp"
#include "tools/archive/http/payload.hpp"

namespace escpipe::archive {

/// Where a record is stored.
struct PageOrigin {
  /// PATH, or PATH#MEMBER. Empty if there is none.
  std::string_view file;
  std::optional<std::uint64_t> offset;
  std::optional<std::uint64_t> length;
};

/// One thread at a time may use it.
class PageWriter {
 public:
  using BeforeGrowing = PayloadReader::BeforeGrowing;

  /// `request` must outlive it.
  explicit PageWriter(const PageRequest& request);

  /// Counts the record. Gives its line, valid until the next call, or nothing if it is left out.
  /// Throws `RecordError` as the error policy has it.
  std::string_view line_for(const Record& record, const PageOrigin& origin,
                            const BeforeGrowing& before_growing);

  /// The same for bytes that are one page. A binary file is an error under any policy.
  std::string_view line_for(const PlainPage& page, std::string_view bytes,
                            const BeforeGrowing& before_growing);

  /// Counts what is no sound record. There is nothing of it to keep.
  void pass_damage(const records::RecordError& fault);

  records::Ledger take_ledger();

 private:
  struct Page {
    const Record& record;
    const PageOrigin& origin;
    const Message& message;
    const Payload& payload;
    /// Null for plain text.
    const page::PageReader* parts = nullptr;

    std::string_view text() const { return parts ? parts->result(0) : without_bom(payload.text); }
  };

  std::optional<LeftOut> read(Page& page);
  std::optional<records::Problem> append_fields(const Page& page);
  void append_value(const PageField& field, const Page& page);
  void append_bytes(std::optional<std::string_view> value, bool is_url = false);
  void append_date(std::optional<std::string_view> date);
  void append_links(const Page& page);
  void append_html(const Payload& payload);
  void append_result(const PageField& field, const Payload& payload);

  const PageRequest& request_;
  records::Ledger ledger_;
  PayloadReader payloads_;
  page::PageReader parts_;
  LinkResolver links_;
  std::map<std::pair<const PageField*, ServedAs>, Pipeline> pipelines_;
  std::string scratch_;
  io::Buffer result_;
  JsonLine line_;
};

}  // namespace escpipe::archive
