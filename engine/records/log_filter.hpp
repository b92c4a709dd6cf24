#pragma once

#include <memory>
#include <span>

#include "engine/records/record_filter.hpp"

namespace escpipe::records {

std::unique_ptr<RecordFilter> make_log_filter(std::span<const Column> columns);

}  // namespace escpipe::records
