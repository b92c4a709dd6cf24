#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "filters/page/extract/markdown/draft.hpp"
#include "filters/page/output_buffer.hpp"

namespace escpipe::page::markdown {

/// Writes the spans of a block. Whether `*` and `~~` work depends on what stands beside them, so
/// it writes them, checks them, and writes the block again with tags for those that would not.
class InlineWriter {
 public:
  /// A line feed in the result is a line break. It is valid until the next call.
  /// See `TextEscaper` for `stands_alone`.
  std::string_view write(const Draft& draft, const Step& block, bool stands_alone);

 private:
  /// A mark over some spans.
  struct Pair {
    Mark mark = Mark::link;
    /// Counts those of the block.
    std::uint32_t number = 0;
  };
  struct Delimiter {
    Pair pair;
    bool opens = false;
    Range place;
  };

  void write_spans(const Step& block, bool stands_alone);
  void measure_marks(std::size_t index);
  bool goes_on(Mark mark, std::size_t index) const;
  std::size_t& end_of(Mark mark) { return ends_[static_cast<std::size_t>(mark)]; }
  std::size_t depth_kept_at(std::size_t index);
  void open_marks(Marks marks);
  void write_edge(Pair pair, bool opens);
  void escape_exclamation_mark();
  bool replace_misread_delimiters();

  const Draft* draft_ = nullptr;
  std::span<const Span> spans_;
  OutputBuffer out_{1024};

  std::array<Pair, mark_count> open_{};
  std::size_t depth_ = 0;
  Marks open_marks_ = 0;
  /// For each mark, the first span that it does not reach.
  std::array<std::size_t, mark_count> ends_{};

  std::uint32_t pairs_ = 0;
  std::vector<Delimiter> delimiters_;
  /// By `Pair::number`, as far as any is true.
  std::vector<bool> needs_tags_;
  bool only_tags_ = false;
};

}  // namespace escpipe::page::markdown
