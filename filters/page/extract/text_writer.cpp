#include "filters/page/extract/text_writer.hpp"

#include <utility>

namespace escpipe::page {

void TextWriter::open_notable(Kind kind) {
  raised_ |= kind == Kind::superscript;
  if (kind == Kind::row) fresh_rows_ = fresh_rows_ << 1 | 1;
  if (!is_cell(kind)) return;
  // Even the first may follow stray text in its row.
  part(Gap::space);
  const bool is_first = (fresh_rows_ & 1) != 0;
  fresh_rows_ &= ~std::uint64_t{1};
  if (is_first || rules_.keep.contains('\t')) return;
  tabs_ = std::min(tabs_ + 1, max_tabs);
}

void TextWriter::preformatted(std::string_view text) {
  this->text(text);
  if (is_space(text.front()) && text.size() == 1) output_.end()[-1] = rules_.spelling_of(last_);
}

/// Writes the tabs or the caret before `words`. False if that has used them up.
bool TextWriter::pay_marks(std::string_view& words) {
  if (tabs_ == 0) {
    if (gap_ == Gap::none && ascii::is_digit(last_)) return pay_caret(words);
  } else {
    if (gap_ == Gap::line) pay_gap();
    output_.set_end(std::fill_n(output_.room(tabs_), tabs_, '\t'));
    gap_ = Gap::none;
    tabs_ = 0;
  }
  raised_ = false;
  return true;
}

/// Keeps 10<sup>3</sup> from reading as 103.
bool TextWriter::pay_caret(std::string_view& words) {
  constexpr std::string_view minus_sign = "\u2212";
  while (of_minus_sign_ < minus_sign.size() && words.starts_with(minus_sign[of_minus_sign_])) {
    ++of_minus_sign_;
    words.remove_prefix(1);
  }
  const bool is_minus_sign = of_minus_sign_ == minus_sign.size();
  if (words.empty() && !is_minus_sign) return false;

  const auto is_numeric = [](char byte) {
    return ascii::is_digit(byte) || byte == '+' || byte == '-';
  };
  if (is_minus_sign || (of_minus_sign_ == 0 && is_numeric(words.front()))) output_.put('^');
  output_.put(minus_sign.substr(0, std::exchange(of_minus_sign_, 0)));
  if (is_minus_sign) last_ = minus_sign.back();
  raised_ = false;
  return !words.empty();
}

void TextWriter::reset() {
  output_.take();
  gap_ = Gap::none;
  last_ = '\n';
  tabs_ = 0;
  fresh_rows_ = 0;
  raised_ = false;
  of_minus_sign_ = 0;
}

}  // namespace escpipe::page
