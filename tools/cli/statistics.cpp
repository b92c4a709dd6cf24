#include "tools/cli/statistics.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "tools/cli/progress.hpp"

namespace escpipe::cli {
namespace {

template <class Item, class Spell>
std::string joined(const std::vector<Item>& items, Spell spell) {
  std::string text;
  for (const Item& item : items) text.append(text.empty() ? "" : ", ").append(spell(item));
  return text;
}

std::string tally_as_text(const Tally& tally) {
  std::string name = tally.name;
  std::ranges::replace(name, '_', ' ');
  return fmt::format("{} {}", tally.count, name);
}

// The names of tallies and stages are our own words, and need no escaping.
std::string tally_as_json(const Tally& tally) {
  return fmt::format(R"("{}": {})", tally.name, tally.count);
}

std::string stage_as_json(const parallel::StageTotals::Stage& stage) {
  return fmt::format(R"({{"name": "{}", "bytes_in": {}, "bytes_out": {}, "escapes": {}}})",
                     stage.name, stage.bytes_in, stage.bytes_out, stage.escapes);
}

}  // namespace

void Statistics::add_input(const Counts& counts) {
  ++inputs_done;
  stages.add(counts.stages);
  for (const Tally& tally : counts.records) {
    const auto known = std::ranges::find(records, tally.name, &Tally::name);
    if (known == records.end()) {
      records.push_back(tally);
    } else {
      known->count += tally.count;
    }
  }
}

std::string Statistics::as_text() const {
  std::string text = fmt::format(
      "inputs: {} done, {} skipped, {} failed\nbytes: {} in, {} out\ntime: {:.3f} s, {}/s\n",
      inputs_done, inputs_skipped, inputs_failed, bytes_in, bytes_out, seconds,
      human_size(static_cast<double>(bytes_in) / seconds));
  if (!records.empty()) text += fmt::format("records: {}\n", joined(records, tally_as_text));
  for (const auto& stage : stages.stages()) {
    text += fmt::format("{}: {} bytes in, {} out, {} escapes\n", stage.name, stage.bytes_in,
                        stage.bytes_out, stage.escapes);
  }
  return text;
}

std::string Statistics::as_json() const {
  return fmt::format(R"({{"inputs": {{"done": {}, "skipped": {}, "failed": {}}}, )"
                     R"("bytes_in": {}, "bytes_out": {}, "seconds": {:.6f}, )"
                     R"("records": {{{}}}, "stages": [{}]}})"
                     "\n",
                     inputs_done, inputs_skipped, inputs_failed, bytes_in, bytes_out, seconds,
                     joined(records, tally_as_json), joined(stages.stages(), stage_as_json));
}

}  // namespace escpipe::cli
