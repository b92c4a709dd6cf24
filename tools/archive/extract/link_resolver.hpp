#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>

namespace escpipe::archive {

/// Makes links absolute, as a browser does, and spells each in one way: scheme and host in lower
/// case, no default port, "/" for an empty path, and escapes as url-normalize writes them.
class LinkResolver {
 public:
  LinkResolver();
  ~LinkResolver();

  /// Starts on a page at this URL, or at none.
  void start(std::optional<std::string_view> url);

  /// Applies a `<base href>`, unless that is no URL.
  void rebase(std::string_view href);

  /// Nothing unless it is a valid http or https URL.
  std::optional<std::string> resolve(std::string_view link);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace escpipe::archive
