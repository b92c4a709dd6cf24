#include "engine/simd/targets.hpp"
#include "filters/html/common_references.hpp"
#include "filters/html/reference_match.hpp"
#include "filters/page/extract/walkers.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "filters/page/extract/walkers_kernel.cpp"
#include <hwy/foreach_target.h>

#include "filters/page/parse/walker-inl.hpp"

#if HWY_ONCE
namespace escpipe::page {
namespace {

template <class Root>
std::unique_ptr<Walker<Root>> walker_with_kernel(Root root, const WalkRules& rules) {
  const auto kernel = ESCPIPE_CHOOSE_KERNEL(typename Walker<Root>::Kernel, walk_into<Root>);
  return std::make_unique<Walker<Root>>(std::move(root), rules, kernel);
}

}  // namespace

std::unique_ptr<Consumer> make_walker(View<TextWriter> view, const WalkRules& rules) {
  return walker_with_kernel(std::move(view), rules);
}

std::unique_ptr<Consumer> make_walker(View<MainContent> view, const WalkRules& rules) {
  return walker_with_kernel(std::move(view), rules);
}

std::unique_ptr<Consumer> make_walker(View<Sink> view, const WalkRules& rules) {
  return walker_with_kernel(std::move(view), rules);
}

std::unique_ptr<Walker<Views>> make_walker(Views views, const WalkRules& rules) {
  return walker_with_kernel(std::move(views), rules);
}

}  // namespace escpipe::page
#endif
