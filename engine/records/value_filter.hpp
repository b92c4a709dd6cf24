#pragma once

#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>

#include <escpipe/pipeline.hpp>

#include "engine/parallel/stage_totals.hpp"
#include "engine/simd/byte_finder.hpp"

namespace escpipe::records {

/// Why a record cannot be filtered. Whoever catches it knows the line.
class BadRecord : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Runs a pipeline on one value after another, reusing one buffer.
class ValueFilter {
 public:
  explicit ValueFilter(Pipeline pipeline);

  /// What `value` becomes, valid until the next call, or nothing if it stays the same.
  /// Throws `BadRecord` if the pipeline rejects it.
  std::optional<std::string_view> apply(std::string_view value) {
    if (triggers_.find(value) == value.size()) return std::nullopt;
    const std::string_view result = run(value);
    return result == value ? std::nullopt : std::optional(result);
  }

  const Traits& traits() const { return traits_; }

  /// Summed over the values that had to be run since the last call.
  parallel::StageTotals take_totals() { return std::exchange(totals_, {}); }

 private:
  std::string_view run(std::string_view value);

  Pipeline pipeline_;
  Traits traits_;
  simd::ByteFinder triggers_;
  std::string buffer_;
  parallel::StageTotals totals_;
};

}  // namespace escpipe::records
