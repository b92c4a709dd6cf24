// What Markdown can use of an attribute's value.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

namespace escpipe::page::markdown {

inline constexpr std::size_t longest_url = 2048;

/// Whether it is short enough, and relative or of a scheme that only leads somewhere.
bool is_worth_linking(std::string_view url);

/// The language that a `class` names, if it can follow a fence.
std::optional<std::string_view> language_in(std::string_view classes);

/// As HTML parses a non-negative integer (2.3.4.2), but no more than `highest`.
std::optional<std::uint32_t> number_in(std::string_view text, std::uint32_t highest);

}  // namespace escpipe::page::markdown
