#pragma once

#include <memory>
#include <span>

#include "engine/records/record_filter.hpp"

namespace escpipe::records {

std::unique_ptr<RecordFilter> make_jsonl_filter(std::span<const JsonPath> paths);
std::unique_ptr<RecordFilter> make_cdxj_filter(std::span<const JsonPath> paths);

}  // namespace escpipe::records
