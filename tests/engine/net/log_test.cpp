#include "engine/net/log.hpp"

#include <algorithm>
#include <latch>
#include <stdexcept>
#include <string>

#include <gtest/gtest.h>

namespace escpipe::net {
namespace {

TEST(Log, WritesEverythingInOrderBeforeItEnds) {
  std::string written;
  {
    Log log([&](std::string_view lines) { written += lines; }, "p: ");
    log.print("one\n");
    log.say("two");
  }
  EXPECT_EQ(written, "one\np: two\n");
}

TEST(Log, CountsWhatAStalledReaderMisses) {
  std::string written;
  std::latch stalled(1);
  std::latch resumed(1);
  {
    Log log(
        [&](std::string_view lines) {
          if (written.empty()) stalled.count_down();
          resumed.wait();
          written += lines;
        },
        "");
    log.say("first");
    stalled.wait();
    for (std::size_t i = 0; i < Log::queue_size / 1024 + 7; ++i) log.say(std::string(1023, 'a'));
    resumed.count_down();
  }
  EXPECT_EQ(std::ranges::count(written, '\n'), 1 + Log::queue_size / 1024 + 1);
  EXPECT_TRUE(written.ends_with("a\nlines dropped because the log was not read: 7\n"));
}

TEST(Log, GoesOnAfterAFailedWrite) {
  int writes = 0;
  {
    Log log(
        [&](std::string_view) {
          ++writes;
          throw std::runtime_error("closed");
        },
        "");
    log.say("one");
    log.say("two");
  }
  EXPECT_EQ(writes, 2);
}

}  // namespace
}  // namespace escpipe::net
