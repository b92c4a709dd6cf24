#pragma once

#include <cstdint>

namespace escpipe {

/// Fibonacci hashing. The top bits are the best.
constexpr std::uint64_t scrambled(std::uint64_t bits) { return bits * 0x9E3779B97F4A7C15; }

}  // namespace escpipe
