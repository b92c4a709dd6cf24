#include "engine/parallel/blocks.hpp"

#include <gtest/gtest.h>

#include <atomic>
#include <latch>

#include "engine/io/memory.hpp"
#include "tests/engine/io/scripted_source.hpp"

namespace escpipe::parallel {
namespace {

using io::message_of;
using io::ScriptedSource;
using Process = std::function<void(const Block&, Output&)>;

WorkerFactory workers_that(const Process& process) {
  struct FunctionWorker final : Worker {
    explicit FunctionWorker(Process process) : function(std::move(process)) {}
    void process(const Block& block, Output& out) override { function(block, out); }
    Process function;
  };
  return [process] { return std::make_unique<FunctionWorker>(process); };
}

void copy_block(const Block& block, Output& out) { out.write(block.bytes); }

Cut cut_all(const Pending& pending) { return {pending.bytes.size()}; }

/// Each block is one byte, so its offset is its number.
Plan bytewise(unsigned threads) { return {.threads = threads, .block_size = 1}; }

TEST(Blocks, AreWorkedOnSideBySideAndWrittenInOrder) {
  ScriptedSource source("abcd");
  io::StringSink sink;
  std::latch all_started(4);
  std::vector<std::uint64_t> order;
  run_blocks(source, sink, bytewise(4), cut_all, workers_that([&](const Block& block, Output& out) {
               if (!block.bytes.empty()) all_started.arrive_and_wait();
               out.write(block.bytes);
               out.afterwards([&order, offset = block.offset] { order.push_back(offset); });
             }));
  EXPECT_EQ(sink.text(), "abcd");
  EXPECT_EQ(order, (std::vector<std::uint64_t>{0, 1, 2, 3, 4}));
}

TEST(Blocks, TheEarliestFailureWinsEvenIfItComesLast) {
  ScriptedSource source("abcd");
  io::StringSink sink;
  std::latch later_failed(1);
  const auto fail = workers_that([&](const Block& block, Output& out) {
    out.write(block.bytes);
    if (block.bytes == "b") later_failed.wait();
    if (block.bytes == "c") later_failed.count_down();
    if (block.bytes != "a") throw IoError(std::string(block.bytes));
  });
  EXPECT_EQ(message_of([&] { run_blocks(source, sink, bytewise(3), cut_all, fail); }), "b");
  EXPECT_EQ(sink.text(), "ab");
}

TEST(Blocks, WhatWasReadBeforeAFailureIsWritten) {
  ScriptedSource source("all of this", 3, ScriptedSource::Then::fails);
  io::StringSink sink;
  const Plan plan{.threads = 3, .block_size = 4};
  EXPECT_EQ(message_of([&] { run_blocks(source, sink, plan, cut_all, workers_that(copy_block)); }),
            "the disk failed");
  EXPECT_EQ(sink.text(), "all of this");
}

TEST(Blocks, AFailureDoesNotWaitForAnIdleSource) {
  ScriptedSource source("a", 1, ScriptedSource::Then::stalls);
  io::StringSink sink;
  const auto fail = workers_that([](const Block&, Output&) { throw IoError("bad"); });
  EXPECT_EQ(message_of([&] { run_blocks(source, sink, {.threads = 4}, cut_all, fail); }), "bad");
}

TEST(Blocks, ASinkThatFailsEndsTheRun) {
  struct FullSink final : Sink {
    void write(std::string_view) override {
      if (++writes == 5) throw IoError("full");
    }
    int writes = 0;
  } sink;
  ScriptedSource source(std::string(1000, 'x'));
  EXPECT_EQ(
      message_of([&] { run_blocks(source, sink, bytewise(4), cut_all, workers_that(copy_block)); }),
      "full");
  EXPECT_EQ(sink.writes, 5);
}

TEST(Blocks, ReadingStaysCloseBehindWriting) {
  constexpr unsigned threads = 3;
  ScriptedSource source(std::string(500, 'x'));
  io::StringSink sink;
  std::atomic<std::uint64_t> written = 0;
  constexpr unsigned most_blocks = 2 * threads + 2;
  std::latch queue_is_full(1);
  const auto cut = [&](const Pending& pending) {
    EXPECT_LT(pending.offset - written, most_blocks);
    if (pending.offset + 1 == most_blocks) queue_is_full.count_down();
    return cut_all(pending);
  };
  run_blocks(source, sink, bytewise(threads), cut,
             workers_that([&](const Block& block, Output& out) {
               if (block.offset == 0) queue_is_full.wait();
               out.afterwards([&] { ++written; });
             }));
  EXPECT_EQ(written, 501);
}

TEST(Blocks, AMarkedMemberSpansOpenBlocks) {
  const std::string record = io::random_text(1000, {"a", "bb"}, 4) + ";";
  const auto cut = [](const Pending& pending) {
    const std::size_t end = pending.bytes.find(';');
    return end == std::string_view::npos ? Cut{pending.bytes.size(), true} : Cut{end + 1};
  };
  ScriptedSource source(record + record);
  io::StringSink sink;
  run_blocks(source, sink, {4, io::Compression::gzip, Members::marked, 9999, 64}, cut,
             workers_that(copy_block));

  const auto inflater = io::make_inflater(io::Wrapper::gzip);
  std::string out;
  ASSERT_EQ(decompress(*inflater, sink.text(), 9999, out), io::Unpacked::whole);
  EXPECT_EQ(out, record + record);
  const std::string first = sink.text().substr(0, inflater->member_start());
  ASSERT_EQ(decompress(*inflater, first, 9999, out), io::Unpacked::whole);
  EXPECT_EQ(out, record);
  EXPECT_EQ(inflater->member_start(), 0);
}

TEST(Blocks, AFrameThatSpansBlocksStatesItsSize) {
  ScriptedSource source(std::string(200, 'x'));
  io::StringSink sink;
  const auto cut = [](const Pending& pending) { return Cut{pending.bytes.size(), true}; };
  run_blocks(source, sink, {3, io::Compression::zstd, Members::marked, 9999, 16}, cut,
             workers_that([](const Block& block, Output& out) {
               if (!block.continues) out.begin_member(200);
               out.write(block.bytes);
             }));
  // RFC 8878, 3.1.1.1: a single segment with a checksum, and then its size in one byte.
  EXPECT_EQ(sink.text().substr(4, 2), "\x24\xC8");
  std::string out;
  decompress(*io::make_decompressor(io::Compression::zstd), sink.text(), 9999, out);
  EXPECT_EQ(out, std::string(200, 'x'));
}

TEST(Blocks, ANoteReachesItsWorker) {
  ScriptedSource source("abc");
  io::StringSink sink;
  const auto cut = [](const Pending& pending) {
    return Cut{.size = pending.bytes.size(), .note = std::to_string(pending.offset)};
  };
  run_blocks(source, sink, bytewise(2), cut, workers_that([](const Block& block, Output& out) {
               out.write(std::any_cast<std::string>(block.note));
             }));
  EXPECT_EQ(sink.text(), "0123");
}

TEST(Blocks, AnEndlessBlockStopsAtTheOutputLimit) {
  ScriptedSource source("ab");
  io::StringSink sink;
  const Plan plan{
      .threads = 2, .compression = io::Compression::zstd, .max_output = 1000, .block_size = 1};
  const auto endless = workers_that([](const Block&, Output& out) {
    for (;;) out.write(std::string(1000, 'x'));
  });
  EXPECT_EQ(message_of([&] { run_blocks(source, sink, plan, cut_all, endless); }),
            "the output is longer than 1000 bytes");
}

/// Counts the workers that have taken much memory and are still there.
class HungryWorker final : public Worker {
 public:
  explicit HungryWorker(std::atomic<int>& fed) : fed_(fed) {}
  ~HungryWorker() override { fed_ -= has_fed_; }

  void process(const Block& block, Output& out) override {
    if (block.bytes.size() <= large_block) out.wait_for_memory();
    EXPECT_FALSE(std::exchange(has_fed_, true));
    EXPECT_EQ(++fed_, 1);
    std::this_thread::yield();
  }

 private:
  std::atomic<int>& fed_;
  bool has_fed_ = false;
};

TEST(Blocks, OneWorkerOfAllRunsHoldsMuchMemory) {
  const Threads threads(6);
  std::atomic<int> fed = 0;
  const auto cut_at_end = [](const Pending&) { return Cut{}; };
  for_each_index(4, threads, [&](std::size_t index) {
    const bool large = index % 2 == 0;
    ScriptedSource source(std::string(large ? 2 * large_block : 100, 'x'));
    io::StringSink sink;
    run_blocks(source, sink, {.threads = threads, .block_size = large ? large_block / 4 : 1},
               large ? Cutter(cut_at_end) : cut_all,
               [&] { return std::make_unique<HungryWorker>(fed); });
  });
  EXPECT_EQ(fed, 0);
}

TEST(Threads, AnExceptionReachesTheCaller) {
  std::latch both_started(2);
  const auto fail = [&](std::size_t) {
    both_started.arrive_and_wait();
    throw IoError("bad");
  };
  EXPECT_EQ(message_of([&] { for_each_index(100, 8, fail, 2); }), "bad");
}

TEST(Threads, NestedJobsShareOneAllowance) {
  const Threads threads(3);
  std::atomic<int> working = 0;
  std::atomic<int> blocks = 0;
  for_each_index(5, threads, [&](std::size_t) {
    ScriptedSource source(std::string(49, 'x'));
    io::StringSink sink;
    run_blocks(source, sink, {.threads = threads, .block_size = 1}, cut_all,
               workers_that([&](const Block&, Output&) {
                 EXPECT_LE(++working, 3);
                 std::this_thread::yield();
                 --working;
                 ++blocks;
               }));
  });
  EXPECT_EQ(blocks, 5 * 50);
}

}  // namespace
}  // namespace escpipe::parallel
