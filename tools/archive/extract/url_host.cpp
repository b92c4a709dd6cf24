#include "tools/archive/extract/url_host.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <idn2.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <memory>
#include <new>
#include <vector>

#include "tools/archive/framing/header_block.hpp"

namespace escpipe::archive {
namespace {

constexpr ByteSet domain_bytes = ByteSet::range('!', '~') - ByteSet("#%/:<>?@[\\]^|");

constexpr std::string_view punycode_prefix = "xn--";

/// What IDNA 2003 maps to something else, and browsers no longer do: ß, ς and the two joiners.
constexpr std::array<std::string_view, 4> deviations{"\u00DF", "\u03C2", "\u200C", "\u200D"};

/// These part labels too.
constexpr std::array<std::string_view, 3> wide_dots{"\u3002", "\uFF0E", "\uFF61"};

bool is_domain_text(std::string_view text) {
  return std::ranges::all_of(text, [](char byte) { return domain_bytes.contains(byte); });
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> parts(std::ranges::count(text, separator) + 1);
  for (std::string_view& part : parts) part = take_until(text, separator);
  return parts;
}

std::string with_plain_dots(std::string_view domain) {
  std::string plain;
  while (!domain.empty()) {
    const std::string_view next = domain.substr(0, wide_dots.front().size());
    const bool is_dot = std::ranges::count(wide_dots, next) > 0;
    plain += is_dot ? '.' : next.front();
    domain.remove_prefix(is_dot ? next.size() : 1);
  }
  return plain;
}

/// https://url.spec.whatwg.org/#concept-domain-to-ascii, for one label.
std::optional<std::string> label_to_ascii(const std::string& label) {
  char* spelled = nullptr;
  // The check of the way back refuses ASCII, such as '*', that browsers allow.
  const int flags = IDN2_NFC_INPUT | IDN2_NO_ALABEL_ROUNDTRIP;
  int result = idn2_to_ascii_8z(label.c_str(), &spelled, flags | IDN2_NONTRANSITIONAL);
  // libidn2 allows symbols such as emoji only in the older mode, which is else the same for these.
  const auto is_in_label = [&](std::string_view part) { return label.find(part) != label.npos; };
  if (result == IDN2_DISALLOWED && std::ranges::none_of(deviations, is_in_label)) {
    result = idn2_to_ascii_8z(label.c_str(), &spelled, flags | IDN2_TRANSITIONAL);
  }
  const std::unique_ptr<char, decltype(&idn2_free)> owner(spelled, idn2_free);
  if (result == IDN2_MALLOC) throw std::bad_alloc();
  if (result != IDN2_OK) return std::nullopt;
  return spelled;
}

/// libidn2 refuses hyphens at a label's ends, or third and fourth, and browsers do not. So '+'
/// stands in for them, which Punycode and the rules on direction treat alike.
std::optional<std::string> hyphenated_label_to_ascii(std::string label) {
  if (label.find('+') != std::string::npos) return std::nullopt;
  const auto hyphens = std::ranges::count(label, '-');
  std::ranges::replace(label, '-', '+');
  std::optional<std::string> spelled = label_to_ascii(label);
  if (!spelled || !spelled->starts_with(punycode_prefix) ||
      std::ranges::count(*spelled, '+') != hyphens) {
    return std::nullopt;
  }
  std::ranges::replace(*spelled, '+', '-');
  return spelled;
}

std::optional<std::string> unicode_label_to_ascii(const std::string& label) {
  const std::optional<std::string> spelled = label_to_ascii(label);
  return spelled ? spelled : hyphenated_label_to_ascii(label);
}

/// It is valid if it is the spelling of what it decodes to.
std::optional<std::string> checked_punycode(const std::string& label) {
  char* decoded = nullptr;
  const int result = idn2_to_unicode_8z8z(label.c_str(), &decoded, 0);
  const std::unique_ptr<char, decltype(&idn2_free)> owner(decoded, idn2_free);
  if (result == IDN2_MALLOC) throw std::bad_alloc();
  if (result != IDN2_OK || unicode_label_to_ascii(decoded) != label) return std::nullopt;
  return label;
}

/// libidn2 has rules that browsers lack, so it sees only the labels that need it.
std::optional<std::string> domain_to_ascii(std::string_view written) {
  if (written.find('\0') != std::string_view::npos) return std::nullopt;
  const std::string domain = with_plain_dots(written);
  std::string spelled;
  for (const std::string_view part : split(domain, '.')) {
    const std::string label(part);
    std::optional<std::string> converted = label;
    if (!is_domain_text(label)) {
      converted = unicode_label_to_ascii(label);
    } else if (label.starts_with(punycode_prefix)) {
      converted = checked_punycode(label);
    }
    if (!converted) return std::nullopt;
    spelled.append(*converted).append(".");
  }
  spelled.pop_back();
  return spelled;
}

/// https://url.spec.whatwg.org/#ends-in-a-number-checker, without a last dot.
bool ends_in_a_number(std::string_view domain) {
  const std::string_view last = domain.substr(domain.rfind('.') + 1);
  if (last.starts_with("0x")) return std::ranges::all_of(last.substr(2), ascii::is_hex_digit);
  return !last.empty() && std::ranges::all_of(last, ascii::is_digit);
}

std::optional<std::uint64_t> parse_ipv4_number(std::string_view text) {
  if (text == "0x") return 0;
  if (text.starts_with("0x")) return parse_number(text.substr(2), 16);
  return parse_number(text, text.starts_with('0') ? 8 : 10);
}

/// https://url.spec.whatwg.org/#concept-ipv4-parser. The last number fills the bytes that are left.
std::optional<std::uint32_t> parse_ipv4(std::string_view text) {
  const std::vector<std::string_view> parts = split(text, '.');
  if (parts.size() > 4) return std::nullopt;
  std::uint64_t address = 0;
  for (std::size_t i = 0; i < parts.size(); ++i) {
    const std::size_t bits = i + 1 < parts.size() ? 8 : 8 * (4 - i);
    const std::optional<std::uint64_t> number = parse_ipv4_number(parts[i]);
    if (!number || *number >> bits != 0) return std::nullopt;
    address = address << bits | *number;
  }
  return static_cast<std::uint32_t>(address);
}

std::string spell_ipv4(std::uint32_t address) {
  return fmt::format("{}.{}.{}.{}", address >> 24, address >> 16 & 0xFF, address >> 8 & 0xFF,
                     address & 0xFF);
}

using Ipv6Pieces = std::vector<std::uint64_t>;

/// Those on one side of "::". The last two of an address may be written as a plain IPv4 address.
std::optional<Ipv6Pieces> parse_ipv6_pieces(std::string_view text, bool ends_address) {
  Ipv6Pieces pieces;
  if (text.empty()) return pieces;
  for (const std::string_view part : split(text, ':')) {
    const std::optional<std::uint64_t> piece = parse_number(part, 16);
    if (piece && part.size() <= 4) {
      pieces.push_back(*piece);
      continue;
    }
    const std::optional<std::uint32_t> ipv4 = parse_ipv4(part);
    const bool is_last = ends_address && part.end() == text.end();
    if (!is_last || !ipv4 || spell_ipv4(*ipv4) != part) return std::nullopt;
    pieces.insert(pieces.end(), {*ipv4 >> 16, *ipv4 & 0xFFFF});
  }
  return pieces;
}

/// https://url.spec.whatwg.org/#concept-ipv6-parser
std::optional<Ipv6Pieces> parse_ipv6(std::string_view text) {
  constexpr std::size_t size = 8;
  const std::size_t gap = text.find("::");
  const bool has_gap = gap != std::string_view::npos;
  std::optional<Ipv6Pieces> pieces = parse_ipv6_pieces(text.substr(0, gap), !has_gap);
  if (!pieces || !has_gap) return pieces && pieces->size() == size ? pieces : std::nullopt;
  const std::optional<Ipv6Pieces> after = parse_ipv6_pieces(text.substr(gap + 2), true);
  if (!after || pieces->size() + after->size() >= size) return std::nullopt;
  pieces->resize(size - after->size());
  pieces->insert(pieces->end(), after->begin(), after->end());
  return pieces;
}

/// The first of the longest runs of two or more zeros becomes "::".
std::string spell_ipv6(const Ipv6Pieces& pieces) {
  for (std::ptrdiff_t zeros = std::ssize(pieces); zeros >= 2; --zeros) {
    const auto run = std::search_n(pieces.begin(), pieces.end(), zeros, std::uint64_t{0});
    if (run == pieces.end()) continue;
    return fmt::format("[{:x}::{:x}]", fmt::join(pieces.begin(), run, ":"),
                       fmt::join(run + zeros, pieces.end(), ":"));
  }
  return fmt::format("[{:x}]", fmt::join(pieces, ":"));
}

}  // namespace

std::optional<std::string> HostParser::parse(std::string_view written) {
  if (written.starts_with('[')) {
    if (!written.ends_with(']')) return std::nullopt;
    const std::optional<Ipv6Pieces> pieces = parse_ipv6(written.substr(1, written.size() - 2));
    return pieces ? std::optional(spell_ipv6(*pieces)) : std::nullopt;
  }

  std::optional<std::string> domain =
      ascii::to_lower(is_domain_text(written) ? written : decoder_.apply(written));
  if (!is_domain_text(*domain) || domain->find(punycode_prefix) != std::string::npos) {
    domain = domain_to_ascii(*domain);
  }
  if (!domain || domain->empty() || !is_domain_text(*domain)) return std::nullopt;

  const std::string_view name(domain->data(), domain->size() - (domain->ends_with('.') ? 1 : 0));
  if (!ends_in_a_number(name)) return domain;
  const std::optional<std::uint32_t> address = parse_ipv4(name);
  return address ? std::optional(spell_ipv4(*address)) : std::nullopt;
}

}  // namespace escpipe::archive
