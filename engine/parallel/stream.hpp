#pragma once

#include <functional>

#include <escpipe/io.hpp>
#include <escpipe/pipeline.hpp>

#include "engine/io/file.hpp"
#include "engine/parallel/blocks.hpp"
#include "engine/parallel/charset_census.hpp"
#include "engine/parallel/stage_totals.hpp"

namespace escpipe::parallel {

/// Filters `source` as one stream. The output, the counts and a `DataError` are those of a single
/// pipeline, whatever the plan. Threads share the filtering where every stage resets at a line
/// feed.
StageTotals filter_stream(Source& source, Sink& sink, const Plan& plan,
                          const std::function<Pipeline()>& make_pipeline,
                          CharsetCensus* census = nullptr);

/// The same for a pipeline that does reset, with the threads sharing the reading too.
StageTotals filter_file(const io::SharedFile& file, Sink& sink, const Plan& plan,
                        const std::function<Pipeline()>& make_pipeline,
                        CharsetCensus* census = nullptr);

}  // namespace escpipe::parallel
