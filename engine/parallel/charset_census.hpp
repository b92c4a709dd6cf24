// Finds out whether a run has left two charsets in its output.
//
// It compares counts of UTF-8 characters and of other non-ASCII bytes in the input and the output.
// What is copied counts alike in both, so the difference is what the filters wrote.
#pragma once

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "engine/parallel/output.hpp"

namespace escpipe::parallel {

struct Utf8Counts {
  /// Valid ones beyond ASCII.
  std::int64_t characters = 0;
  /// Non-ASCII bytes that are part of none.
  std::int64_t strays = 0;

  bool is_ascii() const { return characters == 0 && strays == 0; }
  /// At most one in ten is invalid.
  bool fits() const { return 9 * strays <= characters; }
};

/// Counts a text that is cut anywhere.
class Utf8Counter {
 public:
  void count(std::string_view bytes, Utf8Counts& counts);

 private:
  std::array<char, 3> latest_{};
};

class CharsetCensus {
 public:
  /// The input's charset is judged on so many bytes, from its first that is not ASCII.
  static constexpr std::size_t sample_size = 16 * 1024;

  /// Of an input that was converted to UTF-8, only the output needs counting.
  explicit CharsetCensus(bool input_is_utf8) : input_is_utf8_(input_is_utf8) {}

  /// The offset of the input's first non-ASCII byte, if the input does not fit UTF-8, and the
  /// output has both such bytes and characters that were written as UTF-8.
  std::optional<std::uint64_t> start_of_other_charset() const;

  /// Whether the input was UTF-8 for certain, and the output is not.
  bool has_spoilt_utf8() const { return input_is_utf8_ && total_.out.strays > 0; }

 private:
  friend class CensusTaker;

  struct Stretch {
    std::uint64_t size = 0;
    Utf8Counts in;
    Utf8Counts out;
    /// Where `sample` starts.
    std::uint64_t sample_start = 0;
    std::string sample;

    void add_to_sample(std::uint64_t offset, std::string_view bytes);
  };

  void add(const Stretch& next);
  bool sample_fits() const;
  bool has_gained_utf8(std::int64_t characters) const;

  bool input_is_utf8_;
  Stretch total_;
  /// Each, once true, spares the workers some counting.
  std::atomic<bool> input_fits_ = false;
  std::atomic<bool> filters_write_utf8_ = false;
};

/// Counts the blocks of one worker.
class CensusTaker {
 public:
  /// Does nothing if `census` is null.
  explicit CensusTaker(CharsetCensus* census) : census_(census) {}

  bool is_counting() const { return census_ && !census_->input_fits_; }

  /// Input is shown before the output that it gives.
  void note_input(std::string_view bytes);
  void note_output(std::string_view bytes);
  void end_block(Output& out);

 private:
  CharsetCensus* census_;
  Utf8Counter in_;
  Utf8Counter out_;
  CharsetCensus::Stretch block_;
};

}  // namespace escpipe::parallel
