#pragma once

#include <cstddef>
#include <string_view>

#include "filters/page/parse/attributes.hpp"
#include "filters/page/parse/elements.hpp"

namespace escpipe::page {

/// Is told of a page in order, and makes something of it. Any call may throw `std::bad_alloc`.
///
/// Text is cut into pieces anywhere, even inside a character, and where depends on the kernel and
/// on the input's buffers. No piece is empty, and `kernel_overrun` bytes after one may be read.
class Sink {
 public:
  /// A sink is `full` once it has this much to be taken.
  static constexpr std::size_t high_water = std::size_t{32} * 1024;

  virtual ~Sink() = default;

  /// Adds the attributes that it reads. Asked once.
  virtual void want(WantedAttributes& /*wanted*/) const {}

  virtual void open(const Node& node, Attributes attributes) = 0;

  /// Each element that was opened closes, with or without an end tag. It is the innermost one,
  /// except that misnested formatting (`<b><p>x</b>y`, or `a`) closes while the blocks in it stay
  /// open, and so does any element in the middle of a page that nests deeper than `max_depth`.
  virtual void close(const Node& /*node*/) {}

  /// An element that neither opens nor closes: `html`, `body`, and one that a reader does not see.
  virtual void mention(const Node& /*node*/, Attributes /*attributes*/) {}

  /// White space that collapses, or the edge of a block that is not itself opened or closed.
  virtual void part(Gap /*gap*/) {}

  /// Words, with references decoded. A space in it is single, and between two of them.
  virtual void text(std::string_view /*words*/) {}

  /// Text that keeps its white space. A tab, line end or form feed is a piece of its own.
  virtual void preformatted(std::string_view /*text*/) {}

  /// Whether the text that comes next is of use. It may change at a tag.
  virtual bool wants_text() const { return true; }

  /// The text of the page's first title, which is not shown. Its white space is not collapsed.
  virtual void title(std::string_view /*text*/) {}

  /// After the last element has closed.
  virtual void finish() {}

  /// Back-pressure: a sink that is full is told of only a few more tokens before
  /// `take_output` has been called until it gives nothing.
  virtual bool full() const { return false; }

  /// The next piece of the result, valid until the next call of any kind. Work that makes much
  /// output at once belongs here, a piece at a time.
  virtual std::string_view take_output() { return {}; }

  /// Starts a new page.
  virtual void reset() = 0;
};

}  // namespace escpipe::page
