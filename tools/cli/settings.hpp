// DEPRECATED: serve is to take an `Invocation`.
#pragma once

#include "tools/cli/invocation.hpp"

namespace escpipe::cli {

struct Settings : Serving, jobs::Settings {
  Settings(const Invocation& invocation)
      : Serving(invocation.serving), jobs::Settings(invocation.settings) {}
};

}  // namespace escpipe::cli
