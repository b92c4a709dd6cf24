// A page that stands by itself, in a file or in memory, and not in an archive.
#pragma once

#include <string>
#include <string_view>

namespace escpipe::archive {

/// What is known of an input, should it prove to be no archive. What is empty is not known.
struct PlainPage {
  /// Its id. One that ends as an archive's name does is read as an archive, whatever it holds.
  std::string path;
  /// A label that counts as HTTP's would.
  std::string charset;
  /// The path as it was given, for the field `file` of pages and archives alike.
  std::string file;
  std::string url;
  /// As HTTP would send it. It takes the place of `charset`, and of the type that `path` tells.
  std::string content_type;
  /// If it is a binary file, that is no mistake of the user's: it is only left out.
  bool is_from_directory = false;
};

/// The URL of the file at the relative `path`, in a site that was saved from `base_url`. For an
/// empty path that is the base itself.
std::string url_of_saved_page(std::string_view base_url, std::string_view path);

/// What HTTP would have said of it.
std::string content_type_of(const PlainPage& page);

/// Throws `records::RecordError`, which names the kind of file and the way to go on, unless the
/// bytes may be a page.
void refuse_binary_file(std::string_view bytes);

/// The same for a file that is no text, and of no known kind.
[[noreturn]] void refuse_unknown_binary();

}  // namespace escpipe::archive
