// Each built-in filter: its options, their help, and the rules that they stand for.
#pragma once

#include <escpipe/catalogue.hpp>

namespace escpipe {

FilterType url_decode_type();
FilterType url_encode_type();
FilterType html_decode_type();
FilterType html_encode_type();
FilterType transcode_type();

}  // namespace escpipe
