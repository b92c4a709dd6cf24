#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include <escpipe/pipeline.hpp>

namespace escpipe::parallel {

/// What each stage has done, added up over streams, values or threads.
class StageTotals {
 public:
  struct Stage {
    std::string name;
    std::uint64_t bytes_in = 0;
    std::uint64_t bytes_out = 0;
    std::uint64_t escapes = 0;
    std::uint64_t left_encoded = 0;
  };

  /// Adds the pipeline's current stream. Allocates only the first time.
  void add(const Pipeline& pipeline);
  void add(const StageTotals& other);

  const std::vector<Stage>& stages() const { return stages_; }

 private:
  std::vector<Stage> stages_;
};

}  // namespace escpipe::parallel
