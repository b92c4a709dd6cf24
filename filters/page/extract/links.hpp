// What an attribute's value is as a link.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "filters/page/parse/attributes.hpp"

namespace escpipe::page {

inline constexpr std::size_t max_link = std::size_t{32} * 1024;

/// The value as the URL parser reads it: decoded, trimmed, and without tabs and line ends. Nothing
/// if that is longer than `max_link`. It may be a view of `storage`.
std::optional<std::string_view> link_in(const Attribute& attribute, std::string& storage,
                                        const html::ReferenceRules& rules = {});

/// Takes the next candidate off the value of a `srcset`, and gives its URL. Empty at the end.
std::string_view take_candidate(std::string_view& srcset);

/// Makes a link absolute, or gives nothing for one that is no valid URL.
using ResolveLink = std::function<std::optional<std::string>(std::string_view)>;

}  // namespace escpipe::page
