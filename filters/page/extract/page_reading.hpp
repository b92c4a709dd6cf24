// Many things from one reading of a whole page.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <escpipe/catalogue.hpp>

#include "filters/page/extract/anchor_list.hpp"
#include "filters/page/extract/extraction.hpp"
#include "filters/page/extract/metadata.hpp"

namespace escpipe::page {

template <class Root>
class Walker;
class MainContent;
class Views;

/// One thread at a time may use it.
class PageReader {
 public:
  struct Wanted {
    /// Each is written as one value. Those of the same part of the page share its main content.
    std::vector<Extraction> extractions;
    /// Those of `html-links`.
    bool links = false;
    /// With their text and `rel`.
    bool anchors = false;
    std::vector<std::string> meta_names;

    /// If set, it is asked once for each page, as soon as `Metadata::lang` is final.
    std::function<bool(const std::optional<std::string>& lang)> accepts_language;
    /// For `Extraction::resolves_links`. `metadata` has the base by then.
    ResolveLink resolve;
    /// The most bytes that a page's results may have together.
    std::size_t max_size = SIZE_MAX;
  };

  enum class Outcome { read, other_language, too_large };

  explicit PageReader(Wanted wanted);
  PageReader(const PageReader&) = delete;
  PageReader& operator=(const PageReader&) = delete;
  ~PageReader();

  /// `page` is valid UTF-8. If it is `read`, the calls below tell of it until the next one is.
  Outcome read(std::string_view page, ServedAs served_as);

  const Metadata& metadata() const;
  const AnchorList& anchors() const { return *anchors_; }
  /// By its index in `Wanted::extractions`.
  std::string_view result(std::size_t index) const { return results_[index]; }

  /// How many bytes have been tokenized, of all pages.
  std::uint64_t tokenized() const { return tokenized_; }

 private:
  Views make_views();
  bool collect();

  Wanted wanted_;
  /// By the index of their extractions. They belong to `walker_`, as do the two below.
  std::vector<Sink*> writers_;
  std::vector<MainContent*> main_contents_;
  const AnchorList* anchors_ = nullptr;
  std::unique_ptr<Walker<Views>> walker_;
  std::vector<std::string> results_;
  std::uint64_t tokenized_ = 0;
};

}  // namespace escpipe::page
