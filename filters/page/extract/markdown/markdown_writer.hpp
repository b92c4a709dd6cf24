#pragma once

#include <memory>

#include "filters/page/extract/line_rules.hpp"
#include "filters/page/extract/links.hpp"
#include "filters/page/parse/sink.hpp"

namespace escpipe::page {

/// The sink of html-markdown. A link that `resolve` does not make absolute stays as written.
std::unique_ptr<Sink> make_markdown_writer(const LineRules& rules, bool writes_links,
                                           ResolveLink resolve);

}  // namespace escpipe::page
