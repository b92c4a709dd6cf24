#pragma once

#include <string>

#include <escpipe/pipeline.hpp>

struct escpipe_pipeline {
  escpipe::Pipeline pipeline;
  // Empty if it is not known.
  std::string output_charset;
  // Written when first asked for, so that a step never allocates.
  mutable std::string message;
};
