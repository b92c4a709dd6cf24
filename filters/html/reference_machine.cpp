#include "filters/html/reference_machine.hpp"

#include <utility>

#include "engine/core/ascii.hpp"
#include "filters/charset/utf8.hpp"

namespace escpipe::html {
namespace {

constexpr const char* no_semicolon = "a character reference lacks its semicolon";

}  // namespace

void ReferenceMachine::begin(std::uint64_t offset) {
  state_ = State::name;
  offset_ = offset;
  spelling_.clear();
  spelling_.push('&');
  candidates_ = entities();
  match_ = nullptr;
  base_ = 10;
  number_ = 0;
  has_digits_ = false;
}

bool ReferenceMachine::feed(std::uint8_t byte, Emitter& out) {
  switch (state_) {
    case State::name:
      if (byte != '#' || spelling_.size() > 1) {
        end_lone_high(out);
        return in_name(byte, out);
      }
      spelling_.push(byte);
      state_ = State::number_sign;
      return true;
    case State::unknown_name: return in_unknown_name(byte, out);
    case State::number_sign:
      state_ = State::digits;
      if (byte != 'x' && byte != 'X') return in_digits(byte, out);
      spelling_.push(byte);
      base_ = 16;
      return true;
    case State::digits: return in_digits(byte, out);
    case State::after_high: return after_high(byte, out);
    default: return false;
  }
}

void ReferenceMachine::finish(Emitter& out) {
  // The standard treats the end as it does any byte that cannot be part of a reference.
  feed(' ', out);
}

bool ReferenceMachine::in_name(std::uint8_t byte, Emitter& out) {
  const std::size_t letters = spelling_.size() - 1;
  candidates_ = narrow(candidates_, letters, byte);
  if (!candidates_.empty()) {
    spelling_.push(byte);
    if (candidates_.front().name_size == letters + 1) match_ = &candidates_.front();
    if (byte == ';') decode_to(match_->text, out);
    return true;
  }
  if (match_) {
    end_name(byte, out);
  } else if (rules_.strict && (letters > 0 || ascii::is_alphanumeric(byte))) {
    state_ = State::unknown_name;
    return in_unknown_name(byte, out);
  } else {
    copy(out);
  }
  return false;
}

/// The longest match has no ';'.
void ReferenceMachine::end_name(std::uint8_t next, Emitter& out) {
  const std::string_view after = spelling_.view().substr(1 + match_->name_size);
  if (rules_.shields_bare_name(after.empty() ? next : after.front())) return copy(out);
  if (rules_.strict) out.fail(ErrorKind::missing_semicolon, offset_, no_semicolon);
  if (rules_.semicolon || rules_.keeps(match_->text)) return copy(out);
  decode_to(match_->text, out);
  out.put(after);
}

/// The ambiguous ampersand state, which only looks for a parse error.
bool ReferenceMachine::in_unknown_name(std::uint8_t byte, Emitter& out) {
  if (!ascii::is_alphanumeric(byte)) {
    if (byte == ';') out.fail(ErrorKind::unknown_name, offset_, "no character has this name");
    copy(out);
    return false;
  }
  if (spelling_.full()) {
    out.put(spelling_.view());
    spelling_.clear();
  }
  spelling_.push(byte);
  return true;
}

bool ReferenceMachine::in_digits(std::uint8_t byte, Emitter& out) {
  const bool is_digit = is_digit_in(base_, byte);
  const bool belongs = is_digit || (byte == ';' && has_digits_);
  if (belongs && !spelling_.full()) spelling_.push(byte);

  if (is_digit) {
    number_ = with_digit(number_, base_, byte);
    has_digits_ = true;
  } else if (has_digits_) {
    end_number(belongs, out);
    if (!belongs && state_ == State::after_high) return after_high(byte, out);
  } else {
    end_lone_high(out);
    if (rules_.strict) {
      out.fail(ErrorKind::malformed_escape, offset_, "a numeric reference has no digits");
    }
    copy(out);
  }
  return belongs;
}

bool ReferenceMachine::after_high(std::uint8_t byte, Emitter& out) {
  if (byte != '&') end_lone_high(out);
  state_ = State::idle;
  return false;
}

void ReferenceMachine::end_lone_high(Emitter& out) {
  if (high_ == 0) return;
  if (rules_.strict) out.fail(ErrorKind::forbidden_code_point, high_offset_, fault_in(high_));
  out.put(charset::to_utf8(charset::replacement_character).view());
  out.count_escape();
  high_ = 0;
}

void ReferenceMachine::end_number(bool has_semicolon, Emitter& out) {
  if (high_ != 0 && charset::is_low_surrogate(number_)) {
    number_ = charset::join_surrogates(std::exchange(high_, 0), number_);
    offset_ = high_offset_;
  }
  end_lone_high(out);
  if (rules_.strict && !has_semicolon)
    out.fail(ErrorKind::missing_semicolon, offset_, no_semicolon);
  if (rules_.surrogates && charset::is_high_surrogate(number_)) {
    high_ = number_;
    high_offset_ = offset_;
    state_ = State::after_high;
    return;
  }
  if (const char* fault = rules_.strict ? fault_in(number_) : nullptr) {
    out.fail(ErrorKind::forbidden_code_point, offset_, fault);
  }
  if (spelling_.full()) {
    spelling_.clear();
    spelling_.append("&#");
    spelling_.append(digits_of(number_, 10).view());
    spelling_.push(';');
  }
  decode_to(charset::to_utf8(character_for(number_)), out);
}

void ReferenceMachine::decode_to(ShortText text, Emitter& out) {
  if (rules_.keeps(text)) return copy(out);
  out.put(text.view());
  out.count_escape();
  state_ = State::idle;
}

void ReferenceMachine::copy(Emitter& out) {
  out.put(spelling_.view());
  state_ = State::idle;
}

}  // namespace escpipe::html
