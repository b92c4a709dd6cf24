// Compound CSS selectors: https://drafts.csswg.org/selectors-4/#compound
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "filters/page/parse/attributes.hpp"
#include "filters/page/parse/elements.hpp"

namespace escpipe::page {

struct Selector {
  /// `.class` and `#id` are kinds of these.
  struct Condition {
    enum class Test : std::uint8_t { present, equals, has_word, starts_with, ends_with, contains };

    Name attribute;
    Test test = Test::present;
    std::string value;

    friend bool operator==(const Condition&, const Condition&) = default;
  };

  std::optional<Name> element;
  std::vector<Condition> conditions;

  /// `storage` is for decoding values.
  bool matches(const Node& node, Attributes attributes, std::string& storage) const;
  void want(WantedAttributes& wanted) const;

  friend bool operator==(const Selector&, const Selector&) = default;
};

/// Which part of a page is wanted.
struct Selection {
  /// Empty for all.
  std::vector<Selector> only;
  std::vector<Selector> skip;
  bool noscript = false;

  friend bool operator==(const Selection&, const Selection&) = default;
};

inline constexpr std::size_t max_selectors = 32;

/// Reads selectors that are joined by `+`. Throws `UsageError`.
std::vector<Selector> parse_selectors(std::string_view text);

/// That of an element or attribute. Throws `UsageError`.
Name parse_name(std::string_view text);

/// Whether `word` is among those of `list`, which white space parts.
bool has_word(std::string_view list, std::string_view word);

}  // namespace escpipe::page
