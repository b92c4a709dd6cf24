#pragma once

#include <string>

#include <escpipe/jobs.hpp>

namespace escpipe::cli {

/// The lines of --stats.
std::string statistics_text(const jobs::Report& report);

}  // namespace escpipe::cli
