#pragma once

#include <gtest/gtest.h>

#include <cstdint>
#include <string>
#include <string_view>

#include "tests/support/repeated.hpp"
#include "tests/support/streaming.hpp"

namespace escpipe::testing {

/// The outcome of `input`, once it is the same under every instruction set, at every split, and
/// byte by byte with one byte of room.
inline Outcome outcome_of(std::string_view pipeline, std::string_view input,
                          const Constraints& constraints = {}) {
  Pipeline definition = make_for(simd::InstructionSet::scalar, pipeline, constraints);
  Outcome expected = whole(definition, input);
  for (const simd::InstructionSet set : simd::available()) {
    SCOPED_TRACE(std::string(pipeline) + " on " + quote(input) + ", " + std::string(name_of(set)));
    Pipeline filter = make_for(set, pipeline, constraints);
    EXPECT_EQ(stream(filter, input, always(1), always(1)), expected);
    for (std::size_t split = 0; split <= std::min<std::size_t>(input.size(), 300); ++split) {
      const Sizes two_parts = [first = split, &input]() mutable {
        return std::exchange(first, input.size());
      };
      EXPECT_EQ(stream(filter, input, two_parts, always(4096)), expected) << "split at " << split;
    }
  }
  return expected;
}

/// The output, or else what came before the error and then "<error at N>".
inline std::string filtered(std::string_view pipeline, std::string_view input,
                            const Constraints& constraints = {}) {
  const Outcome outcome = outcome_of(pipeline, input, constraints);
  if (outcome.error == ErrorKind::none) return outcome.output;
  return outcome.output + "<error at " + std::to_string(outcome.offset) + ">";
}

/// Why a pipeline string is refused.
inline std::string refusal_of(std::string_view pipeline) {
  try {
    make_pipeline(pipeline);
  } catch (const UsageError& error) {
    return error.what();
  }
  return "accepted";
}

}  // namespace escpipe::testing
