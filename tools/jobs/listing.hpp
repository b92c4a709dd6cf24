// From arguments, a list and directories to the files that a job reads.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include <escpipe/jobs.hpp>

#include "engine/io/system.hpp"
#include "tools/jobs/reporter.hpp"

namespace escpipe::jobs {

struct Entry {
  /// What is opened. It may be "-", and is empty for `Files::text`.
  std::string path;
  /// What its output keeps of the path, below an output directory.
  std::string kept_path;
  /// Nothing if it is missing or no regular file.
  std::optional<io::RegularFile> file;
  /// It was given, or its directory was, by `kept_path`.
  bool is_under_root = false;
  bool is_from_directory = false;
};

/// The inputs in their order. Warns of what it leaves out of a directory unasked. Throws `Refusal`,
/// and `Failure` if the list cannot be read or there is nothing to extract from.
std::vector<Entry> list_inputs(const Files& files, Task task, const std::stop_token& stop,
                               Reporter& reporter);

}  // namespace escpipe::jobs
