// Which file each result goes to, and whether that is safe.
#pragma once

#include <string>

#include <escpipe/io.hpp>

#include "tools/cli/settings.hpp"

namespace escpipe::cli {

/// Whether each input has its own output, as with -O and -i.
bool has_output_per_input(const Settings& settings);

/// With -O or -i, where the result of `input` goes.
std::string output_path_for(const std::string& input, const Settings& settings);

/// Whether `path` is "-" or another name of standard output, such as /dev/stdout. That must be
/// written to as it is, not replaced: it may be a file that is being appended to.
bool is_standard_output(const std::string& path);

io::Compression compression_by_suffix(const std::string& path);

/// Throws `UsageError` if an output would overwrite an input or another output.
void check_destinations(const Settings& settings);

}  // namespace escpipe::cli
