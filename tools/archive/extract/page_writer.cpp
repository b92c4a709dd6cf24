#include "tools/archive/extract/page_writer.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "engine/core/utf8.hpp"
#include "engine/core/wording.hpp"
#include "engine/records/json/json_filter.hpp"
#include "tools/archive/result_checks.hpp"

namespace escpipe::archive {
namespace {

using records::BadRecord;
using records::OnError;
using Kind = PageField::Kind;

page::PartsReader::Wanted parts_for(std::span<const PageField> fields) {
  const auto has = [&](Kind kind) {
    return std::ranges::count(fields, kind, &PageField::kind) > 0;
  };
  return {.title = has(Kind::title), .text = has(Kind::text), .links = has(Kind::links)};
}

}  // namespace

bool is_page(const Record& record, const Message& message) {
  if (record.is("conversion")) return message.served_as() == ServedAs::plain_text;
  if (!record.is("response") && !record.is("resource")) return false;
  const ServedAs served_as = message.served_as();
  return message.status == 200 &&
         (served_as == ServedAs::html || served_as == ServedAs::xml || message.has_long_headers);
}

PageWriter::PageWriter(std::span<const PageField> fields, OnError on_error, std::size_t max_record)
    : fields_(fields),
      on_error_(on_error),
      payloads_(max_record, ledger_),
      wanted_(parts_for(fields)),
      parts_(wanted_) {}

std::string_view PageWriter::line_for(const Record& record,
                                      const PayloadReader::BeforeGrowing& before_growing) {
  ++ledger_.counts.records;
  const Message message(record);
  if (!is_page(record, message)) return {};
  const std::optional<Payload> payload = payloads_.read(record, message, before_growing);
  if (!payload) return {};

  const bool has_parts = payload->served_as != ServedAs::plain_text &&
                         (wanted_.title || wanted_.text || wanted_.links);
  const Page page{record, *payload,
                  has_parts ? &parts_.read(payload->text, payload->served_as) : nullptr};
  std::optional<records::Problem> fault;
  line_.clear();
  for (const PageField& field : fields_) {
    line_.append(line_.empty() ? "{" : ",");
    append_string(field.name);
    line_.append(":");
    try {
      append_value(field, page);
    } catch (const BadRecord& bad) {
      if (!fault) fault = bad.problem;
      append_string(std::nullopt);
    }
  }
  line_.append("}\n");

  const records::Place place =
      record.headers.text().empty() ? records::Place{} : records::Place::byte(record.offset);
  if (fault && !ledger_.reject({place, *fault}, on_error_)) return {};
  ledger_.tally("records", "pages");
  return line_.view();
}

void PageWriter::pass_damage(const records::RecordError& fault) {
  ++ledger_.counts.records;
  ledger_.reject(fault, on_error_ == OnError::keep ? OnError::skip : on_error_);
}

records::Ledger PageWriter::take_ledger() { return std::exchange(ledger_, {}); }

/// Appends nothing if it throws `BadRecord`.
void PageWriter::append_value(const PageField& field, const Page& page) {
  const HeaderBlock& headers = page.record.headers;
  switch (field.kind) {
    case Kind::id: return append_header(headers.find("WARC-Record-ID"), false);
    case Kind::url: return append_header(page.record.uri(), true);
    case Kind::date: return append_date(headers.find("WARC-Date"));
    case Kind::charset: return append_string(ascii::to_lower(page.payload.charset->name));
    case Kind::title: return append_string(page.parts ? page.parts->title : std::nullopt);
    case Kind::text:
      return append_string(page.parts ? page.parts->text : without_bom(page.payload.text));
    case Kind::links: return append_links(page);
    case Kind::html: return append_html(page.payload);
    case Kind::pipeline: return append_result(field, page.payload);
  }
}

void PageWriter::append_string(std::optional<std::string_view> text) {
  if (!text) return line_.append("null");
  line_.append("\"");
  records::escape_json(*text, line_);
  line_.append("\"");
}

/// Bytes that are not UTF-8 become U+FFFD, or in a URL the escapes that mean the same.
void PageWriter::append_header(std::optional<std::string_view> value, bool is_url) {
  if (!value || records::is_utf8(*value)) return append_string(value);
  scratch_.clear();
  for (std::string_view rest = *value; !rest.empty();) {
    const Character character = read_utf8(rest, true);
    const std::string_view bytes = rest.substr(0, character.length);
    rest.remove_prefix(bytes.size());
    if (character.kind == Character::valid) {
      scratch_ += bytes;
    } else if (is_url) {
      for (const std::uint8_t byte : bytes) scratch_ += fmt::format("%{:02X}", byte);
    } else {
      scratch_ += "\uFFFD";
    }
  }
  append_string(scratch_);
}

/// ARC writes YYYYMMDDhhmmss, sometimes without the seconds. WARC's dates are ISO 8601 already.
void PageWriter::append_date(std::optional<std::string_view> date) {
  if (!date || date->size() < 12 || !std::ranges::all_of(*date, ascii::is_digit)) {
    return append_header(date, false);
  }
  const auto two = [&](std::size_t at) {
    return at + 2 <= date->size() ? date->substr(at, 2) : "00";
  };
  append_string(fmt::format("{}{}-{}-{}T{}:{}:{}Z", two(0), two(2), two(4), two(6), two(8), two(10),
                            two(12)));
}

void PageWriter::append_links(const Page& page) {
  if (!page.parts) return append_string(std::nullopt);
  bool is_first = true;
  const auto append_each = [&](std::string_view links) {
    while (!links.empty()) {
      const std::optional<std::string> url = links_.resolve(take_until(links, '\n'));
      if (!url) continue;
      if (!std::exchange(is_first, false)) line_.append(",");
      append_string(url);
    }
  };
  const std::string_view links = page.parts->links;
  const std::size_t before_base = page.parts->base ? page.parts->links_before_base : links.size();
  line_.append("[");
  links_.start(page.record.uri());
  append_each(links.substr(0, before_base));
  if (page.parts->base) links_.rebase(*page.parts->base);
  append_each(links.substr(before_base));
  line_.append("]");
}

void PageWriter::append_html(const Payload& payload) {
  if (payload.served_as == ServedAs::plain_text) return append_string(std::nullopt);
  scratch_ = payload.text;
  payloads_.relabel(scratch_, payload.served_as);
  append_string(scratch_);
}

void PageWriter::append_result(const PageField& field, const Payload& payload) {
  const std::pair key(&field, payload.served_as);
  if (!pipelines_.contains(key)) {
    pipelines_.emplace(key, field.make_pipeline(payload_constraints(payload.served_as)));
  }
  Pipeline& pipeline = pipelines_.at(key);
  try {
    check_strictly(payload, field.make_pipeline);
    scratch_.clear();
    if (!pipeline.append_to(scratch_, without_bom(payload.text))) refuse_rejected(pipeline);
    check_utf8(scratch_, pipeline.traits());
  } catch (const BadRecord& bad) {
    throw in_field(quote(field.name), bad);
  }
  append_string(scratch_);
}

}  // namespace escpipe::archive
