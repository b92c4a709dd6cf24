#pragma once

#include <utility>
#include <vector>

namespace escpipe::io {

/// Takes the spare that was added last, which is the likeliest to be in a cache. Gives an empty one
/// if there is none.
template <class Spare>
Spare take_last(std::vector<Spare>& spares) {
  if (spares.empty()) return {};
  Spare spare = std::move(spares.back());
  spares.pop_back();
  return spare;
}

}  // namespace escpipe::io
