#pragma once

#include <escpipe/io.hpp>
#include <escpipe/records.hpp>

#include "engine/parallel/blocks.hpp"
#include "engine/parallel/stage_totals.hpp"
#include "engine/records/request.hpp"

namespace escpipe::records {

struct Outcome {
  Report report;
  parallel::StageTotals stages;
};

/// Filters one input, which is not compressed. Throws `RecordError` and `IoError`.
Outcome run(const Request& request, Source& source, Sink& sink, const parallel::Plan& plan);

}  // namespace escpipe::records
