#include "filters/page/extract/markdown/inlines.hpp"

#include <algorithm>
#include <bit>

#include "filters/page/extract/markdown/characters.hpp"
#include "filters/page/extract/markdown/escapes.hpp"

namespace escpipe::page::markdown {
namespace {

struct MarkSpelling {
  std::string_view delimiter;
  std::string_view element;
};

/// By `Mark`.
constexpr std::array<MarkSpelling, mark_count> mark_spellings{
    {{}, {"~~", "del"}, {"**", "strong"}, {"*", "em"}, {"", "sup"}, {"", "sub"}}};

/// Code holds no other mark, so each span has its own.
constexpr Marks nesting_marks = bit(Mark::code) - 1;

Mark first_of(Marks marks) { return static_cast<Mark>(std::countr_zero(marks)); }

/// What stands on each side of a run of delimiters.
struct Flanks {
  Flanks(std::string_view left, std::string_view right)
      : before(classes_of_last(left)), after(classes_of_first(right)) {
    // cmark-gfm looks past tildes.
    if (left.ends_with('~'))
      before |= classes_of_last(left.substr(0, left.find_last_not_of('~') + 1));
    if (right.starts_with('~')) after |= classes_of_first(right.substr(run_of('~', right)));
  }

  bool must_open() const { return always_flanks(after, before); }
  bool must_close() const { return always_flanks(before, after); }
  bool may_close() const {
    return (before & may_be::letter) != 0 ||
           ((before & may_be::punctuation) != 0 && after != may_be::letter);
  }

  static bool always_flanks(Classes inside, Classes outside) {
    return (inside & may_be::space) == 0 &&
           ((inside & may_be::punctuation) == 0 || (outside & may_be::letter) == 0);
  }

  Classes before;
  Classes after;
};

}  // namespace

std::string_view InlineWriter::write(const Draft& draft, const Step& block, bool stands_alone) {
  // Each tag changes what its neighbours stand beside, which could go on for long.
  constexpr int most_tries = 4;
  draft_ = &draft;
  spans_ = std::span(draft.spans).subspan(block.spans.begin, block.spans.size());
  needs_tags_.clear();
  for (int tries = 0;; ++tries) {
    only_tags_ = block.continues || block.is_cut || tries == most_tries;
    write_spans(block, stands_alone);
    if (delimiters_.empty() || !replace_misread_delimiters()) break;
  }
  if (block.is_cut) escape_exclamation_mark();
  return out_.view();
}

void InlineWriter::write_spans(const Step& block, bool stands_alone) {
  out_.take();
  delimiters_.clear();
  ends_ = {};
  pairs_ = 0;
  depth_ = open_marks_ = 0;
  Marks all_marks = 0;
  for (const Span& span : spans_) all_marks |= span.marks;
  TextEscaper escaper(block.text.in(draft_->text), all_marks, stands_alone);

  std::uint32_t written = block.text.begin;
  measure_marks(0);
  for (std::size_t index = 0; index < spans_.size(); ++index) {
    const Span& span = spans_[index];
    if (written != span.text.begin) out_.put(Range{written, span.text.begin}.in(draft_->text));
    written = span.text.end;
    open_marks(span.marks & nesting_marks & ~open_marks_);
    const std::size_t kept = depth_kept_at(index + 1);

    if (!span.image.empty()) {
      out_.put(span.image.in(draft_->markup));
    } else if ((span.marks & bit(Mark::code)) != 0) {
      write_code_span(span.text.in(draft_->text), out_);
    } else {
      const bool is_last = written == block.text.end;
      const bool before_space = is_last ? stands_alone : draft_->text.view()[written] == ' ';
      escaper.write(span.text.in(draft_->text),
                    {.in_brackets = (span.marks & bit(Mark::link)) != 0,
                     .before_space = before_space && kept == depth_},
                    out_);
    }

    while (depth_ > kept) {
      const Pair pair = open_[--depth_];
      open_marks_ &= ~bit(pair.mark);
      if (pair.mark == Mark::link) {
        out_.put(span.destination.in(draft_->markup));
      } else {
        write_edge(pair, false);
      }
    }
    measure_marks(index + 1);
  }
  out_.put(Range{written, block.text.end}.in(draft_->text));
}

/// Finds the ends of the marks that begin at a span.
void InlineWriter::measure_marks(std::size_t index) {
  if (index == spans_.size()) return;
  for (Marks rest = spans_[index].marks & nesting_marks; rest != 0; rest &= rest - 1) {
    const Mark mark = first_of(rest);
    std::size_t& end = end_of(mark);
    if (end > index) continue;
    for (end = index + 1; end < spans_.size() && goes_on(mark, end);) ++end;
  }
}

/// Whether a mark of the span before goes on into this one. Only a link crosses a line break.
bool InlineWriter::goes_on(Mark mark, std::size_t index) const {
  const Span& previous = spans_[index - 1];
  const Span& span = spans_[index];
  if ((span.marks & bit(mark)) == 0) return false;
  if (mark == Mark::link) return span.destination == previous.destination;
  const std::string_view gap = Range{previous.text.end, span.text.begin}.in(draft_->text);
  return gap.find('\n') == std::string_view::npos;
}

/// How many of the open marks stay open into a span. A link is never split, so a mark that would
/// end inside one closes before it, and opens again in it.
std::size_t InlineWriter::depth_kept_at(std::size_t index) {
  std::size_t needed = index + 1;
  const bool begins_link = depth_ > 0 && index < spans_.size() && end_of(Mark::link) <= index &&
                           (spans_[index].marks & bit(Mark::link)) != 0;
  while (begins_link && needed < spans_.size() && goes_on(Mark::link, needed)) ++needed;
  std::size_t kept = 0;
  while (kept < depth_ && end_of(open_[kept].mark) >= needed) ++kept;
  return kept;
}

/// The one that reaches furthest goes outside.
void InlineWriter::open_marks(Marks marks) {
  while (marks != 0) {
    Mark mark = first_of(marks);
    for (Marks rest = marks; (rest &= rest - 1) != 0;) {
      if (end_of(first_of(rest)) > end_of(mark)) mark = first_of(rest);
    }
    marks &= ~bit(mark);
    open_marks_ |= bit(mark);
    const Pair pair = open_[depth_++] = {mark, pairs_++};
    if (mark == Mark::link) {
      escape_exclamation_mark();
      out_.put('[');
    } else {
      write_edge(pair, true);
    }
  }
}

void InlineWriter::write_edge(Pair pair, bool opens) {
  const auto& [delimiter, element] = mark_spellings[static_cast<std::size_t>(pair.mark)];
  const bool needs_tags = pair.number < needs_tags_.size() && needs_tags_[pair.number];
  if (delimiter.empty() || only_tags_ || needs_tags) {
    out_.put(opens ? "<" : "</");
    out_.put(element);
    out_.put('>');
  } else {
    delimiters_.push_back({pair, opens, Range::of(out_.size(), out_.size() + delimiter.size())});
    out_.put(delimiter);
  }
}

/// Before a link, it would make an image.
void InlineWriter::escape_exclamation_mark() {
  if (!out_.view().ends_with('!')) return;
  out_.end()[-1] = '\\';
  out_.put('!');
}

/// CommonMark 6.2, for pairs that nest and of which no two of one mark are open at once. False if
/// all are read as they are meant.
bool InlineWriter::replace_misread_delimiters() {
  const std::string_view text = out_.view();
  bool replaced = false;
  // How many of the open pairs were opened by a run of three.
  int opened_by_three = 0;
  std::array<bool, mark_count> is_by_three{};
  for (auto first = delimiters_.begin(), end = first; first != delimiters_.end(); first = end) {
    Range run = first->place;
    for (++end; end != delimiters_.end() && end->place.begin == run.end &&
                text[run.end] == text[run.begin];
         ++end) {
      run.end = end->place.end;
    }
    const Flanks flanks(text.substr(0, run.begin), text.substr(run.end));
    // A run that closes and opens is divided rightly only as `*` and `**`. One that only opens must
    // not close instead, which the rule of three sees to unless the outer run has three.
    const bool is_ambiguous =
        first->opens ? text[run.begin] == '*' && opened_by_three > 0 && flanks.may_close()
                     : run.size() != 3;
    for (const auto& [pair, opens, place] : std::span(first, end)) {
      bool& by_three = is_by_three[static_cast<std::size_t>(pair.mark)];
      opened_by_three -= by_three;
      by_three = opens && run.size() == 3;
      opened_by_three += by_three;
      if (opens ? flanks.must_open() && !is_ambiguous : flanks.must_close()) continue;
      needs_tags_.resize(pairs_);
      needs_tags_[pair.number] = replaced = true;
    }
  }
  return replaced;
}

}  // namespace escpipe::page::markdown
