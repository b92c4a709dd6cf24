#include "tools/archive/extract/page_request.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

#include "engine/core/wording.hpp"
#include "engine/records/charset_guard.hpp"
#include "tools/archive/extract/link_resolver.hpp"
#include "tools/archive/http/payload.hpp"

namespace escpipe::archive {
namespace {

/// By `PageField::Kind`.
constexpr auto page_field_names = std::to_array<std::string_view>(
    {"id",     "url",     "date", "charset",   "title",     "text",      "main",     "markdown",
     "links",  "anchors", "lang", "canonical", "meta:NAME", "html",      "file",     "offset",
     "length", "status",  "type", "digest",    "truncated", "warc:NAME", "http:NAME"});
static_assert(page_field_names.size() == static_cast<std::size_t>(PageField::Kind::pipeline));

PageField parse_named_field(const std::string& text) {
  std::string_view argument = text;
  std::string name(take_until(argument, ':'));
  if (name != text) name += ":NAME";
  const auto found = std::ranges::find(page_field_names, name);
  if (found == page_field_names.end()) {
    const std::vector<std::string> known(page_field_names.begin(), page_field_names.end());
    throw UsageError(unknown_word("field", text, known));
  }
  if (name.ends_with(":NAME") && argument.empty()) {
    throw UsageError(fmt::format("the field {} needs a name after its ':'", quote(text)));
  }
  return {static_cast<PageField::Kind>(found - page_field_names.begin()), text,
          std::string(argument)};
}

PageField parse_pipeline_field(std::string_view text, const Catalogue& catalogue) {
  const std::string_view key = take_until(text, '=');
  PipelineFactory make = [&catalogue, pipeline = std::string(text)](const Constraints& asked) {
    return catalogue.build(pipeline, asked);
  };
  make(payload_constraints(ServedAs::html));
  return {PageField::Kind::pipeline, std::string(key), std::string(text), std::move(make)};
}

PageField parse_page_field(const std::string& text, const Catalogue& catalogue) {
  PageField field = text.find('=') == std::string::npos ? parse_named_field(text)
                                                        : parse_pipeline_field(text, catalogue);
  if (field.key.empty() || !records::is_utf8(field.key)) {
    throw UsageError(fmt::format("the field {} needs a name in UTF-8", quote(text)));
  }
  return field;
}

std::string as_language_tag(std::string_view written) {
  std::string tag = ascii::to_lower(ascii::trim(written));
  std::ranges::replace(tag, '_', '-');
  return tag;
}

std::string parse_language(std::string_view written) {
  static constexpr ByteSet allowed = ascii::alphanumerics | ByteSet("-");
  std::string tag = as_language_tag(written);
  if (tag.empty() || tag.starts_with('-') || tag.ends_with('-') ||
      !std::ranges::all_of(tag, [](char byte) { return allowed.contains(byte); })) {
    throw UsageError(fmt::format("{} is no language, such as ja, pt-br or none", quote(written)));
  }
  return tag;
}

void check_base_url(const std::string& url) {
  LinkResolver links;
  links.start(std::nullopt);
  if (records::is_utf8(url) && links.resolve(url)) return;
  throw UsageError(fmt::format("the base URL {} is no http or https URL", quote(url)));
}

}  // namespace

std::span<const std::string_view> field_names() { return page_field_names; }

PageRequest::PageRequest(ExtractOptions options, const Catalogue& catalogue)
    : options_(std::move(options)) {
  if (options_.fields.empty()) options_.fields = {"id", "url", "date", "title", "text"};
  for (const std::string& text : options_.fields) {
    PageField field = parse_page_field(text, catalogue);
    if (std::ranges::count(fields_, field.key, &PageField::key) > 0) {
      throw UsageError(fmt::format("the field {} is chosen twice", quote(field.key)));
    }
    fields_.push_back(std::move(field));
  }
  for (PageField& field : fields_) plan_reading(field);

  if (options_.min_text > 0) {
    auto field = std::ranges::find(fields_, "main", &PageField::key);
    if (field == fields_.end()) field = std::ranges::find(fields_, "text", &PageField::key);
    measured_ = field == fields_.end() ? parse_named_field("text") : *field;
    if (field == fields_.end()) plan_reading(*measured_);
  }
  for (std::string& language : options_.languages) language = parse_language(language);
  if (!options_.languages.empty()) wanted();
  if (options_.base_url) check_base_url(*options_.base_url);
}

void PageRequest::plan_reading(PageField& field) {
  const auto extract = [&](std::optional<page::Extraction> extraction) {
    if (!extraction) return;
    field.index = wanted().extractions.size();
    wanted().extractions.push_back(std::move(*extraction));
  };
  switch (field.kind) {
    using enum PageField::Kind;
    case text: return extract(page::extraction_of("html-text"));
    case main: return extract(page::extraction_of("html-text:main"));
    case markdown: {
      std::optional<page::Extraction> extraction = page::extraction_of("html-markdown:main");
      extraction->resolves_links = true;
      return extract(std::move(extraction));
    }
    case pipeline: return extract(page::extraction_of(field.argument));
    case links: wanted().links = true; break;
    case anchors: wanted().anchors = true; break;
    case meta:
      field.index = wanted().meta_names.size();
      wanted().meta_names.push_back(field.argument);
      break;
    case title:
    case lang:
    case canonical: wanted(); break;
    default: break;
  }
}

bool PageRequest::accepts_language(const std::optional<std::string>& language) const {
  // Basic filtering, by RFC 4647, section 3.3.1.
  const auto matches = [&](const std::string& range) {
    if (range == "none") return !language;
    return language && (*language + '-').starts_with(range + '-');
  };
  return options_.languages.empty() || std::ranges::any_of(options_.languages, matches);
}

std::optional<LeftOut> PageRequest::rules_out(const Record& record, const Message& message) const {
  const bool is_conversion = record.is("conversion");
  if (!is_conversion && !record.is("response") && !record.is("resource")) {
    return record.is("revisit") ? LeftOut::revisit : LeftOut::record_type;
  }
  if (!options_.statuses.empty() && std::ranges::count(options_.statuses, message.status) == 0) {
    return LeftOut::status;
  }
  const ServedAs type = message.served_as();
  const bool is_markup = type == ServedAs::html || type == ServedAs::xml;
  if (is_conversion ? type == ServedAs::plain_text : is_markup || message.has_long_headers) {
    return std::nullopt;
  }
  return LeftOut::media_type;
}

std::optional<std::string> language_of(const std::optional<std::string>& declared,
                                       const Message& message) {
  const std::string_view in_page = declared ? std::string_view(*declared) : "";
  const std::string_view in_http =
      message.http ? message.http->find("Content-Language").value_or("") : "";
  for (std::string_view list : {in_page, in_http}) {
    while (!list.empty()) {
      if (std::string tag = as_language_tag(take_until(list, ',')); !tag.empty()) return tag;
    }
  }
  return std::nullopt;
}

}  // namespace escpipe::archive
