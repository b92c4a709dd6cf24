// One line of JSON for each page of a WARC, WET, ARC or WACZ file, or for a file that is one page.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <escpipe/catalogue.hpp>
#include <escpipe/io.hpp>
#include <escpipe/record_policy.hpp>

#include "engine/io/sources.hpp"
#include "engine/parallel/blocks.hpp"
#include "engine/records/ledger.hpp"
#include "tools/archive/extract/page_request.hpp"
#include "tools/archive/extract/plain_page.hpp"

namespace escpipe::archive {

/// Threads may share it, for different inputs.
class Extraction {
 public:
  /// `catalogue` must outlive it. Throws `UsageError`.
  Extraction(const ExtractOptions& options, const Catalogue& catalogue);

  const PageRequest& request() const { return request_; }

  /// `source` is uncompressed. To go on after a damaged member, it must be the
  /// `io::DecompressedSource` itself. Throws `RecordError` or `IoError` after writing the pages
  /// before the fault.
  records::Outcome run(Source& source, Sink& sink, parallel::Plan plan,
                       const PlainPage& page) const;

  /// The same for the archives in a WACZ file, whose path was given as `file`.
  records::Outcome run_wacz(const io::RandomAccess& wacz, Sink& sink, parallel::Plan plan,
                            const std::string& file) const;

 private:
  class Input;

  records::Ledger extract(Source& source, Sink& sink, parallel::Plan& plan,
                          const PlainPage& page) const;

  PageRequest request_;
};

/// By its name, with or without the suffix of a compression.
bool is_archive_or_page(std::string_view path);

/// "a" of "a.warc" or "a.html". "a.warc.wet" keeps ".warc", and so stays apart from "a.warc".
std::string_view without_archive_suffix(std::string_view path);

}  // namespace escpipe::archive
