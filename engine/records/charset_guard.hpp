#pragma once

#include <cstddef>
#include <string_view>

#include <escpipe/filter.hpp>

#include "engine/records/splicer.hpp"

namespace escpipe::records {

bool is_utf8(std::string_view text);

/// Keeps an output to one charset, where the input was converted to UTF-8 and the pipeline may
/// write another. Whichever comes first wins, so it must be shown the whole output in order.
class CharsetGuard {
 public:
  explicit CharsetGuard(const Traits& traits);

  void start_record();
  void note_result(std::string_view value, std::string_view result);

  /// Each throws `BadRecord` if the output would then hold both.
  void check_record(const Splicer& record);
  void check_copied(std::string_view text);

 private:
  void admit(bool utf8, bool other);

  /// Empty unless the pipeline says that it writes a charset other than UTF-8.
  std::string_view declared_;
  bool output_has_utf8_ = false;
  bool output_has_other_ = false;
  bool record_has_other_ = false;
  /// How many of the record's bytes above 7F are not those of UTF-8 text.
  std::size_t other_bytes_ = 0;
};

}  // namespace escpipe::records
