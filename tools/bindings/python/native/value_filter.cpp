#include "tools/bindings/python/native/value_filter.hpp"

#include <algorithm>
#include <utility>

#include <escpipe/escpipe.hpp>

namespace escpipe::python {
namespace {

constexpr std::size_t slice_size = 256 * 1024;
constexpr std::size_t most_idle_filters = 4;

Constraints constraints_for(ValueType type) {
  const bool is_text = type == ValueType::text;
  return {.input_is_utf8 = is_text, .output_must_be_utf8 = is_text, .whole_values = is_text};
}

std::optional<std::string> if_few(const ByteSet& set) {
  if (!(set - ByteSet::range(0x00, 0x7F)).empty()) return std::nullopt;
  std::string members;
  for (std::uint8_t byte = 0; byte < 0x80; ++byte) {
    if (set.contains(byte)) members += static_cast<char>(byte);
  }
  return members.size() <= 8 ? std::optional(members) : std::nullopt;
}

}  // namespace

ValueFilter::ValueFilter(const std::string& pipeline, ValueType type)
    : pipeline_(make_pipeline(pipeline, constraints_for(type))),
      few_triggers_(if_few(traits_.triggers)),
      checks_utf8_(type == ValueType::text && !traits_.preserves_utf8) {}

bool ValueFilter::append_if_changed(std::string_view value, io::Buffer& out, LongWork& work) {
  const std::size_t start = out.size();
  longest_value_ = std::max(longest_value_, value.size());
  pipeline_.reset();
  out.room(value.size());  // Growing step by step would cost fresh pages each time.
  Step step;
  for (std::string_view rest = value; step.status != Status::done;) {
    const std::string_view slice = rest.substr(0, slice_size);
    work.advance(slice.size() + step.produced);
    // The kernels work best with room to spare.
    step = pipeline_.step(slice, out.room(2 * slice.size() + 4096), slice.size() == rest.size());
    if (step.status == Status::error) {
      throw DataError(pipeline_.error(), pipeline_.describe(pipeline_.error()));
    }
    rest.remove_prefix(step.consumed);
    out.commit(step.produced);
  }

  const std::string_view result = out.view().substr(start);
  if (result == value) {
    out.keep_first(start);
    return false;
  }
  if (checks_utf8_ && !utf8_.is_valid(result)) {
    throw UsageError("the output of this pipeline is not UTF-8: pass bytes, not str");
  }
  return true;
}

FilterPool::FilterPool(std::string pipeline) : pipeline_(std::move(pipeline)) {
  for (auto& idle : idle_) idle.reserve(most_idle_filters);
  const Loan checked(*this, ValueType::bytes);
}

FilterPool::Loan::Loan(FilterPool& pool, ValueType type)
    : idle_(pool.idle_[static_cast<std::size_t>(type)]) {
  if (idle_.empty()) {
    filter_ = std::make_unique<ValueFilter>(pool.pipeline_, type);
  } else {
    filter_ = std::move(idle_.back());
    idle_.pop_back();
  }
}

FilterPool::Loan::~Loan() {
  if (idle_.size() < most_idle_filters && filter_->is_small()) idle_.push_back(std::move(filter_));
}

}  // namespace escpipe::python
