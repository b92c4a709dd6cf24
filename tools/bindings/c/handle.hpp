#pragma once

#include <string>

#include <escpipe/pipeline.hpp>

struct escpipe_pipeline {
  escpipe::Pipeline pipeline;
  // Each is empty where its function gives NULL.
  std::string output_charset;
  std::string converts_to;
  std::string output_type;
  // Written when first asked for, so that a step never allocates.
  mutable std::string message;
};
