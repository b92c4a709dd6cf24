#include "tools/archive/extract/page_counts.hpp"

#include <algorithm>
#include <array>
#include <string_view>
#include <utility>

#include "tools/archive/http/unreadable.hpp"

namespace escpipe::archive {
namespace {

/// By `LeftOut`.
constexpr auto left_out_names = std::to_array<std::string_view>(
    {"record_type", "revisit", "status", "media_type", "lang", "min_text"});

}  // namespace

void enter_page(records::Ledger& ledger) { ledger.tally("records", "pages"); }

void enter_left_out(LeftOut reason, records::Ledger& ledger) {
  ledger.tally("left_out", left_out_names.at(static_cast<std::size_t>(reason)));
}

records::Ledger opening_page_ledger() {
  records::Ledger ledger;
  ledger.tally("records", "pages", 0);
  ledger.add(opening_ledger());
  for (const std::string_view name : left_out_names) ledger.tally("left_out", name, 0);
  return ledger;
}

records::Outcome close_page_ledger(records::Ledger ledger) {
  records::Outcome outcome = std::move(ledger).close({});
  sum_up_unreadable("left out", outcome);
  auto& tallies = outcome.tallies;
  std::erase_if(tallies, [](const records::Tally& tally) { return tally.name == "changed"; });
  for (const records::Tally& cause : opening_ledger().tallies) {
    if (cause.name == "unreadable") continue;
    const std::uint64_t count =
        std::ranges::find(tallies, cause.name, &records::Tally::name)->count;
    tallies.push_back({"left_out", cause.name, count});
  }
  tallies.push_back({"left_out", "bad", outcome.report.counts.skipped});
  return outcome;
}

}  // namespace escpipe::archive
