// What the jobs for records and for archives have in common.
#pragma once

#include <cstdint>
#include <string>

#include <escpipe/record_policy.hpp>

#include "tools/cli/settings.hpp"

namespace escpipe::cli {

inline records::OnError error_policy(const Settings& settings) {
  if (settings.on_error == "keep") return records::OnError::keep;
  return settings.on_error == "skip" ? records::OnError::skip : records::OnError::fail;
}

/// "1 cell", "2 cells"
inline std::string count_of(std::uint64_t count, const std::string& noun) {
  return std::to_string(count) + " " + noun + (count == 1 ? "" : "s");
}

/// "kept 2 bad records"
inline std::string fate_of_bad_records(const records::Counts& counts) {
  return (counts.kept > 0 ? "kept " : "skipped ") +
         count_of(counts.kept + counts.skipped, "bad record");
}

}  // namespace escpipe::cli
