// What Content-Type headers say, by https://fetch.spec.whatwg.org/#content-type-header.
#pragma once

#include <optional>
#include <string_view>

#include "engine/records/splicer.hpp"
#include "tools/archive/framing/header_block.hpp"

namespace escpipe::archive {

/// Views the headers that it is read from.
class ContentType {
 public:
  ContentType() = default;

  /// Of several types, in one header or many, the last valid one counts.
  explicit ContentType(const HeaderBlock& headers, std::string_view name = "Content-Type");

  /// Such as "Text/HTML", in the case that it was written in. Empty if no type is valid.
  std::string_view essence() const { return essence_; }
  bool is(std::string_view essence) const { return ascii::equal_ignoring_case(essence_, essence); }

  /// The charset parameter, without its quotes.
  std::optional<std::string_view> label() const { return label_; }

  /// Makes each charset parameter in `field`, one of those headers, say UTF-8. If `must_declare`,
  /// and the type has no label, it gains one.
  void relabel(const HeaderField& field, bool must_declare, records::Splicer& splicer) const;

 private:
  /// The type that counts, with its parameters.
  std::string_view text_;
  std::string_view essence_;
  std::optional<std::string_view> label_;
};

}  // namespace escpipe::archive
