// https://html.spec.whatwg.org/multipage/named-characters.html
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "filters/charset/short_text.hpp"

namespace escpipe::html {

/// "CounterClockwiseContourIntegral;"
inline constexpr std::size_t longest_name = 32;

struct Entity {
  std::array<char, longest_name + 1> padded_name;
  std::uint8_t name_size;
  /// HTML 4 or XML has this name, with this meaning.
  bool classic;
  ShortText text;

  /// Without '&', and with ';' if it has one.
  std::string_view name() const { return {padded_name.data(), name_size}; }
};

/// All 2,231, in ASCII order.
std::span<const Entity> entities();

/// Those of `candidates`, which agree on their first `index` bytes, that go on with `byte`.
std::span<const Entity> narrow(std::span<const Entity> candidates, std::size_t index,
                               std::uint8_t byte);

/// The name to write for a character: HTML 4's, else the shortest, first in ASCII order. Or null.
const Entity* entity_for(char32_t code_point);

}  // namespace escpipe::html
