#pragma once

#include <string>

#include <escpipe/pipeline.hpp>

struct escpipe_pipeline {
  escpipe::Pipeline pipeline;
  // Written when first asked for, so that a step never allocates.
  mutable std::string message;
};
