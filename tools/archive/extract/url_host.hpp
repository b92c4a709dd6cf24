// https://url.spec.whatwg.org/#host-parsing, for http and https.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include <escpipe/escpipe.hpp>

namespace escpipe::archive {

class HostParser {
 public:
  /// A domain in lower-case ASCII, or an IP address in its usual form. Nothing if it is not valid.
  std::optional<std::string> parse(std::string_view written);

 private:
  Pipeline decoder_ = make_pipeline("url-decode");
};

}  // namespace escpipe::archive
