// A job is what the command does to each input: one kind each for streams, records and archives.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include <escpipe/catalogue.hpp>
#include <escpipe/io.hpp>

#include "engine/io/file.hpp"
#include "engine/parallel/blocks.hpp"
#include "engine/parallel/stage_totals.hpp"

namespace escpipe::cli {

/// One input and its output.
struct Task {
  /// Already decompressed, and converted to UTF-8 if it has an encoding.
  Source& source;
  Sink& sink;
  /// The threads, the compression and the limit of the output.
  parallel::Plan plan;
  /// What is known of the input. A job adds its own.
  Constraints constraints;
  /// Instead of `source`, where that is a plain file.
  std::function<std::optional<io::SharedFile>()> as_shared_file;
};

struct Tally {
  /// In snake_case: a key of --stats-json, such as "total", "changed" or "skipped".
  std::string name;
  std::uint64_t count = 0;
};

struct Counts {
  parallel::StageTotals stages;
  /// Of records, in the order to show them. Those of one name are added up over the inputs.
  std::vector<Tally> records;
  /// Lines for standard error. The command puts the input's name before each.
  std::vector<std::string> warnings;
};

/// Several threads may call it at once, for different inputs. The message of an exception names
/// the place and the cause; the command adds the input's name.
using Job = std::function<Counts(const Task&)>;

}  // namespace escpipe::cli
