#include "filters/page/extract/markdown/escapes.hpp"

#include <algorithm>
#include <bitset>
#include <utility>

#include "engine/simd/byte_finder.hpp"
#include "filters/page/extract/markdown/characters.hpp"

namespace escpipe::page::markdown {
namespace {

constexpr ByteSet percent_encoded = ByteSet::range(0, ' ') | ByteSet("<>\x7F");
constexpr std::string_view delimiters = "*_~";

/// Moves the bytes before the first notable one from `text` to `out`. False if there is none.
bool copy_to_notable(std::string_view& text, const simd::ByteFinder& notable, OutputBuffer& out) {
  const std::size_t plain = notable.find(text);
  out.put(text.substr(0, plain));
  text.remove_prefix(plain);
  return !text.empty();
}

/// Whether an `&` before this may begin a character reference.
bool may_end_reference(std::string_view text, bool more_may_follow) {
  constexpr std::size_t longest_name = 32;
  if (text.starts_with('#')) text.remove_prefix(1);
  text = text.substr(0, longest_name + 1);
  const auto end = std::ranges::find_if_not(text, ascii::is_alphanumeric);
  return end == text.end() ? more_may_follow : end != text.begin() && *end == ';';
}

bool is_balanced(std::string_view text, char opening, char closing) {
  // CommonMark promises no more of parentheses.
  constexpr int deepest = 3;
  int depth = 0;
  for (const char byte : text) {
    depth += (byte == opening) - (byte == closing);
    if (depth < 0 || depth > deepest) return false;
  }
  return depth == 0;
}

/// Whether the brackets in a link's text can neither end it nor make a link of their own.
bool has_harmless_brackets(std::string_view text) {
  return is_balanced(text, '[', ']') && text.find("](") == std::string_view::npos &&
         text.find("![") == std::string_view::npos;
}

/// A link reference definition, or one of GitHub's tasks or alerts.
bool may_begin_with_label(std::string_view block) {
  const bool is_task = block.size() >= 3 && block[2] == ']' &&
                       std::string_view(" xX").find(block[1]) != std::string_view::npos;
  return is_task || block.starts_with("[!") || block.find("]:") != std::string_view::npos;
}

bool consists_of(std::string_view text, std::string_view bytes) {
  return text.find_first_not_of(bytes) == std::string_view::npos;
}

}  // namespace

void TextEscaper::write(std::string_view part, Place place, OutputBuffer& out) {
  static const simd::ByteFinder notable(ByteSet("\\`*_~[]<&\v"));
  const std::string_view whole = part;
  std::optional<bool> keeps_brackets;
  // cmark-gfm takes `![^` for the start of a footnote.
  if (part.starts_with('^') && out.view().ends_with("![")) out.put('\\');
  while (copy_to_notable(part, notable, out)) {
    const char byte = part.front();
    const bool is_delimiter = delimiters.find(byte) != std::string_view::npos;
    const std::string_view run = part.substr(0, is_delimiter ? run_of(byte, part) : 1);
    part.remove_prefix(run.size());
    if (byte == '\v') {
      // White space to some renderers, and not to HTML.
      out.put("&#11;");
      continue;
    }
    bool escapes = false;
    if (is_delimiter) {
      escapes = may_delimit(run, part, place, out.view());
    } else if (place.in_brackets && (byte == '[' || byte == ']')) {
      if (!keeps_brackets) keeps_brackets = has_harmless_brackets(whole);
      escapes = !*keeps_brackets;
    } else {
      escapes = may_be_markup(run.data(), part, place, out.view());
    }
    for (const char each : run) {
      if (escapes) out.put('\\');
      out.put(each);
    }
  }
}

bool TextEscaper::may_delimit(std::string_view run, std::string_view after, Place place,
                              std::string_view before) {
  const char delimiter = run.front();
  const bool space_follows = after.empty() ? place.before_space : after.front() == ' ';
  if (before.empty() || before.back() == '\n') {
    // A bullet, a rule or a fence.
    if (run.size() >= 3 || space_follows || after.empty()) return true;
  } else if (before.back() == ' ' && space_follows) {
    return false;
  }
  const bool is_in_word =
      classes_of_last(before) == may_be::letter && classes_of_first(after) == may_be::letter;
  return !(delimiter == '_' && is_in_word) && !is_only_run(run);
}

bool TextEscaper::may_be_markup(const char* at, std::string_view after, Place place,
                                std::string_view before) {
  const std::string_view rest_of_block = block_.substr(at + 1 - block_.data());
  switch (*at) {
    case '[': return before.empty() && (!stands_alone_ || may_begin_with_label(block_));
    case ']': return rest_of_block.empty() ? !stands_alone_ : rest_of_block.front() == '(';
    case '&': return may_end_reference(rest_of_block, !stands_alone_);
    case '`': return true;
    default: break;
  }
  if (after.empty()) return !place.before_space;
  const char next = after.front();
  if (*at == '\\') return ascii_punctuation.contains(next) || next == '\v';
  return ascii::is_letter(next) || next == '/' || next == '!' || next == '?' ||
         (next != ' ' && may_hold_address());
}

/// It takes two runs to make emphasis. One that a mark divides is two.
bool TextEscaper::is_only_run(std::string_view run) {
  const char delimiter = run.front();
  const Marks written_with_it = delimiter == '*'   ? bit(Mark::strong) | bit(Mark::emphasis)
                                : delimiter == '~' ? bit(Mark::struck)
                                                   : 0;
  if (!stands_alone_ || (marks_ & written_with_it) != 0) return false;
  bool& has_more = has_more_runs_[delimiters.find(delimiter)];
  has_more = has_more || std::cmp_greater(std::ranges::count(block_, delimiter), run.size());
  return !has_more;
}

/// `<1@example.com>` is a link.
bool TextEscaper::may_hold_address() {
  if (!has_at_sign_) has_at_sign_ = block_.find('@') != std::string_view::npos;
  return *has_at_sign_ || !stands_alone_;
}

std::optional<std::size_t> block_marker_in(std::string_view line, bool is_cut) {
  const auto ends_at = [&](std::size_t at) { return at == line.size() || line[at] == ' '; };
  const auto at_start_if = [](bool is_marker) {
    return is_marker ? std::optional<std::size_t>(0) : std::nullopt;
  };
  if (line.empty()) return std::nullopt;
  switch (line.front()) {
    case '>': return 0;
    case '#': return at_start_if(run_of('#', line) <= 6 && ends_at(run_of('#', line)));
    case '+': return at_start_if(ends_at(1));
    case '=': return at_start_if(consists_of(line, "= "));
    case '-':
    case '|':
    case ':': {
      // A rule, an underline, or the second line of a table.
      const bool may_have_dash = is_cut || line.find('-') != std::string_view::npos;
      return at_start_if((line.front() == '-' && ends_at(1)) ||
                         (may_have_dash && consists_of(line, "-|: ")));
    }
    default: break;
  }
  constexpr std::size_t most_digits = 9;
  const std::size_t digits = std::ranges::find_if_not(line, ascii::is_digit) - line.begin();
  const bool is_number = digits > 0 && digits <= most_digits && digits < line.size() &&
                         (line[digits] == '.' || line[digits] == ')') && ends_at(digits + 1);
  return is_number ? std::optional(digits) : std::nullopt;
}

std::optional<std::size_t> closing_sequence_in(std::string_view heading) {
  const std::size_t start = heading.find_last_not_of('#') + 1;
  const bool closes = start < heading.size() && (start == 0 || heading[start - 1] == ' ');
  return closes ? std::optional(start) : std::nullopt;
}

void write_destination(std::string_view url, OutputBuffer& out) {
  static const simd::ByteFinder notable(percent_encoded | ByteSet("\\()&"));
  const std::string_view whole = url;
  std::optional<bool> keeps_parentheses;
  out.put("](");
  while (copy_to_notable(url, notable, out)) {
    const char byte = url.front();
    url.remove_prefix(1);
    if (percent_encoded.contains(byte)) {
      constexpr std::string_view digits = "0123456789ABCDEF";
      for (const char each : {'%', digits[byte / 16], digits[byte % 16]}) out.put(each);
    } else if (byte == '&') {
      // cmark decodes references here before it looks at backslashes.
      out.put(may_end_reference(url, false) ? "&amp;" : "&");
    } else {
      if (!keeps_parentheses) keeps_parentheses = is_balanced(whole, '(', ')');
      if (byte == '\\' || !*keeps_parentheses) out.put('\\');
      out.put(byte);
    }
  }
  out.put(')');
}

void write_image(std::string_view alt, std::string_view url, OutputBuffer& out) {
  out.put("![");
  TextEscaper(alt, 0, true).write(alt, {.in_brackets = true}, out);
  write_destination(url, out);
}

std::optional<std::size_t> backticks_around(std::string_view code) {
  // cmark knows no longer run.
  constexpr std::size_t longest = 80;
  std::bitset<longest + 1> has_run;
  for (std::size_t at = 0; (at = code.find('`', at)) != std::string_view::npos;) {
    const std::size_t size = run_of('`', code.substr(at));
    if (size <= longest) has_run.set(size);
    at += size;
  }
  for (std::size_t size = 1; size <= longest; ++size) {
    if (!has_run[size]) return size;
  }
  return std::nullopt;
}

void write_code_span(std::string_view code, OutputBuffer& out) {
  const std::size_t size = *backticks_around(code);
  const std::string_view padding = code.front() == '`' || code.back() == '`' ? " " : "";
  out.set_end(std::fill_n(out.room(size), size, '`'));
  out.put(padding);
  out.put(code);
  out.put(padding);
  out.set_end(std::fill_n(out.room(size), size, '`'));
}

}  // namespace escpipe::page::markdown
