#include "tools/cli/statistics.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <vector>

#include "tools/cli/progress.hpp"

namespace escpipe::cli {
namespace {

std::string as_words(std::string key) {
  std::ranges::replace(key, '_', ' ');
  return key;
}

/// One line for each group, such as "records: 7 total, 2 changed".
std::string tallies_text(const std::vector<jobs::Report::Tally>& tallies) {
  std::vector<std::string> groups;
  std::map<std::string, std::vector<std::string>> counts;
  for (const auto& [group, name, count] : tallies) {
    if (!counts.contains(group)) groups.push_back(group);
    // The underscore of shift_jis is part of the name.
    counts[group].push_back(
        fmt::format("{} {}", count, group == "charsets" ? name : as_words(name)));
  }
  std::string text;
  for (const std::string& group : groups) {
    text += fmt::format("{}: {}\n", as_words(group), fmt::join(counts[group], ", "));
  }
  return text;
}

}  // namespace

std::string statistics_text(const jobs::Report& report) {
  std::string text = fmt::format(
      "inputs: {} done, {} skipped, {} failed\nbytes: {} in, {} out\ntime: {:.3f} s, {}/s\n{}",
      report.inputs_done, report.inputs_skipped, report.inputs_failed, report.bytes_in,
      report.bytes_out, report.seconds,
      human_size(static_cast<double>(report.bytes_in) / report.seconds),
      tallies_text(report.tallies));
  for (const auto& [name, bytes_in, bytes_out, escapes, left_encoded] : report.stages) {
    text += fmt::format("{}: {} bytes in, {} out, {} escapes", name, bytes_in, bytes_out, escapes);
    text += left_encoded > 0 ? fmt::format(", {} values left encoded\n", left_encoded) : "\n";
  }
  return text;
}

}  // namespace escpipe::cli
