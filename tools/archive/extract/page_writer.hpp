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
  /// It is a file that was named as a page, so it is an error if it holds no text.
  bool is_named_page = false;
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

  /// How many bytes of pages have gone into a tokenizer or a field's own pipeline.
  std::uint64_t bytes_parsed() const { return (reader_ ? reader_->tokenized() : 0) + piped_; }

 private:
  struct Page {
    const Record& record;
    const PageOrigin& origin;
    const Message& message;
    const Payload& payload;

    /// False for plain text, which has no title, links and so on.
    bool is_markup() const { return payload.served_as != ServedAs::plain_text; }
  };

  /// What `links_` has been told of the page.
  enum class LinkBase { nothing, url, base_element };

  std::optional<LeftOut> read(const Page& page);
  bool has_enough_text(const Page& page);
  std::string_view text_of(const PageField& field, const Page& page);
  std::string_view run_pipeline(const PageField& field, const Payload& payload);
  std::optional<std::string> resolve(std::string_view link, bool follows_base = true);

  std::optional<records::Problem> append_fields(const Page& page);
  void append_value(const PageField& field, const Page& page);
  void append_from_markup(const PageField& field, const Page& page);
  void append_bytes(std::optional<std::string_view> value, bool is_url = false);
  void append_date(std::optional<std::string_view> date);
  void append_links(bool as_anchors);

  const PageRequest& request_;
  records::Ledger ledger_;
  PayloadReader payloads_;
  std::optional<page::PageReader> reader_;
  /// The one that is being written, for what `reader_` asks about it.
  const Page* page_ = nullptr;
  LinkResolver links_;
  LinkBase link_base_ = LinkBase::nothing;
  /// The size of the links that `reader_` has had resolved for this page.
  std::size_t resolved_ = 0;
  std::uint64_t piped_ = 0;
  std::map<std::pair<const PageField*, ServedAs>, Pipeline> pipelines_;
  std::string scratch_;
  io::Buffer result_;
  JsonLine line_;
};

}  // namespace escpipe::archive
