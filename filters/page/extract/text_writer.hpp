#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <string_view>

#include "filters/page/extract/line_rules.hpp"
#include "filters/page/output_buffer.hpp"
#include "filters/page/parse/sink.hpp"

namespace escpipe::page {

/// Lays text out. Gaps and tabs are owed until there is text to write after them.
class TextWriter final : public Sink {
 public:
  /// The most empty cells that keep their place in one gap.
  static constexpr std::uint32_t max_tabs = 65535;

  explicit TextWriter(const LineRules& rules)
      : rules_(rules), separators_{' ', ' ', rules.spelling_of('\n')} {}

  void open(const Node& node, Attributes /*attributes*/) override {
    part(node.gap);
    if (node.kind >= Kind::row || node.kind == Kind::superscript) open_notable(node.kind);
  }
  void close(const Node& node) override {
    part(node.gap);
    fresh_rows_ >>= node.kind == Kind::row ? 1 : 0;
    raised_ &= node.kind != Kind::superscript;
  }

  void part(Gap gap) override {
    gap_ = std::max(gap_, gap);
    tabs_ = gap == Gap::line ? 0 : tabs_;
  }

  void text(std::string_view words) override {
    if (tabs_ != 0 || raised_) [[unlikely]] {
      if (!pay_marks(words)) return;
    }
    pay_gap();
    output_.put_padded(words);
    last_ = words.back();
  }
  void preformatted(std::string_view text) override;

  void finish() override {
    if (last_ != '\n' && rules_.ends_last_line()) output_.put('\n');
  }
  bool full() const override { return output_.size() >= high_water; }
  std::string_view take_output() override { return output_.take(); }
  void reset() override;

 private:
  void pay_gap() {
    char* const end = output_.room(1);
    *end = separators_[static_cast<std::size_t>(gap_)];
    output_.set_end(end + ((last_ != '\n') & (gap_ != Gap::none)));
    gap_ = Gap::none;
  }
  void open_notable(Kind kind);
  bool pay_marks(std::string_view& words);
  bool pay_caret(std::string_view& words);

  OutputBuffer output_{2 * high_water};
  Gap gap_ = Gap::none;
  /// Of the text, and a line feed before there is any.
  char last_ = '\n';
  std::uint32_t tabs_ = 0;
  /// A bit for each open row, the innermost lowest: it has had no cell yet.
  std::uint64_t fresh_rows_ = 0;
  /// A `sup` has opened, and had no text yet but for this much of a minus sign.
  bool raised_ = false;
  std::size_t of_minus_sign_ = 0;
  LineRules rules_;
  /// By `Gap`.
  std::array<char, 3> separators_;
};

}  // namespace escpipe::page
