#include "tools/archive/extract/page_writer.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "engine/core/utf8.hpp"
#include "engine/core/wording.hpp"
#include "tools/archive/result_checks.hpp"

namespace escpipe::archive {
namespace {

using records::BadRecord;
using records::OnError;
using FieldKind = PageField::Kind;

constexpr std::size_t result_step_size = 256 * 1024;

bool has_characters(std::string_view text, std::size_t count) {
  const std::string_view start =
      text.substr(0, std::min(text.size(), count) * Character::max_length);
  const auto starts_character = [](std::uint8_t byte) { return (byte & 0xC0) != 0x80; };
  return std::cmp_greater_equal(std::ranges::count_if(start, starts_character), count);
}

std::optional<std::string_view> unless_empty(std::string_view text) {
  return text.empty() ? std::nullopt : std::optional(text);
}

}  // namespace

PageWriter::PageWriter(const PageRequest& request)
    : request_(request),
      payloads_(request.options().max_record, ledger_),
      line_(request.options().max_record) {
  if (!request.reading()) return;
  page::PageReader::Wanted wanted = *request.reading();
  wanted.max_size = request.options().max_record;
  if (!request.options().languages.empty()) {
    wanted.accepts_language = [this](const std::optional<std::string>& declared) {
      return request_.accepts_language(language_of(declared, page_->message));
    };
  }
  wanted.resolve = [this](std::string_view link) {
    std::optional<std::string> url = resolve(link);
    // A long base makes much of a small page. The bound itself is the reader's to keep.
    resolved_ += url ? url->size() : 0;
    line_.expect(std::min(resolved_, request_.options().max_record));
    return url;
  };
  reader_.emplace(std::move(wanted));
}

std::string_view PageWriter::line_for(const Record& record, const PageOrigin& origin,
                                      const BeforeGrowing& before_growing) try {
  ++ledger_.counts.records;
  const auto leave_out = [&](LeftOut reason) {
    enter_left_out(reason, ledger_);
    return std::string_view();
  };
  const Message message(record);
  if (const auto reason = request_.rules_out(record, message)) return leave_out(*reason);
  const auto payload = payloads_.read(record, message, before_growing);
  if (const auto* const cause = std::get_if<Unreadable>(&payload)) {
    if (*cause == Unreadable::not_html) return leave_out(LeftOut::media_type);
    if (*cause == Unreadable::not_text && origin.is_named_page) refuse_unknown_binary();
    enter_unreadable(record, *cause, ledger_);
    return {};
  }

  const Page page{record, origin, message, std::get<Payload>(payload)};
  line_.start(before_growing);
  if (const auto reason = read(page)) return leave_out(*reason);
  const std::optional<records::Problem> fault = append_fields(page);
  const records::Place place =
      record.headers.text().empty() ? records::Place{} : records::Place::byte(record.offset);
  if (fault && !ledger_.reject({place, *fault}, request_.options().on_error)) return {};
  enter_page(ledger_);
  return line_.finish();
} catch (const JsonLine::TooLong&) {
  enter_unreadable(record, Unreadable::too_large, ledger_);
  return {};
}

std::string_view PageWriter::line_for(const PlainPage& page, std::string_view bytes,
                                      const BeforeGrowing& before_growing) {
  if (!page.is_from_directory) refuse_binary_file(bytes);
  const std::string type = content_type_of(page);
  std::vector<HeaderField> fields{{"WARC-Type", "resource"}, {"Content-Type", type}};
  if (!page.path.empty()) fields.push_back({"WARC-Record-ID", page.path});
  if (!page.url.empty()) fields.push_back({"WARC-Target-URI", page.url});
  const Record record{.headers = {"", std::move(fields)}, .length = bytes.size(), .block = bytes};
  return line_for(record, {.file = page.file, .is_named_page = !page.is_from_directory},
                  before_growing);
}

void PageWriter::pass_damage(const records::RecordError& fault) {
  ++ledger_.counts.records;
  const OnError policy = request_.options().on_error;
  ledger_.reject(fault, policy == OnError::keep ? OnError::skip : policy);
}

records::Ledger PageWriter::take_ledger() { return std::exchange(ledger_, {}); }

/// Says why its content leaves the page out, if it does.
std::optional<LeftOut> PageWriter::read(const Page& page) {
  page_ = &page;
  link_base_ = LinkBase::nothing;
  resolved_ = 0;
  if (reader_ && page.is_markup()) {
    using Outcome = page::PageReader::Outcome;
    const Outcome outcome = reader_->read(without_bom(page.payload.text), page.payload.served_as);
    if (outcome == Outcome::too_large) throw JsonLine::TooLong();
    if (outcome == Outcome::other_language) return LeftOut::lang;
  } else if (!request_.accepts_language(language_of(std::nullopt, page.message))) {
    return LeftOut::lang;
  }
  if (!has_enough_text(page)) return LeftOut::min_text;
  return std::nullopt;
}

bool PageWriter::has_enough_text(const Page& page) try {
  const std::optional<PageField>& field = request_.measured();
  return !field || has_characters(text_of(*field, page), request_.options().min_text);
} catch (const BadRecord&) {
  return true;  // The error policy decides, when the field is written.
}

/// For the fields that hold the result of a filter. Throws `BadRecord`.
std::string_view PageWriter::text_of(const PageField& field, const Page& page) {
  if (field.index && page.is_markup()) return reader_->result(*field.index);
  return field.make_pipeline ? run_pipeline(field, page.payload) : without_bom(page.payload.text);
}

std::optional<std::string> PageWriter::resolve(std::string_view link, bool follows_base) {
  const std::optional<std::string>& base = reader_->metadata().base;
  const LinkBase wanted = base && follows_base ? LinkBase::base_element : LinkBase::url;
  if (std::exchange(link_base_, wanted) != wanted) {
    links_.start(page_->record.uri(), *page_->payload.charset);
    if (wanted == LinkBase::base_element) links_.rebase(*base);
  }
  return links_.resolve(link);
}

/// A field whose pipeline rejects the page is null. Gives the first such fault.
std::optional<records::Problem> PageWriter::append_fields(const Page& page) {
  std::optional<records::Problem> fault;
  line_.open("{");
  for (const PageField& field : request_.fields()) {
    line_.key(field.key);
    try {
      append_value(field, page);
    } catch (const BadRecord& bad) {
      if (!fault) fault = bad.problem;
      line_.null();
    }
  }
  line_.close("}");
  return fault;
}

/// Appends nothing if it throws `BadRecord`.
void PageWriter::append_value(const PageField& field, const Page& page) {
  const HeaderBlock& headers = page.record.headers;
  const std::optional<HeaderBlock>& http = page.message.http;
  switch (field.kind) {
    case FieldKind::id: return append_bytes(headers.find("WARC-Record-ID"));
    case FieldKind::url: return append_bytes(page.record.uri(), true);
    case FieldKind::date: return append_date(headers.find("WARC-Date"));
    case FieldKind::charset: return line_.string(ascii::to_lower(page.payload.charset->name));
    case FieldKind::text:
    case FieldKind::main:
    case FieldKind::markdown:
    case FieldKind::pipeline: return line_.string(text_of(field, page));
    case FieldKind::lang:
      return append_bytes(
          language_of(page.is_markup() ? reader_->metadata().lang : std::nullopt, page.message));
    case FieldKind::file: return append_bytes(unless_empty(page.origin.file));
    case FieldKind::offset: return line_.number(page.origin.offset);
    case FieldKind::length: return line_.number(page.origin.length);
    case FieldKind::status:
      return http && page.message.status != 0 ? line_.number(page.message.status) : line_.null();
    case FieldKind::type:
      return append_bytes(unless_empty(ascii::to_lower(page.message.type.essence())));
    case FieldKind::digest: return append_bytes(headers.find("WARC-Payload-Digest"));
    case FieldKind::truncated: return line_.boolean(page.payload.is_truncated);
    case FieldKind::warc_header:
      return append_bytes(headers.text().empty() ? std::nullopt : headers.find(field.argument));
    case FieldKind::http_header:
      return append_bytes(http ? http->find(field.argument) : std::nullopt);
    default: return page.is_markup() ? append_from_markup(field, page) : line_.null();
  }
}

void PageWriter::append_from_markup(const PageField& field, const Page& page) {
  switch (field.kind) {
    case FieldKind::title: return line_.string(reader_->metadata().title);
    case FieldKind::links: return append_links(false);
    case FieldKind::anchors: return append_links(true);
    case FieldKind::canonical: {
      const std::optional<std::string>& link = reader_->metadata().canonical;
      return line_.string(link ? resolve(*link) : std::nullopt);
    }
    case FieldKind::meta: return line_.string(reader_->metadata().metas[*field.index]);
    default:
      scratch_ = page.payload.text;
      payloads_.relabel(scratch_, page.payload.served_as);
      return line_.string(scratch_);
  }
}

/// Bytes that are not UTF-8 become U+FFFD, or in a URL the escapes that mean the same.
void PageWriter::append_bytes(std::optional<std::string_view> value, bool is_url) {
  if (!value || records::is_utf8(*value)) return line_.string(value);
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
  line_.string(scratch_);
}

/// ARC writes YYYYMMDDhhmmss, sometimes without the seconds. WARC's dates are ISO 8601 already.
void PageWriter::append_date(std::optional<std::string_view> date) {
  if (!date || date->size() < 12 || !std::ranges::all_of(*date, ascii::is_digit)) {
    return append_bytes(date);
  }
  const auto two = [&](std::size_t at) {
    return at + 2 <= date->size() ? date->substr(at, 2) : "00";
  };
  line_.string(fmt::format("{}{}-{}-{}T{}:{}:{}Z", two(0), two(2), two(4), two(6), two(8), two(10),
                           two(12)));
}

void PageWriter::append_links(bool as_anchors) {
  const page::AnchorList& anchors = reader_->anchors();
  line_.open("[");
  for (std::size_t index = 0; index < anchors.size(); ++index) {
    const page::Anchor anchor = anchors[index];
    const std::optional<std::string> url = resolve(anchor.link, anchor.follows_base);
    if (!url) continue;
    if (!as_anchors) {
      line_.string(url);
      continue;
    }
    line_.open("{");
    line_.member("url", url);
    line_.member("text", anchor.text);
    line_.member("rel", anchor.rel);
    line_.close("}");
  }
  line_.close("]");
}

std::string_view PageWriter::run_pipeline(const PageField& field, const Payload& payload) {
  const std::pair key(&field, payload.served_as);
  if (!pipelines_.contains(key)) {
    pipelines_.emplace(key, field.make_pipeline(payload_constraints(payload.served_as)));
  }
  Pipeline& pipeline = pipelines_.at(key);
  try {
    check_strictly(payload, field.make_pipeline);
    pipeline.reset();
    result_.clear();
    Step step;
    for (std::string_view rest = without_bom(payload.text); step.status != Status::done;) {
      step = pipeline.step(rest, result_.room(result_step_size), true);
      if (step.status == Status::error) refuse_rejected(pipeline);
      rest.remove_prefix(step.consumed);
      piped_ += step.consumed;
      result_.commit(step.produced);
      line_.expect(result_.size());
    }
    check_utf8(result_.view(), pipeline.traits());
  } catch (const BadRecord& bad) {
    throw in_field(quote(field.key), bad);
  }
  return result_.view();
}

}  // namespace escpipe::archive
