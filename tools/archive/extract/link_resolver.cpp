// Boost.URL resolves by RFC 3986. Links are first brought from what the URL Standard tolerates to
// that syntax, and the result to our spelling.

#include "tools/archive/extract/link_resolver.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/url/parse.hpp>
#include <boost/url/url.hpp>

#include <escpipe/escpipe.hpp>

#include "tools/archive/framing/header_block.hpp"

namespace escpipe::archive {
namespace {

namespace urls = boost::urls;

constexpr std::size_t npos = std::string_view::npos;

/// Boost refuses some of these where browsers take them, and respells escapes. So it is shown each
/// as '~' and its position here.
constexpr std::string_view masked = "~%[]#";

void append_masked(std::string_view text, std::string& out) {
  for (const char byte : text) {
    const std::size_t position = masked.find(byte);
    if (position != npos) out += '~';
    out += position == npos ? byte : static_cast<char>('0' + position);
  }
}

void append_unmasked(std::string_view text, std::string& out) {
  for (std::size_t i = 0; i < text.size(); ++i) {
    out += text[i] == '~' ? masked[text[++i] - '0'] : text[i];
  }
}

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

/// Nothing if it has no host, or one that holds what no host may.
std::optional<std::string> spell_authority(std::string_view authority, std::string_view scheme) {
  std::string_view host = authority.substr(authority.rfind('@') + 1);
  std::string spelled(authority.substr(0, authority.size() - host.size()));
  // Only the last '@' ends the credentials.
  while (spelled.find('@') != spelled.rfind('@')) spelled.replace(spelled.find('@'), 1, "%40");
  const std::size_t colon = host.find(':', host.starts_with('[') ? host.find(']') : 0);
  const std::string_view digits = colon == npos ? "" : host.substr(colon + 1);
  host = host.substr(0, colon);
  const std::optional<std::uint64_t> port = parse_number(digits);
  if (host.empty() || (!digits.empty() && port.value_or(UINT64_MAX) > UINT16_MAX))
    return std::nullopt;

  while (!host.empty()) {
    const bool is_escape = host.front() == '%';
    if (is_escape && host[1] < '8') return std::nullopt;
    const std::string_view part = host.substr(0, is_escape ? 3 : host.find('%'));
    spelled += is_escape ? std::string(part) : ascii::to_lower(part);
    host.remove_prefix(part.size());
  }
  if (port && *port != (scheme == "http" ? 80U : 443U)) spelled += fmt::format(":{}", *port);
  return spelled;
}

}  // namespace

struct LinkResolver::State {
  /// What Boost is to resolve, for a cleaned link. Nothing unless that leads to http or https.
  std::optional<std::string> reference_for(std::string_view link) {
    const std::string written_scheme = scheme_of(link);
    const std::string base_scheme = base ? std::string(base->scheme()) : "";
    const std::string& scheme = written_scheme.empty() ? base_scheme : written_scheme;
    if (!is_http(scheme)) return std::nullopt;
    const std::string normal =
        normalizer.apply(link.substr(written_scheme.empty() ? 0 : scheme.size() + 1));
    std::string_view rest = normal;

    std::string reference;
    if (scheme != base_scheme || rest.starts_with("//")) {
      rest.remove_prefix(std::min(rest.find_first_not_of('/'), rest.size()));
      const std::string_view written = rest.substr(0, rest.find_first_of("/?#"));
      rest.remove_prefix(written.size());
      const std::optional<std::string> authority = spell_authority(written, scheme);
      if (!authority) return std::nullopt;
      reference = scheme + "://";
      append_authority(*authority, reference);
      if (!rest.starts_with('/')) reference += '/';
    } else if (rest.find_first_of("/?#") != 0 && !rest.empty()) {
      // A colon in the first segment would read as a scheme's.
      reference = "./";
    }
    const bool has_fragment = rest.find('#') != npos;
    append_masked(take_until(rest, '#'), reference);
    if (has_fragment) append_masked(rest, reference += '#');
    return reference;
  }

  /// The brackets of an IPv6 address are for Boost to check.
  static void append_authority(std::string_view authority, std::string& out) {
    const std::size_t host = authority.rfind('@') + 1;
    const std::size_t plain = authority[host] == '[' ? host : authority.size();
    append_masked(authority.substr(0, plain), out);
    for (const char byte : authority.substr(plain)) out += byte == '~' ? ' ' : byte;
  }

  /// Into `resolved`, still masked.
  bool resolve(std::string_view link) {
    const std::optional<std::string> reference = reference_for(link);
    if (!reference) return false;
    const auto parsed = urls::parse_uri_reference(*reference);
    // Boost takes the rest of an authority that it cannot read for the start of the path.
    if (!parsed || (parsed->has_authority() && !parsed->is_path_absolute())) return false;
    // Without a base, the reference is absolute.
    return !urls::resolve(base ? urls::url_view(*base) : *parsed, *parsed, resolved).has_error();
  }

  void take_as_base() { base = resolved.remove_fragment(); }

  Pipeline normalizer = make_pipeline("url-normalize");
  /// Only an http or https URL.
  std::optional<urls::url> base;
  urls::url resolved;
};

LinkResolver::LinkResolver() : state_(std::make_unique<State>()) {}
LinkResolver::~LinkResolver() = default;

void LinkResolver::start(std::optional<std::string_view> url) {
  state_->base.reset();
  if (url) rebase(*url);
}

void LinkResolver::rebase(std::string_view href) {
  const std::string link = cleaned(href);
  if (const std::string scheme = scheme_of(link); !scheme.empty() && !is_http(scheme)) {
    state_->base.reset();
  } else if (state_->resolve(link)) {
    state_->take_as_base();
  }
}

std::optional<std::string> LinkResolver::resolve(std::string_view link) {
  if (!state_->resolve(cleaned(link))) return std::nullopt;
  const std::string_view text(state_->resolved.data(), state_->resolved.size());
  const std::size_t path = text.find('/', text.find("//") + 2);
  // Boost keeps the segments that would lead above the root, and browsers drop them.
  std::string_view rest = text.substr(path);
  while (rest.starts_with("/../")) rest.remove_prefix(3);
  const bool ends_above = rest.substr(0, rest.find_first_of("?#")) == "/..";

  std::string url;
  append_unmasked(text.substr(0, path + (ends_above ? 1 : 0)), url);
  append_unmasked(rest.substr(ends_above ? 3 : 0), url);
  return url;
}

}  // namespace escpipe::archive
