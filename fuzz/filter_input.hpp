// What the fuzz targets of the filters make of their input.
#pragma once

#include <fuzzer/FuzzedDataProvider.h>

#include <cstdlib>
#include <iostream>
#include <string>
#include <vector>

#include "tests/support/modes.hpp"
#include "tests/support/streaming.hpp"

namespace escpipe::fuzz {

template <class Choices>
const auto& pick(FuzzedDataProvider& data, const Choices& choices) {
  return choices[data.ConsumeIntegralInRange<std::size_t>(0, choices.size() - 1)];
}

/// One to three stages, each in any mode.
inline std::string pick_pipeline(FuzzedDataProvider& data) {
  std::string pipeline(pick(data, testing::modes()));
  for (int more = data.ConsumeIntegralInRange(0, 2); more > 0; --more) {
    pipeline.append("|").append(pick(data, testing::modes()));
  }
  return pipeline;
}

/// A cycle of buffer sizes. All but the last may be zero.
inline testing::Sizes pick_sizes(FuzzedDataProvider& data) {
  std::vector<std::size_t> sizes(data.ConsumeIntegralInRange(1, 4));
  for (std::size_t& size : sizes)
    size = data.ConsumeIntegralInRange<std::size_t>(0, data.ConsumeBool() ? 4095 : 15);
  ++sizes.back();
  return [sizes, turn = std::size_t{0}]() mutable { return sizes[turn++ % sizes.size()]; };
}

template <class Value>
void require_equal(const Value& got, const Value& expected, std::string_view pipeline) {
  if (got == expected) return;
  std::cerr << pipeline << "\n     got: " << got << "\nexpected: " << expected << '\n';
  std::abort();
}

}  // namespace escpipe::fuzz
