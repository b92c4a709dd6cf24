#include <gtest/gtest.h>

#include <algorithm>
#include <cstddef>
#include <memory>
#include <string>
#include <string_view>
#include <utility>

#include "filters/page/extract/walkers.hpp"
#include "filters/page/page_filter.hpp"
#include "tests/support/streaming.hpp"

namespace escpipe::page::sink_test {
namespace {

constexpr std::size_t times = 1000;

/// Writes each byte of text a thousand times, and `<` as often for each element.
class Amplifier final : public Sink {
 public:
  explicit Amplifier(std::size_t& most_held) : most_held_(most_held) {}

  void open(const Node& /*node*/, Attributes /*attributes*/) override { text("<"); }
  void text(std::string_view words) override {
    for (const char byte : words) held_.append(times, byte);
    most_held_ = std::max(most_held_, held_.size());
  }
  bool full() const override { return held_.size() >= high_water; }
  std::string_view take_output() override { return taken_ = std::exchange(held_, {}); }
  void reset() override { held_.clear(); }

 private:
  std::string held_;
  std::string taken_;
  std::size_t& most_held_;
};

TEST(Sink, OneThatWritesAThousandfoldHoldsTheWalkerBack) {
  std::string page;
  std::string expected;
  for (int element = 0; element < 150; ++element) {
    page += "<b>ab&amp;</b>";
    for (const char byte : {'<', 'a', 'b', '&'}) expected.append(times, byte);
  }
  for (const simd::InstructionSet set : simd::available()) {
    const simd::Override scope(set);
    std::size_t most_held = 0;
    const auto filter =
        make_page_filter({}, Purpose::extract,
                         make_walker(View<Sink>({}, std::make_unique<Amplifier>(most_held)), {}));
    const testing::Outcome outcome =
        testing::stream(*filter, page, testing::always(page.size()), testing::always(1));
    EXPECT_TRUE(outcome.output == expected) << name_of(set);
    EXPECT_LT(most_held, 2 * Sink::high_water) << name_of(set);
  }
}

}  // namespace
}  // namespace escpipe::page::sink_test
