// The walkers that have kernels. The sinks that must be fastest get one of their own.
#pragma once

#include <memory>

#include "filters/page/extract/main/main_content.hpp"
#include "filters/page/extract/text_writer.hpp"
#include "filters/page/extract/views.hpp"
#include "filters/page/parse/view.hpp"
#include "filters/page/parse/walker.hpp"

namespace escpipe::page {

std::unique_ptr<Consumer> make_walker(View<TextWriter> view, const WalkRules& rules);
std::unique_ptr<Consumer> make_walker(View<MainContent> view, const WalkRules& rules);
std::unique_ptr<Consumer> make_walker(View<Sink> view, const WalkRules& rules);
std::unique_ptr<Walker<Views>> make_walker(Views views, const WalkRules& rules);

}  // namespace escpipe::page
