#include "tools/archive/extract/link_resolver.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <utility>

#include "tools/archive/framing/header_block.hpp"
#include "tools/archive/result_checks.hpp"

namespace escpipe::archive {
namespace {

/// https://url.spec.whatwg.org/#concept-basic-url-parser, up to its state machine. In http and
/// https, a backslash before the query is a slash too.
std::string cleaned(std::string_view link) {
  const auto is_blank = [](unsigned char byte) { return byte <= ' '; };
  while (!link.empty() && is_blank(link.front())) link.remove_prefix(1);
  while (!link.empty() && is_blank(link.back())) link.remove_suffix(1);
  std::string text(link);
  std::erase_if(text, [](char byte) { return byte == '\t' || byte == '\n' || byte == '\r'; });
  const auto query =
      std::ranges::find_if(text, [](char byte) { return byte == '?' || byte == '#'; });
  std::replace(text.begin(), query, '\\', '/');
  return text;
}

/// In lower case. Empty for a relative link.
std::string scheme_of(std::string_view link) {
  constexpr ByteSet scheme_bytes = ascii::alphanumerics | ByteSet("+-.");
  const auto end =
      std::ranges::find_if_not(link, [&](char byte) { return scheme_bytes.contains(byte); });
  if (end == link.end() || *end != ':' || !ascii::is_letter(link.front())) return {};
  return ascii::to_lower({link.begin(), end});
}

bool is_http(std::string_view scheme) { return scheme == "http" || scheme == "https"; }

/// Takes all before the first of `stops` off `text`.
std::string_view take_before(std::string_view& text, const ByteSet& stops) {
  const std::string_view taken(
      text.begin(), std::ranges::find_if(text, [&](char byte) { return stops.contains(byte); }));
  text.remove_prefix(taken.size());
  return taken;
}

constexpr ByteSet ends_path("?#");
constexpr ByteSet ends_authority("/?#");

}  // namespace

void LinkResolver::start(std::optional<std::string_view> url, const charset::Charset& charset) {
  base_.reset();
  // The page's own URL was not written in the page.
  charset_ = &charset::utf8();
  if (url) rebase(*url);
  charset_ = &charset;
}

void LinkResolver::rebase(std::string_view href) {
  const std::string link = cleaned(href);
  const std::string scheme = scheme_of(link);
  // https://html.spec.whatwg.org/#set-the-frozen-base-url
  if (scheme == "data" || scheme == "javascript") return;
  if (!scheme.empty() && !is_http(scheme)) return base_.reset();
  std::optional<Resolved> url = parse(link);
  if (!url) return;

  std::string text = text_of(std::move(*url));
  text.resize(std::min(text.find('#'), text.size()));
  const std::size_t path_end = std::min(text.find('?'), text.size());
  std::vector<std::size_t> segments;
  for (std::size_t at = text.find("//") + 1; (at = text.find('/', at + 1)) < path_end;) {
    segments.push_back(at);
  }
  base_ = Base{std::move(text), std::move(segments), path_end};
}

std::optional<std::string> LinkResolver::resolve(std::string_view link) {
  std::optional<Resolved> url = parse(cleaned(link));
  if (!url || url->inherited + url->own.size() > max_size) return std::nullopt;
  return text_of(std::move(*url));
}

std::string LinkResolver::text_of(Resolved url) const {
  if (url.inherited > 0) url.own.insert(0, base_->text, 0, url.inherited);
  return std::move(url.own);
}

std::optional<LinkResolver::Resolved> LinkResolver::parse(std::string_view link) {
  const std::string written_scheme = scheme_of(link);
  const std::string_view base_scheme = base_ ? base_->scheme() : "";
  const std::string_view scheme = written_scheme.empty() ? base_scheme : written_scheme;
  if (!is_http(scheme)) return std::nullopt;
  if (!written_scheme.empty()) link.remove_prefix(scheme.size() + 1);

  Resolved url;
  const bool has_authority = scheme != base_scheme || link.starts_with("//");
  if (has_authority) {
    link.remove_prefix(std::min(link.find_first_not_of('/'), link.size()));
    url.own.append(scheme).append("://");
    if (!append_authority(take_before(link, ends_authority), scheme, url.own)) return std::nullopt;
  }

  const std::string normal = normalized(link);
  std::string_view rest = normal;
  const std::string_view path = take_before(rest, ends_path);
  if (has_authority || path.starts_with('/')) {
    if (!has_authority) url.inherited = base_->segments.front();
    append_path(path.substr(path.empty() ? 0 : 1), 0, url);
  } else if (!path.empty()) {
    url.inherited = base_->segments.back();
    append_path(path, base_->segments.size() - 1, url);
  } else {
    url.inherited = rest.starts_with('?') ? base_->path_end : base_->text.size();
  }
  url.own += rest;
  return url;
}

bool LinkResolver::append_authority(std::string_view authority, std::string_view scheme,
                                    std::string& out) {
  if (const std::size_t last = authority.rfind('@'); last != std::string_view::npos) {
    std::string credentials = normalizer_.apply(authority.substr(0, last));
    // An empty password loses its colon, and empty credentials their '@'.
    if (credentials.ends_with(':') && std::ranges::count(credentials, ':') == 1) {
      credentials.pop_back();
    }
    for (const char byte : credentials) byte == '@' ? out += "%40" : out += byte;
    if (!credentials.empty()) out += '@';
    authority.remove_prefix(last + 1);
  }

  const std::size_t colon =
      authority.find(':', authority.starts_with('[') ? authority.find(']') : 0);
  const std::optional<std::string> host = hosts_.parse(authority.substr(0, colon));
  if (!host) return false;
  out += *host;
  if (colon == std::string_view::npos || colon + 1 == authority.size()) return true;
  const std::uint64_t port = parse_number(authority.substr(colon + 1)).value_or(UINT64_MAX);
  if (port != (scheme == "http" ? 80U : 443U)) out += fmt::format(":{}", port);
  return port <= UINT16_MAX;
}

/// `path` has no first slash. Its ".." may take back the segments that `url` has of the base.
void LinkResolver::append_path(std::string_view path, std::size_t inherited_segments,
                               Resolved& url) const {
  const std::size_t start = url.own.size();
  for (bool is_last = false; !is_last;) {
    is_last = path.find('/') == std::string_view::npos;
    const std::string_view segment = take_until(path, '/');
    if (segment == ".." && url.own.size() > start) {
      url.own.resize(url.own.rfind('/'));
    } else if (segment == ".." && inherited_segments > 0) {
      url.inherited = base_->segments[--inherited_segments];
    }
    const bool is_dots = segment == "." || segment == "..";
    if (!is_dots || is_last) url.own += '/';
    if (!is_dots) url.own += segment;
  }
}

/// A path, query and fragment. Only the query is in the page's charset.
std::string LinkResolver::normalized(std::string_view rest) {
  if (charset_->is_utf8() || is_ascii(rest)) return normalizer_.apply(rest);
  if (!query_encoders_.contains(charset_)) {
    query_encoders_.emplace(
        charset_, make_pipeline(fmt::format("url-encode:set=query,charset={}", charset_->name)));
  }
  std::string encoded(take_before(rest, ends_path));
  encoded += query_encoders_.at(charset_).apply(take_before(rest, ByteSet("#")));
  return normalizer_.apply(encoded.append(rest));
}

}  // namespace escpipe::archive
