#include "filters/page/rewrite/rewriter.hpp"

#include <algorithm>

#include "engine/core/ascii.hpp"

namespace escpipe::page {
namespace {

/// `<meta charset=x>` grows most, by a quarter; "&nGt;" makes six bytes.
constexpr std::size_t most_output = 2 * (max_slice + DeclarationReader::max_undecided);

html::ReferenceRules non_ascii_only(const html::ReferenceRules& given) {
  return {.semicolon = given.semicolon,
          .strict = given.strict,
          .keep = ascii::all,
          .keep_noncharacters = given.keep_noncharacters};
}

}  // namespace

PageRewriter::PageRewriter(const std::optional<html::ReferenceRules>& rules)
    : decodes_(rules.has_value()),
      reference_(non_ascii_only(rules.value_or(html::ReferenceRules{}))),
      output_(most_output) {
  reset();
}

void PageRewriter::reset() {
  reference_.reset();
  declarations_.reset();
  readings_.reset();
  // Declarations are those of the likeliest reading, so only references need the others.
  if (!decodes_) readings_.give_up();
  output_.take();
  offset_ = escapes_ = held_size_ = 0;
  error_ = {};
}

void PageRewriter::finish() {
  Emitter out(output_.end(), error_);
  release(out);
  reference_.finish(out);
  keep(out);
}

void PageRewriter::read_padded(std::string_view text) {
  while (!text.empty() && error_.kind == ErrorKind::none) {
    if (kernel_may_run()) text.remove_prefix(run_kernel(text));
    Emitter out(output_.end(), error_);
    while (!text.empty()) {
      feed(static_cast<std::uint8_t>(text.front()), out);
      text.remove_prefix(1);
      if (out.failed() || kernel_may_run()) break;
    }
    keep(out);
  }
}

bool PageRewriter::kernel_may_run() const {
  return kernel_ && !declarations_.active() && !reference_.active() && readings_.certain();
}

std::size_t PageRewriter::run_kernel(std::string_view text) {
  if (readings_.in_cdata()) text = text.substr(0, text.find(']'));
  reference_.rules().keep_bom = false;
  const Progress progress =
      kernel_(text, output_.end(), readings_, declarations_, reference_.rules());
  output_.set_end(output_.end() + progress.produced);
  offset_ += progress.consumed;
  escapes_ += progress.escapes;
  return progress.consumed;
}

void PageRewriter::feed(std::uint8_t byte, Emitter& out) {
  const Tokenizer::Event event = readings_.feed(byte);
  declarations_.feed(byte, offset_++, event, readings_.likeliest());
  held_[held_size_++] = {byte, byte == '&' ? readings_.place() : ReferenceContext::verbatim};
  if (!declarations_.undecided()) release(out);
}

void PageRewriter::release(Emitter& out) {
  const std::span<const DeclarationReader::Label> stale = declarations_.take_stale_labels();
  const std::uint64_t first = offset_ - held_size_;
  for (std::uint64_t offset = first; offset < offset_;) {
    const auto label = std::ranges::find(stale, offset, &DeclarationReader::Label::offset);
    if (label == stale.end()) {
      write(held_[offset - first], offset, out);
      ++offset;
    } else {
      out.put("utf-8");
      offset += label->size;
    }
  }
  held_size_ = 0;
}

void PageRewriter::write(HeldByte held, std::uint64_t offset, Emitter& out) {
  if (reference_.active() && reference_.feed(held.byte, out)) return;
  if (held.place == ReferenceContext::verbatim) return out.put(held.byte);
  reference_.rules().attribute = held.place == ReferenceContext::attribute;
  // As the first character of a page, U+FEFF would be dropped as a byte order mark.
  reference_.rules().keep_bom = offset == 0;
  reference_.begin(offset);
}

void PageRewriter::keep(const Emitter& written) {
  output_.set_end(written.end());
  escapes_ += written.escapes();
}

}  // namespace escpipe::page
