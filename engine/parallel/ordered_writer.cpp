#include "engine/parallel/ordered_writer.hpp"

#include <string>
#include <utility>

namespace escpipe::parallel {
namespace {

/// No block is read while this much input is under way, so huge records go one at a time.
constexpr std::size_t max_input_under_way = 32 << 20;

}  // namespace

OrderedWriter::OrderedWriter(Sink& sink, const Plan& plan, std::size_t max_blocks)
    : sink_(sink), plan_(plan), max_blocks_(max_blocks), buffers_(plan.block_size) {}

template <class Condition>
void OrderedWriter::wait_until(Condition condition) {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [&] { return failure_ || condition(); });
  if (failure_) throw Cancelled();
}

/// What fails in turn is the earliest failure in the stream, so it ends the run.
template <class Action>
void OrderedWriter::in_turn(Action action) {
  try {
    action();
  } catch (...) {
    const std::lock_guard lock(mutex_);
    if (!failure_) failure_ = std::current_exception();
    changed_.notify_all();
    throw Cancelled();
  }
}

bool OrderedWriter::within_limits() const {
  return under_way_.size() < max_blocks_ && input_under_way_ < max_input_under_way;
}

bool OrderedWriter::has_room() {
  const std::lock_guard lock(mutex_);
  return within_limits();
}

void OrderedWriter::wait_for_room() {
  wait_until([&] { return within_limits(); });
}

std::uint64_t OrderedWriter::admit(std::size_t input_size) {
  const std::lock_guard lock(mutex_);
  const std::uint64_t block = turn_ + under_way_.size();
  under_way_[block].input_size = input_size;
  input_under_way_ += input_size;
  return block;
}

bool OrderedWriter::drains_within(std::chrono::milliseconds time) {
  std::unique_lock lock(mutex_);
  changed_.wait_for(lock, time, [&] { return failure_ || under_way_.empty(); });
  if (failure_) throw Cancelled();
  return under_way_.empty();
}

void OrderedWriter::wait_for_turn(std::uint64_t block) {
  wait_until([&] { return has_turn(block); });
}

void OrderedWriter::write(Result& result) {
  in_turn([&] {
    const std::uint64_t allowed = plan_.max_output - plain_size_;
    if (result.plain_size > allowed) {
      if (plan_.compression == io::Compression::none && allowed > 0) {
        sink_.write(result.bytes.view().substr(0, allowed));
      }
      throw OutputLimitError("the output is longer than " + std::to_string(plan_.max_output) +
                             " bytes");
    }
    plain_size_ += std::exchange(result.plain_size, 0);
    if (result.bytes.empty()) return;
    sink_.write(result.bytes.view());
    result.bytes.clear();
    wrote_ = true;
  });
}

void OrderedWriter::finish(std::uint64_t block, Result result) {
  std::unique_lock lock(mutex_);
  auto slot = under_way_.find(block);
  slot->second.result = std::move(result);
  slot->second.finished = true;
  if (!has_turn(block)) return;

  while (!failure_ && slot != under_way_.end() && slot->second.finished) {
    Result& next = slot->second.result;
    lock.unlock();
    write(next);
    in_turn([&] {
      for (const auto& action : next.afterwards) action();
      if (next.failure) std::rethrow_exception(next.failure);
    });
    buffers_.give_back(std::move(next.bytes));
    lock.lock();

    input_under_way_ -= slot->second.input_size;
    slot = under_way_.erase(slot);
    ++turn_;
    changed_.notify_all();
  }
}

void OrderedWriter::close() {
  if (failure_) std::rethrow_exception(failure_);
  // No bytes at all would not be a compressed file.
  if (!wrote_ && plan_.compression != io::Compression::none) {
    sink_.write(io::compress(plan_.compression, ""));
  }
}

}  // namespace escpipe::parallel
