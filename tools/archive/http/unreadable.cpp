#include "tools/archive/http/unreadable.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <string>
#include <vector>

#include "engine/core/wording.hpp"

namespace escpipe::archive {
namespace {

/// By `Unreadable`, as far as it is a fault.
constexpr std::array<std::string_view, 8> cause_names{
    "broken_coding", "unknown_coding", "unknown_charset", "invalid_text",
    "too_large",     "partial",        "unknown_digest",  "not_text"};

constexpr std::size_t max_url_shown = 1000;

std::string in_words(std::string_view name) {
  std::string words(name);
  std::ranges::replace(words, '_', ' ');
  return words;
}

}  // namespace

void enter_unreadable(const Record& record, Unreadable cause, records::Ledger& ledger) {
  if (cause == Unreadable::not_html) return;
  const std::string_view name = cause_names.at(static_cast<std::size_t>(cause));
  ledger.tally("records", "unreadable");
  ledger.tally("records", name);
  // A plain page has no headers, and no place but its file.
  if (record.headers.text().empty()) return;
  std::string place = describe(records::Place::byte(record.offset));
  if (const auto url = record.uri()) {
    place += fmt::format(" ({})", printable(url->substr(0, max_url_shown)));
  }
  ledger.warn({fmt::format("{}: its payload is unreadable: {}", place, in_words(name))});
}

records::Ledger opening_ledger() {
  records::Ledger ledger;
  ledger.tally("records", "unreadable", 0);
  for (const std::string_view name : cause_names) ledger.tally("records", name, 0);
  return ledger;
}

std::uint64_t sum_up_unreadable(std::string_view fate, records::Outcome& outcome) {
  std::uint64_t total = 0;
  std::vector<std::string> causes;
  for (const records::Tally& tally : outcome.tallies) {
    if (tally.count == 0 || std::ranges::count(cause_names, tally.name) == 0) continue;
    total += tally.count;
    causes.push_back(fmt::format("{} {}", tally.count, in_words(tally.name)));
  }
  if (total == 0) return 0;
  outcome.warnings.push_back({fmt::format(
      "{} {}: {}", fate, records::count_of(total, "unreadable payload"), fmt::join(causes, ", "))});
  return total;
}

}  // namespace escpipe::archive
