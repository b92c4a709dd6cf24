// How `View::values` and `View::changes` write a value.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "engine/io/buffer.hpp"

namespace escpipe::records {

/// With a space for each CR and LF.
void append_on_one_line(std::string_view text, io::Buffer& out);

/// As much of a result as an excerpt shows.
struct Difference {
  Difference() = default;
  /// The result is the first `same` bytes of `value`, then `piece`, and more unless `ends`.
  Difference(std::string_view value, std::size_t same, std::string_view piece, bool ends);

  /// Where in the value and in the result the excerpts start.
  std::size_t start = 0;
  std::string result;
  bool result_goes_on = false;
};

/// Appends the heading and the two excerpts, one a line.
void append_change(std::string_view heading, std::string_view value, const Difference& difference,
                   bool colour, io::Buffer& out);

}  // namespace escpipe::records
