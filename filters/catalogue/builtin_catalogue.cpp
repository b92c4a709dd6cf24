#include <escpipe/escpipe.hpp>

namespace escpipe {

// Each filter is described by a function of namespace escpipe, beside its machine. This declares
// that function where it calls it, so that a filter needs no header.
#define ADD_FILTER(describe)    \
  extern FilterType describe(); \
  catalogue.add(describe())

// Not in an unnamed namespace, to which those declarations would then belong.
static Catalogue list_filters() {
  Catalogue catalogue;
  ADD_FILTER(url_decode_type);
  ADD_FILTER(url_encode_type);
  ADD_FILTER(url_normalize_type);
  ADD_FILTER(html_decode_type);
  ADD_FILTER(html_encode_type);
  ADD_FILTER(html_text_type);
  ADD_FILTER(html_links_type);
  ADD_FILTER(html_markdown_type);
  ADD_FILTER(js_decode_type);
  ADD_FILTER(css_decode_type);
  ADD_FILTER(transcode_type);
  ADD_FILTER(to_utf8_type);
  return catalogue;
}

const Catalogue& ESCPIPE_ABI::builtin_catalogue() {
  static const Catalogue builtin = list_filters();
  return builtin;
}

}  // namespace escpipe
