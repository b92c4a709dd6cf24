// Drives a filter as a caller would, and checks the contract on the way. For tests and fuzz
// targets.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <ostream>
#include <stdexcept>
#include <string>
#include <string_view>

#include <escpipe/escpipe.hpp>

#include "engine/core/wording.hpp"
#include "engine/simd/instruction_set.hpp"

namespace escpipe::testing {

/// All that may not depend on chunking or on the instruction set.
struct Outcome {
  std::string output;
  ErrorKind error = ErrorKind::none;
  std::size_t stage = 0;
  std::uint64_t offset = 0;
  /// Zero after an error, when earlier stages may have run ahead by any amount.
  std::uint64_t escapes = 0;

  friend bool operator==(const Outcome&, const Outcome&) = default;
  friend std::ostream& operator<<(std::ostream& stream, const Outcome& outcome) {
    return stream << printable(outcome.output) << " [error " << static_cast<int>(outcome.error)
                  << " in stage " << outcome.stage << " at " << outcome.offset << ", "
                  << outcome.escapes << " escapes]";
  }
};

/// Gives the size of each buffer in turn.
using Sizes = std::function<std::size_t()>;

inline Sizes always(std::size_t size) {
  return [size] { return size; };
}

/// Each buffer is a heap block of its exact size, so that a sanitizer sees any stray access.
inline Outcome stream(Filter& filter, std::string_view input, const Sizes& in_sizes,
                      const Sizes& out_sizes) {
  const auto require = [](bool holds, const char* otherwise) {
    if (!holds) throw std::logic_error(otherwise);
  };
  filter.reset();
  Outcome outcome;
  Status status = Status::need_input;
  while (status == Status::need_input) {
    const std::size_t size = std::min(in_sizes(), input.size());
    const auto in = std::make_unique_for_overwrite<char[]>(size);
    std::string_view unread(in.get(), input.copy(in.get(), size));
    input.remove_prefix(size);
    do {
      const std::size_t room = out_sizes();
      const auto out = std::make_unique_for_overwrite<char[]>(room);
      const Step step = filter.step(unread, {out.get(), room}, input.empty());
      status = step.status;
      require(step.consumed <= unread.size() && step.produced <= room, "a count is too large");
      require(status != Status::need_output || step.produced == room, "room was left unused");
      unread.remove_prefix(step.consumed);
      outcome.output.append(out.get(), step.produced);
    } while (status == Status::need_output);
    require(status == Status::error || unread.empty(), "input was left unread");
    require(status == Status::error || (status == Status::done) == input.empty(), "wrong status");
  }
  const Error error = filter.error();
  require((status == Status::error) == (error.kind != ErrorKind::none), "status and error differ");
  return {outcome.output, error.kind, error.stage, error.offset,
          status == Status::done ? filter.escapes() : 0};
}

inline Outcome whole(Filter& filter, std::string_view input) {
  return stream(filter, input, always(input.size()), always(8 * input.size() + 4096));
}

inline Pipeline make_for(simd::InstructionSet set, std::string_view pipeline,
                         const Constraints& constraints = {},
                         std::size_t link_size = Pipeline::default_link_size) {
  const simd::Override scope(set);
  return make_pipeline(pipeline, constraints, link_size);
}

}  // namespace escpipe::testing
