#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include <escpipe/codec.hpp>

#include "filters/charset/short_text.hpp"
#include "filters/html/entities.hpp"
#include "filters/html/reference_rules.hpp"

namespace escpipe::html {

/// Reads one character reference a byte at a time, and writes its text, or else its spelling.
/// https://html.spec.whatwg.org/multipage/parsing.html#character-reference-state
class ReferenceMachine {
 public:
  static constexpr std::size_t max_burst = 2 * longest_name;

  explicit ReferenceMachine(const ReferenceRules& rules) : rules_(rules) {}

  /// May be changed between references.
  ReferenceRules& rules() { return rules_; }
  const ReferenceRules& rules() const { return rules_; }

  /// Takes the '&' at `offset`.
  void begin(std::uint64_t offset);
  bool active() const { return state_ != State::idle; }
  bool just_begun() const { return state_ == State::name && spelling_.size() == 1 && high_ == 0; }

  /// While active. False if the reference ended before `byte`, which is then the caller's.
  /// If that is '&', the caller must `begin` with it.
  bool feed(std::uint8_t byte, Emitter& out);

  /// The input has ended.
  void finish(Emitter& out);
  void reset() {
    state_ = State::idle;
    high_ = 0;
  }

 private:
  enum class State : std::uint8_t { idle, name, unknown_name, number_sign, digits, after_high };

  bool in_name(std::uint8_t byte, Emitter& out);
  bool in_unknown_name(std::uint8_t byte, Emitter& out);
  bool in_digits(std::uint8_t byte, Emitter& out);
  bool after_high(std::uint8_t byte, Emitter& out);
  void end_name(std::uint8_t next, Emitter& out);
  void end_number(bool has_semicolon, Emitter& out);
  void end_lone_high(Emitter& out);
  void decode_to(ShortText text, Emitter& out);
  void copy(Emitter& out);

  ReferenceRules rules_;
  State state_ = State::idle;
  std::uint64_t offset_ = 0;
  /// From the '&' on. A number that outgrows it is respelled if it has to be kept.
  FixedString<longest_name + 2> spelling_;

  /// The names that begin with what has been read, and the longest that it begins with.
  std::span<const Entity> candidates_;
  const Entity* match_ = nullptr;

  std::uint32_t base_ = 10;
  std::uint32_t number_ = 0;
  bool has_digits_ = false;

  /// For `surrogates`: the high one that waits for the next reference, or zero, and its offset.
  char32_t high_ = 0;
  std::uint64_t high_offset_ = 0;
};

}  // namespace escpipe::html
