// One line of JSON for each page of a WARC, WET or ARC file, or for a file that is one page.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <escpipe/catalogue.hpp>
#include <escpipe/io.hpp>
#include <escpipe/record_policy.hpp>

#include "engine/parallel/blocks.hpp"
#include "engine/records/ledger.hpp"

namespace escpipe::archive {

struct PageField;

/// The fields that need no pipeline.
std::span<const std::string_view> field_names();

struct ExtractOptions {
  /// Each is one of `field_names()`, or NAME=PIPELINE. None means id, url, date, title and text.
  std::vector<std::string> fields;
  /// For broken framing, and for a page that a field's pipeline rejects. `keep` writes that page
  /// with null for the field.
  records::OnError on_error = records::OnError::fail;
  std::size_t max_record = records::default_max_record;
};

/// What is known of an input, should it prove to be no archive.
struct PlainPage {
  /// Its id. One that ends as an archive's name does is read as an archive, whatever it holds.
  std::string path;
  /// A label that counts as HTTP's would, or empty.
  std::string charset;
};

/// Threads may share it, for different inputs.
class Extraction {
 public:
  /// `catalogue` must outlive it. Throws `UsageError`.
  Extraction(const ExtractOptions& options, const Catalogue& catalogue);
  ~Extraction();

  /// `source` is uncompressed. To go on after a damaged member, it must be the
  /// `io::DecompressedSource` itself. Throws `RecordError` or `IoError` after writing the pages
  /// before the fault.
  records::Outcome run(Source& source, Sink& sink, const parallel::Plan& plan,
                       const PlainPage& page) const;

 private:
  class Input;

  ExtractOptions options_;
  std::vector<PageField> fields_;
};

/// By its name, with or without the suffix of a compression.
bool is_archive_or_page(std::string_view path);

/// "a" of "a.warc" or "a.html". "a.warc.wet" keeps ".warc", and so stays apart from "a.warc".
std::string_view without_archive_suffix(std::string_view path);

}  // namespace escpipe::archive
