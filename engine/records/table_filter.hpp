#pragma once

#include <memory>

#include "engine/records/record_filter.hpp"

namespace escpipe::records {

/// For CSV and TSV.
std::unique_ptr<RecordFilter> make_table_filter(const Head& head, bool allow_formulas);

}  // namespace escpipe::records
