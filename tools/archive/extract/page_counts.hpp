// The accounts of an extraction: each record gives a page, or is left out for one reason.
#pragma once

#include <cstdint>

#include "engine/records/ledger.hpp"

namespace escpipe::archive {

/// The reasons that are no fault. Unreadable payloads and bad records are entered as such.
enum class LeftOut : std::uint8_t { record_type, revisit, status, media_type, lang, min_text };

void enter_page(records::Ledger& ledger);
void enter_left_out(LeftOut reason, records::Ledger& ledger);

/// A ledger with a tally for each reason, so that a report has them all, and in one order.
records::Ledger opening_page_ledger();

/// The tallies of the group "left_out" add up, with the pages, to the records.
records::Outcome close_page_ledger(records::Ledger ledger);

}  // namespace escpipe::archive
