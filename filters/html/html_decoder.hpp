#pragma once

#include <escpipe/catalogue.hpp>

namespace escpipe::html {

/// html-decode, but for `markup`, which needs a page's tokenizer and is added beside that.
FilterType decode_type();

}  // namespace escpipe::html
