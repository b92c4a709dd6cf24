#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <escpipe/escpipe.hpp>

#include "filters/charset/charset.hpp"
#include "tools/archive/extract/url_host.hpp"

namespace escpipe::archive {

/// Makes links absolute and spells them as https://url.spec.whatwg.org/#concept-basic-url-parser
/// does, but with escapes as url-normalize writes them.
class LinkResolver {
 public:
  /// A link that is longer once resolved is left out.
  static constexpr std::size_t max_size = std::size_t{32} * 1024;

  /// Starts on a page at this URL, or at none. Its links' queries are encoded in its `charset`.
  void start(std::optional<std::string_view> url,
             const charset::Charset& charset = charset::utf8());

  /// Applies a `<base href>`, unless a browser would ignore it.
  void rebase(std::string_view href);

  /// Nothing unless it is a valid http or https URL. A link that is left out costs no more than
  /// its own size, however long the base is.
  std::optional<std::string> resolve(std::string_view link);

 private:
  /// An http or https URL without a fragment.
  struct Base {
    std::string text;
    /// Where each segment of the path starts, at its slash.
    std::vector<std::size_t> segments;
    std::size_t path_end;

    std::string_view scheme() const { return std::string_view(text).substr(0, text.find(':')); }
  };

  /// A URL, as so many bytes of the base and what follows them.
  struct Resolved {
    std::size_t inherited = 0;
    std::string own;
  };

  std::optional<Resolved> parse(std::string_view link);
  bool append_authority(std::string_view authority, std::string_view scheme, std::string& out);
  void append_path(std::string_view path, std::size_t inherited_segments, Resolved& url) const;
  std::string normalized(std::string_view rest);
  std::string text_of(Resolved url) const;

  Pipeline normalizer_ = make_pipeline("url-normalize");
  std::map<const charset::Charset*, Pipeline> query_encoders_;
  HostParser hosts_;
  const charset::Charset* charset_ = &charset::utf8();
  std::optional<Base> base_;
};

}  // namespace escpipe::archive
