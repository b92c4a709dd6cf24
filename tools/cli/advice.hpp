// The one place where errors and warnings are worded with the command's flags.
#pragma once

#include <string>

#include <escpipe/jobs.hpp>

namespace escpipe::cli {

/// The input's name, the message, and what to do about it.
std::string wording_of(const jobs::Notice& notice);

std::string wording_of(const jobs::Refusal& refusal);

}  // namespace escpipe::cli
