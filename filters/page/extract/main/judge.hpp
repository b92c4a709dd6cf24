#pragma once

#include <cstdint>
#include <vector>

#include "filters/page/extract/main/tape.hpp"

namespace escpipe::page {

class Judge {
 public:
  static void want(WantedAttributes& /*wanted*/) {}
  void choose(const Tape& tape, std::vector<std::uint8_t>& kept) {
    kept.assign(tape.blocks().size(), 1);
  }
};

}  // namespace escpipe::page
