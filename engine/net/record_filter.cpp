#include "engine/net/record_filter.hpp"

#include <stdexcept>
#include <utility>

namespace escpipe::net {

RecordFilter::RecordFilter(const records::Request& request, records::BatchRewriter& rewriter,
                           std::function<void(const records::RecordError&)> on_first_fault)
    : feed_(request), rewriter_(rewriter), on_first_fault_(std::move(on_first_fault)) {}

Step RecordFilter::step(std::string_view in, std::span<char> out, bool last) noexcept {
  room_ = out;
  overflow_sent_ += put(std::string_view(overflow_).substr(overflow_sent_));
  if (overflow_sent_ < overflow_.size()) return {0, out.size(), Status::need_output};
  // Swapping gives the memory back, which clearing does not.
  std::string().swap(overflow_);
  overflow_sent_ = 0;

  if (!failure_ && !ended_) {
    try {
      take(in, last);
    } catch (...) {
      failure_ = std::current_exception();
    }
  }
  const Status status = !overflow_.empty() ? Status::need_output
                        : failure_         ? Status::error
                        : ended_           ? Status::done
                                           : Status::need_input;
  return {in.size(), out.size() - room_.size(), status};
}

void RecordFilter::take(std::string_view in, bool last) {
  if (!in.empty()) feed_.push(in, rewriter_, *this);
  ended_ = last;
  if (last && !drops_unfinished_) feed_.finish(rewriter_, *this);
  if (last && drops_unfinished_ && output_is_inside_record_) {
    throw std::runtime_error("stopped inside a record that is too long to hold");
  }
  if (on_first_fault_ && ledger().first_fault) {
    std::exchange(on_first_fault_, nullptr)(*ledger().first_fault);
  }
}

void RecordFilter::write(std::string_view bytes) {
  if (bytes.empty()) return;
  output_is_inside_record_ = !bytes.ends_with('\n') && !bytes.ends_with('\r');
  overflow_ += bytes.substr(put(bytes));
}

std::size_t RecordFilter::put(std::string_view bytes) {
  const std::size_t size = bytes.copy(room_.data(), room_.size());
  room_ = room_.subspan(size);
  return size;
}

}  // namespace escpipe::net
