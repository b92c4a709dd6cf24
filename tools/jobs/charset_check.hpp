// Whether filtering one input leaves two charsets in its output, and what is then said.
#pragma once

#include <optional>

#include <escpipe/jobs.hpp>

#include "engine/parallel/charset_census.hpp"
#include "engine/records/format.hpp"

namespace escpipe::jobs {

class CharsetCheck {
 public:
  /// `format` is null for a plain stream, and `known` is what the pipeline is told of the input.
  CharsetCheck(const Settings& settings, const records::FormatType* format,
               const Constraints& known, bool in_place);

  /// To be shown the run. Null if there is nothing to find out.
  parallel::CharsetCensus* census() { return census_ ? &*census_ : nullptr; }

  /// After the run. Throws `Failure` where a warning is not enough.
  std::optional<Notice> verdict() const;

 private:
  /// A spreadsheet misreads such a table, and a file that is replaced cannot be had back.
  bool refuses_;
  std::optional<parallel::CharsetCensus> census_;
};

}  // namespace escpipe::jobs
