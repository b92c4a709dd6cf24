#include "engine/simd/splats.hpp"

namespace escpipe::simd {

constinit const std::array<Splat, 256> splats = [] {
  std::array<Splat, 256> table{};
  for (unsigned byte = 0; byte < table.size(); ++byte) table[byte].bytes.fill(byte);
  return table;
}();

}  // namespace escpipe::simd
