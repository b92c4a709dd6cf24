// A step touches nothing outside its buffers, and allocates nothing.
#include <gtest/gtest.h>

#include <cstdlib>
#include <new>
#include <random>

#include "tests/support/awkward_text.hpp"
#include "tests/support/fenced_page.hpp"
#include "tests/support/modes.hpp"
#include "tests/support/streaming.hpp"

namespace {

std::size_t allocations = 0;

}  // namespace

#if defined(__has_feature)
#if __has_feature(address_sanitizer)
#define ESCPIPE_SANITIZER_ALLOCATES
#endif
#endif

#ifdef ESCPIPE_SANITIZER_ALLOCATES
extern "C" void __sanitizer_malloc_hook(const volatile void*, std::size_t) { ++allocations; }
#else
[[gnu::noinline]] void* operator new(std::size_t size) {
  ++allocations;
  if (void* memory = std::malloc(size)) return memory;
  throw std::bad_alloc();
}
[[gnu::noinline]] void operator delete(void* memory) noexcept { std::free(memory); }
[[gnu::noinline]] void operator delete(void* memory, std::size_t) noexcept { std::free(memory); }
#endif

namespace escpipe::testing {
namespace {

TEST(Memory, BuffersMayEndAtAnUnmappedPage) {
  const FencedPage in_page;
  const FencedPage out_page;
  std::mt19937 random(4);
  for (const std::string_view mode : modes()) {
    for (const simd::InstructionSet set : simd::available()) {
      Pipeline pipeline = make_for(set, mode);
      for (int round = 0; round < 4; ++round) {
        const std::string text = awkward_text(random, random() % 700);
        const std::span<char> in = in_page.against_a_fence(text.size(), round % 4 != 0);
        const std::span<char> out = out_page.against_a_fence(1 + random() % 4000, round % 4 != 0);
        std::string_view unread(in.data(), text.copy(in.data(), in.size()));
        std::string output;
        pipeline.reset();
        for (Step step{.status = Status::need_output}; step.status == Status::need_output;) {
          step = pipeline.step(unread, out, true);
          unread.remove_prefix(step.consumed);
          output.append(out.data(), step.produced);
        }
        ASSERT_EQ(output, whole(pipeline, text).output) << mode;
      }
    }
  }
}

TEST(Memory, AStepDoesNotAllocate) {
  std::mt19937 random(5);
  std::string text;
  for (int part = 0; part < 100; ++part) text += awkward_text(random, 50);
  std::string out(1000, '\0');

  for (const std::string_view mode : modes()) {
    // These hold as much of the input as they need.
    if (mode.find("auto") != mode.npos || mode.find("main") != mode.npos ||
        mode.starts_with("html-markdown")) {
      continue;
    }
    const std::size_t at_first = allocations;
    Pipeline pipeline = make_pipeline(std::string(mode) + "|html-decode");
    const std::size_t once_built = allocations;
    ASSERT_GT(once_built, at_first) << "allocations are not being counted";

    std::string_view unread = text;
    for (Step step{.status = Status::need_output}; step.status == Status::need_output;) {
      step = pipeline.step(unread, out, true);
      unread.remove_prefix(step.consumed);
    }
    pipeline.reset();
    ASSERT_EQ(allocations, once_built) << mode;
  }
}

}  // namespace
}  // namespace escpipe::testing
