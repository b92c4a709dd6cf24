#pragma once

#include <cstddef>
#include <exception>
#include <functional>
#include <span>
#include <string>
#include <string_view>

#include <escpipe/filter.hpp>
#include <escpipe/io.hpp>

#include "engine/records/feed.hpp"

namespace escpipe::net {

/// A feed of records in the shape that a pump drives. Unlike other filters it allocates: it holds
/// the unfinished record, and the output that did not fit.
class RecordFilter final : public Filter, private Sink {
 public:
  /// The rewriter is the thread's. `on_first_fault` hears of the first record that is kept or
  /// skipped, since a connection may last for months.
  RecordFilter(const records::Request& request, records::BatchRewriter& rewriter,
               std::function<void(const records::RecordError&)> on_first_fault);

  Step step(std::string_view in, std::span<char> out, bool last) noexcept override;
  /// A connection is one stream, so there is no other to start.
  void reset() noexcept override {}

  /// From now on the end of the input is not the sender's, so it does not end a record.
  void drop_unfinished_record() { drops_unfinished_ = true; }
  bool has_unfinished_record() const { return !feed_.at_record_end(); }

  /// After `Status::error`.
  std::exception_ptr failure() const { return failure_; }
  const records::Ledger& ledger() const { return feed_.ledger(); }

 private:
  void take(std::string_view in, bool last);
  void write(std::string_view bytes) override;
  /// Moves what fits to `room_`, and returns how much.
  std::size_t put(std::string_view bytes);

  records::Feed feed_;
  records::BatchRewriter& rewriter_;
  std::function<void(const records::RecordError&)> on_first_fault_;

  /// What is left of the current step's `out`.
  std::span<char> room_;
  std::string overflow_;
  std::size_t overflow_sent_ = 0;
  /// A record that is too long to filter passes in pieces.
  bool output_is_inside_record_ = false;
  bool drops_unfinished_ = false;
  bool ended_ = false;
  std::exception_ptr failure_;
};

}  // namespace escpipe::net
