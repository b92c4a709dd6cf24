#include "filters/page/parse/selectors.hpp"

#include <algorithm>

#include <escpipe/pipeline.hpp>

#include "engine/core/ascii.hpp"
#include "engine/core/wording.hpp"

namespace escpipe::page {
namespace {

using Test = Selector::Condition::Test;

/// With the pseudo-elements that may be written with one colon.
constexpr std::string_view pseudo_classes =
    "active active-view-transition after any-link autofill before blank buffering checked closed "
    "current default defined dir disabled empty enabled first first-child first-letter first-line "
    "first-of-type focus focus-visible focus-within fullscreen future has has-slotted heading host "
    "host-context hover in-range indeterminate invalid is lang last-child last-of-type left link "
    "local-link modal muted not nth-child nth-col nth-last-child nth-last-col nth-last-of-type "
    "nth-of-type only-child only-of-type open optional out-of-range past paused picture-in-picture "
    "placeholder-shown playing popover-open read-only read-write required right root scope seeking "
    "stalled state target target-within user-invalid user-valid valid visited volume-locked where";

constexpr ByteSet white_space(" \t\n\f\r");
constexpr ByteSet combinators = white_space | ByteSet(">~");
constexpr ByteSet selector_syntax = combinators | ByteSet(".#[]()+*=^$|\"'\\");

class SelectorParser {
 public:
  explicit SelectorParser(std::string_view text) : text_(text), rest_(text) {}

  std::vector<Selector> list() {
    std::vector<Selector> selectors;
    do {
      if (selectors.size() == max_selectors) {
        throw UsageError("an option takes at most " + std::to_string(max_selectors) + " selectors");
      }
      selectors.push_back(compound());
    } while (take("+"));
    return selectors;
  }

 private:
  Selector compound() {
    Selector selector;
    const std::size_t before = rest_.size();
    if (!take("*") && !at(selector_syntax) && !rest_.empty()) selector.element = parse_name(word());
    for (;;) {
      if (take(".")) {
        selector.conditions.push_back({"class"_name, Test::has_word, word()});
      } else if (take("#")) {
        selector.conditions.push_back({"id"_name, Test::equals, word()});
      } else if (take("[")) {
        selector.conditions.push_back(in_brackets());
      } else {
        break;
      }
    }
    if (at(combinators))
      refuse("has a combinator; only compound selectors, joined by '+', are supported");
    if (at(ByteSet(":"))) refuse_pseudo_class();
    if (!rest_.empty() && !at(ByteSet("+"))) refuse_next();
    if (rest_.size() == before) refuse("has nothing on one side of a '+'");
    return selector;
  }

  Selector::Condition in_brackets() {
    skip_space();
    Selector::Condition condition{parse_name(decoded(take_until(selector_syntax - ByteSet("."))))};
    skip_space();
    condition.test = take("=")    ? Test::equals
                     : take("~=") ? Test::has_word
                     : take("^=") ? Test::starts_with
                     : take("$=") ? Test::ends_with
                     : take("*=") ? Test::contains
                                  : Test::present;
    if (condition.test != Test::present) condition.value = attribute_value();
    if (!take("]")) refuse_next();
    return condition;
  }

  std::string attribute_value() {
    skip_space();
    const std::string_view quote = rest_.substr(0, at(ByteSet("\"'")) ? 1 : 0);
    take(quote);
    const ByteSet ends = quote.empty() ? white_space | ByteSet("[]\"'") : ByteSet(quote);
    const std::string_view value = take_until(ends | ByteSet("\\"));
    if (!take(quote)) refuse_next();
    skip_space();
    return decoded(value);
  }

  /// An element's name, a class or an id. Any of them may have a colon, as `o:p` does.
  std::string word() {
    const std::string_view written = take_until(selector_syntax);
    for (std::string_view rest = written; rest.find(':') != std::string_view::npos;) {
      const std::size_t colon = rest.find(':');
      rest.remove_prefix(colon + 1);
      const std::string next = ascii::to_lower(rest.substr(0, rest.find(':')));
      if (colon == 0 || at(ByteSet("(")) || has_word(pseudo_classes, next)) refuse_pseudo_class();
    }
    if (written.empty()) refuse_next();
    return decoded(written);
  }

  std::string decoded(std::string_view written) const {
    std::string text;
    for (; !written.empty(); written.remove_prefix(1)) {
      if (written.front() != '%') {
        text += written.front();
        continue;
      }
      if (written.size() < 3 || !ascii::is_hex_digit(written[1]) ||
          !ascii::is_hex_digit(written[2])) {
        refuse("has a '%' without two hex digits; write '%' itself as %25");
      }
      text +=
          static_cast<char>(ascii::digit_value(written[1]) * 16 + ascii::digit_value(written[2]));
      written.remove_prefix(2);
    }
    return text;
  }

  bool at(const ByteSet& bytes) const { return !rest_.empty() && bytes.contains(rest_.front()); }

  bool take(std::string_view syntax) {
    const bool found = rest_.starts_with(syntax);
    if (found) rest_.remove_prefix(syntax.size());
    return found;
  }

  std::string_view take_until(const ByteSet& ends) {
    const char* const start = rest_.data();
    while (!rest_.empty() && !at(ends)) rest_.remove_prefix(1);
    return {start, rest_.data()};
  }

  void skip_space() {
    while (at(white_space)) rest_.remove_prefix(1);
  }

  [[noreturn]] void refuse(const std::string& fault) const {
    throw UsageError("the selector " + quote(text_) + " " + fault);
  }
  [[noreturn]] void refuse_pseudo_class() const {
    refuse("has a pseudo-class, which is not supported; in a name, write ':' as %3A");
  }
  [[noreturn]] void refuse_next() const {
    if (rest_.empty()) refuse("is unfinished; in a value, write ',' as %2C and '|' as %7C");
    refuse("is not understood from " + quote(rest_) + "; write a character of a value as %XX");
  }

  std::string_view text_;
  std::string_view rest_;
};

// https://drafts.csswg.org/selectors-4/#attribute-selectors
bool passes(std::string_view value, Test test, std::string_view wanted) {
  switch (test) {
    case Test::equals: return value == wanted;
    case Test::has_word: return has_word(value, wanted);
    case Test::starts_with: return !wanted.empty() && value.starts_with(wanted);
    case Test::ends_with: return !wanted.empty() && value.ends_with(wanted);
    case Test::contains: return !wanted.empty() && value.find(wanted) != std::string_view::npos;
    default: return true;
  }
}

}  // namespace

bool Selector::matches(const Node& node, Attributes attributes, std::string& storage) const {
  if (element && !node.is(*element)) return false;
  return std::ranges::all_of(conditions, [&](const Condition& condition) {
    const std::optional<std::string_view> value = attributes.value(condition.attribute, storage);
    return value && passes(*value, condition.test, condition.value);
  });
}

void Selector::want(WantedAttributes& wanted) const {
  for (const Condition& condition : conditions) {
    element ? wanted.add(*element, condition.attribute) : wanted.add_for_all(condition.attribute);
  }
}

std::vector<Selector> parse_selectors(std::string_view text) { return SelectorParser(text).list(); }

Name parse_name(std::string_view text) {
  constexpr ByteSet name_bytes = ascii::alphanumerics | ByteSet("-_.:");
  const auto is_name_byte = [&](char byte) { return name_bytes.contains(byte); };
  if (text.empty() || !ascii::is_letter(text.front()) || !std::ranges::all_of(text, is_name_byte)) {
    throw UsageError(quote(text) + " is not the name of an element or attribute");
  }
  if (text.size() > Name::capacity) {
    throw UsageError(quote(text) + " is too long: a name has at most " +
                     std::to_string(Name::capacity) + " characters");
  }
  return Name(text);
}

bool has_word(std::string_view list, std::string_view word) {
  for (std::size_t start = 0, end = 0; end <= list.size(); ++end) {
    if (end < list.size() && !is_space(list[end])) continue;
    if (end > start && list.substr(start, end - start) == word) return true;
    start = end + 1;
  }
  return false;
}

}  // namespace escpipe::page
