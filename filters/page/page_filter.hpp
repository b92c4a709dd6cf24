// What the four page filters share: finding a stream's charset, and reading it as UTF-8.
#pragma once

#include <memory>

#include <escpipe/catalogue.hpp>

#include "filters/page/charset/choice.hpp"
#include "filters/page/consumer.hpp"

namespace escpipe::page {

/// What is known of a page before its first byte.
struct Source {
  Hints hints;
  ServedAs served_as = ServedAs::unknown;
  /// Invalid bytes are an error.
  bool strict = false;
  /// It is UTF-8 already, whatever it starts with.
  bool converted = false;
};

/// From the `charset`, `fallback` and `strict` options, and the host. Throws `UsageError`.
Source source_of(const Options& options, const Constraints& constraints);

/// Gives `fallback=auto` its meaning, in all of the process. The library has no guesser of its own,
/// so that it needs no other library.
void install_guesser(Guesser guesser);

/// The declarations of `charset` and `fallback`.
OptionType charset_option();
OptionType fallback_option();

/// What a filter does with the page, as far as reading it goes.
enum class Purpose {
  convert,
  /// Copies the invalid bytes of UTF-8, and the rest of a page whose charset is unknown.
  edit,
  /// Drops UTF-8's byte order mark, and leaves what is not markup alone, as `edit` does.
  extract,
};

std::unique_ptr<Filter> make_page_filter(const Source& source, Purpose purpose,
                                         std::unique_ptr<Consumer> consumer);

}  // namespace escpipe::page
