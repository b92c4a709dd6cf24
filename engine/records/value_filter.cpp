#include "engine/records/value_filter.hpp"

#include <span>

#include "engine/core/wording.hpp"

namespace escpipe::records {

ValueFilter::ValueFilter(Pipeline pipeline)
    : pipeline_(std::move(pipeline)),
      traits_(pipeline_.traits()),
      triggers_(traits_.triggers),
      buffer_(Pipeline::default_link_size, '\0') {}

std::string_view ValueFilter::run(std::string_view value) {
  pipeline_.reset();
  std::string_view unread = value;
  std::size_t size = 0;
  for (;;) {
    const Step step = pipeline_.step(unread, std::span(buffer_).subspan(size), true);
    unread.remove_prefix(step.consumed);
    size += step.produced;
    if (step.status == Status::done) break;
    if (step.status == Status::error) {
      throw BadRecord("in the value " + quote(value) + ": " +
                      pipeline_.describe(pipeline_.error()));
    }
    buffer_.resize(buffer_.size() * 3 / 2);
  }
  totals_.add(pipeline_);
  return {buffer_.data(), size};
}

}  // namespace escpipe::records
