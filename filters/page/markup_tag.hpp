// Tags, and what the HTML Standard's tree construction (13.2.6) knows of their names.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "engine/core/ascii.hpp"

namespace escpipe::html {

/// A tag's name in lower case. Only the start of a long one is kept.
class TagName {
 public:
  constexpr TagName() = default;
  constexpr explicit TagName(std::string_view name) {
    for (const char byte : name) push_back(static_cast<std::uint8_t>(byte));
  }

  constexpr void push_back(std::uint8_t byte) {
    // The parser respells NUL and invalid UTF-8, so such names can be equal with unequal bytes.
    if (size_ == bytes_.size() || byte == 0 || !ascii::is_ascii(byte)) {
      exact_ = false;
    } else {
      bytes_[size_++] = ascii::to_lower(static_cast<char>(byte));
    }
  }

  constexpr std::string_view view() const { return {bytes_.data(), size_}; }

  /// Whether `==` says of this name what the parser would.
  constexpr bool exact() const { return exact_; }

  friend constexpr bool operator==(const TagName&, const TagName&) = default;

 private:
  std::array<char, 30> bytes_{};
  std::uint8_t size_ = 0;
  bool exact_ = true;
};

struct Tag {
  TagName name;
  bool is_end = false;
  bool self_closing = false;

  friend bool operator==(const Tag&, const Tag&) = default;
};

/// How the tokenizer reads what is inside an HTML element.
enum class Content : std::uint8_t { markup, rcdata, raw_text, script, plaintext };

/// The part that an element plays in deciding how later tags are read.
enum class Role : std::uint8_t {
  none,
  svg,
  math,
  svg_integration_point,
  math_integration_point,
  annotation_xml,
  /// Stays MathML inside a MathML integration point.
  math_glyph,
  /// Ends svg and math if it has certain attributes.
  font,
  select,
  /// Ends a select.
  form_control,
  table,
  col,
  table_part,
  template_element,
  frameset,
};

struct Element {
  Content content = Content::markup;
  Role role = Role::none;
  /// Its start tag ends svg and math (13.2.6.5).
  bool breaks_out = false;
  /// As HTML, its start tag leaves no element open.
  bool is_void = false;
};

Element element_named(const TagName& name);

}  // namespace escpipe::html
