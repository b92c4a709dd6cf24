// Payloads that cannot be read, and how they are reported.
#pragma once

#include <cstdint>
#include <string_view>

#include "engine/records/ledger.hpp"
#include "tools/archive/framing/record.hpp"

namespace escpipe::archive {

enum class Unreadable : std::uint8_t {
  broken_coding,
  unknown_coding,
  unknown_charset,
  invalid_text,
  too_large,
  /// A range of an HTTP resource, or a segment of a record.
  partial,
  unknown_digest,
  /// Binary data under the type of a text.
  not_text,
  /// It has no type, and proves not to be HTML once its codings are off. That is no fault of it.
  not_html,
};

/// Counts the payload, and names it if it is among the first.
void enter_unreadable(const Record& record, Unreadable cause, records::Ledger& ledger);

/// A ledger with a tally for each cause, so that a report has them all, and in one order.
records::Ledger opening_ledger();

/// Warns that so many were "copied", or whatever their `fate` was. Returns how many.
std::uint64_t sum_up_unreadable(std::string_view fate, records::Outcome& outcome);

}  // namespace escpipe::archive
