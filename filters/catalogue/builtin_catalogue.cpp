#include <escpipe/escpipe.hpp>

#include "filters/catalogue/filter_types.hpp"

namespace escpipe {

const Catalogue& builtin_catalogue() {
  static const Catalogue builtin = [] {
    Catalogue catalogue;
    catalogue.add(url_decode_type());
    catalogue.add(url_encode_type());
    catalogue.add(html_decode_type());
    catalogue.add(html_encode_type());
    catalogue.add(transcode_type());
    return catalogue;
  }();
  return builtin;
}

}  // namespace escpipe
