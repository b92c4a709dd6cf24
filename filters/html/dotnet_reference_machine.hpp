#pragma once

#include <cstddef>
#include <cstdint>

#include <escpipe/codec.hpp>

#include "filters/charset/short_text.hpp"
#include "filters/html/reference_rules.hpp"

namespace escpipe::html {

/// ReferenceMachine's counterpart for HttpUtility.HtmlDecode, whose references always end in ';'
/// and whose numbers are read as .NET reads any integer.
class DotnetReferenceMachine {
 public:
  /// A number may have any amount of white space around it, all to be copied if it then fails.
  static constexpr std::size_t longest_reference = 16 * 1024;
  static constexpr std::size_t max_burst = longest_reference + 8;

  explicit DotnetReferenceMachine(const ReferenceRules& rules) : rules_(rules) {}

  void begin(std::uint64_t offset);
  bool active() const { return state_ != State::idle; }
  bool just_begun() const { return state_ == State::name && spelling_.size() == 1; }
  bool feed(std::uint8_t byte, Emitter& out);
  void finish(Emitter& out);
  void reset() { state_ = State::idle; }

 private:
  enum class State : std::uint8_t {
    idle,
    name,
    number_sign,
    leading_space,
    first_digit,
    digits,
    trailing_space,
    trailing_nul,
  };

  /// Where `byte` leads; `idle` if it cannot be part of the reference.
  State after(std::uint8_t byte) const;
  ShortText text() const;

  ReferenceRules rules_;
  State state_ = State::idle;
  std::uint32_t base_ = 10;
  std::uint32_t number_ = 0;
  bool negative_ = false;
  FixedString<longest_reference> spelling_;
};

}  // namespace escpipe::html
