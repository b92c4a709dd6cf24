// Keeps text from being read as Markdown, with as few escapes as will do.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <optional>
#include <string_view>

#include "filters/page/extract/markdown/draft.hpp"
#include "filters/page/output_buffer.hpp"

namespace escpipe::page::markdown {

/// For the text of one block. It relies on there being no link reference definition anywhere.
class TextEscaper {
 public:
  struct Place {
    /// In the text of a link or an image.
    bool in_brackets = false;
    /// What is written next is a space, or nothing.
    bool before_space = false;
  };

  /// `marks` are all that occur in it. Unless it `stands_alone`, a renderer reads it together with
  /// text that is not known here.
  TextEscaper(std::string_view block, Marks marks, bool stands_alone)
      : block_(block), marks_(marks), stands_alone_(stands_alone) {}

  /// `part` is a part of the block, and `out` has what is written of the block so far.
  void write(std::string_view part, Place place, OutputBuffer& out);

 private:
  bool may_delimit(std::string_view run, std::string_view after, Place place,
                   std::string_view before);
  bool may_be_markup(const char* at, std::string_view after, Place place, std::string_view before);
  bool is_only_run(std::string_view run);
  bool may_hold_address();

  std::string_view block_;
  Marks marks_;
  bool stands_alone_;
  /// For `*`, `_` and `~`.
  std::array<bool, 3> has_more_runs_{};
  std::optional<bool> has_at_sign_;
};

/// Where a backslash keeps a line of a paragraph from beginning another block, if it needs one.
std::optional<std::size_t> block_marker_in(std::string_view line, bool is_cut);

/// The same for the `#`s that a renderer would take off the end of a heading.
std::optional<std::size_t> closing_sequence_in(std::string_view heading);

/// Writes what follows a link's text: `](URL)`.
void write_destination(std::string_view url, OutputBuffer& out);

void write_image(std::string_view alt, std::string_view url, OutputBuffer& out);

/// How many backticks can enclose this: the shortest run that it lacks.
std::optional<std::size_t> backticks_around(std::string_view code);

/// For code that some number can.
void write_code_span(std::string_view code, OutputBuffer& out);

/// The length of the run of `byte` that `text` begins with.
inline std::size_t run_of(char byte, std::string_view text) {
  return std::min(text.find_first_not_of(byte), text.size());
}

}  // namespace escpipe::page::markdown
