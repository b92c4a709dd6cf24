#include "filters/html/dotnet_reference_machine.hpp"

#include <array>

#include "engine/core/ascii.hpp"
#include "filters/charset/utf8.hpp"
#include "filters/html/entity_index.hpp"

namespace escpipe::html {
namespace {

/// .NET packs a name into eight bytes, which is also why NULs before it make no difference.
constexpr std::size_t longest_dotnet_name = 8;

bool is_space(std::uint8_t byte) { return byte == ' ' || (byte >= 0x09 && byte <= 0x0D); }

ShortText text_of_name(std::string_view name) {
  name.remove_prefix(std::min(name.find_first_not_of('\0'), name.size()));
  // HTML 4's meanings, which the standard has since changed.
  if (name == "lang") return charset::to_utf8(0x2329);
  if (name == "rang") return charset::to_utf8(0x232A);

  std::array<char, longest_name> padded{};
  padded[name.copy(padded.data(), name.size())] = ';';
  const Entity* const entity = EntityIndex::get().find(padded.data(), name.size() + 1);
  return entity && entity->classic ? entity->text : ShortText{};
}

}  // namespace

void DotnetReferenceMachine::begin(std::uint64_t /*offset*/) {
  state_ = State::name;
  base_ = 10;
  number_ = 0;
  negative_ = false;
  spelling_.clear();
  spelling_.push('&');
}

bool DotnetReferenceMachine::feed(std::uint8_t byte, Emitter& out) {
  if (byte == ';' && !spelling_.full()) {
    const ShortText decoded = text();
    if (!decoded.empty() && !rules_.keeps(decoded)) {
      out.put(decoded.view());
      out.count_escape();
      state_ = State::idle;
      return true;
    }
  }

  const State next = spelling_.full() ? State::idle : after(byte);
  if (next == State::idle) {
    finish(out);
    return false;
  }
  if (next == State::digits) number_ = with_digit(number_, base_, byte);
  if (next == State::first_digit) {
    negative_ = byte == '-';
    base_ = ascii::is_letter(byte) ? 16 : 10;
  }
  spelling_.push(byte);
  state_ = next;
  return true;
}

void DotnetReferenceMachine::finish(Emitter& out) {
  if (active()) out.put(spelling_.view());
  state_ = State::idle;
}

DotnetReferenceMachine::State DotnetReferenceMachine::after(std::uint8_t byte) const {
  switch (state_) {
    case State::name:
      if (byte == '#' && spelling_.size() == 1) return State::number_sign;
      if (spelling_.size() > longest_dotnet_name) return State::idle;
      return ascii::is_alphanumeric(byte) || byte == 0 ? State::name : State::idle;
    case State::number_sign:
      if (byte == 'x' || byte == 'X') return State::first_digit;
      [[fallthrough]];
    case State::leading_space:
      if (is_space(byte)) return State::leading_space;
      if (byte == '+' || byte == '-') return State::first_digit;
      [[fallthrough]];
    case State::first_digit: return is_digit_in(base_, byte) ? State::digits : State::idle;
    case State::digits:
      if (is_digit_in(base_, byte)) return State::digits;
      [[fallthrough]];
    case State::trailing_space:
      if (is_space(byte) && base_ == 10) return State::trailing_space;
      [[fallthrough]];
    default: return byte == 0 ? State::trailing_nul : State::idle;
  }
}

/// What the reference so far stands for, or nothing.
ShortText DotnetReferenceMachine::text() const {
  if (state_ == State::name) return text_of_name(spelling_.view().substr(1));
  const bool valid = state_ >= State::digits && !(negative_ && number_ != 0) &&
                     number_ <= charset::max_code_point && !charset::is_surrogate(number_);
  return valid ? charset::to_utf8(number_) : ShortText{};
}

}  // namespace escpipe::html
