#pragma once

#include <array>
#include <cstdint>

namespace escpipe::simd {

struct alignas(32) Splat {
  std::array<std::uint8_t, 32> bytes;
};

/// Entry b is the byte b, 32 times. Kernels load their constants from here, out of the compiler's
/// sight: g++ 12 otherwise rebuilds each one from an immediate, on every turn of a loop.
#pragma GCC visibility push(hidden)
extern const std::array<Splat, 256> splats;
#pragma GCC visibility pop

}  // namespace escpipe::simd
