#include "filters/page/extract/page_reading.hpp"

#include <algorithm>
#include <utility>

#include "filters/page/extract/walkers.hpp"

namespace escpipe::page {
namespace {

/// Most pages name their language within this.
constexpr std::size_t opening_size = 2048;

}  // namespace

PageReader::PageReader(Wanted wanted)
    : wanted_(std::move(wanted)), results_(wanted_.extractions.size()) {
  const auto reads_noscript = [](const Extraction& each) { return each.selection.noscript; };
  walker_ = make_walker(
      make_views(), {.reads_noscript = std::ranges::any_of(wanted_.extractions, reads_noscript)});
}

PageReader::~PageReader() = default;

Views PageReader::make_views() {
  Views views(std::make_unique<MetadataReader>(wanted_.meta_names));
  if (wanted_.links || wanted_.anchors) {
    auto anchors = std::make_unique<AnchorList>(wanted_.anchors);
    anchors_ = anchors.get();
    views.add({}, std::move(anchors));
  }
  std::vector<std::pair<Selection, Tee*>> judged;
  for (const Extraction& extraction : wanted_.extractions) {
    const LineRules lines{.one_value = true};
    if (extraction.product == Extraction::Product::text && !extraction.main) {
      auto writer = std::make_unique<TextWriter>(lines);
      writers_.push_back(writer.get());
      views.add(extraction.selection, std::move(writer));
      continue;
    }
    std::unique_ptr<Sink> writer =
        make_writer(extraction, lines, extraction.resolves_links ? wanted_.resolve : ResolveLink());
    writers_.push_back(writer.get());
    if (!extraction.main) {
      views.add(extraction.selection, std::move(writer));
      continue;
    }
    auto shared =
        std::ranges::find(judged, extraction.selection, &std::pair<Selection, Tee*>::first);
    if (shared == judged.end()) {
      auto tee = std::make_unique<Tee>();
      shared = judged.emplace(shared, extraction.selection, tee.get());
      auto main_content = std::make_unique<MainContent>(std::move(tee));
      main_contents_.push_back(main_content.get());
      views.add(extraction.selection, std::move(main_content));
    }
    shared->second->add(std::move(writer));
  }
  return views;
}

const Metadata& PageReader::metadata() const { return walker_->sink().metadata().metadata(); }

PageReader::Outcome PageReader::read(std::string_view page, ServedAs served_as) {
  for (std::string& result : results_) result.clear();
  constexpr std::string_view byte_order_mark = "\uFEFF";
  if (page.starts_with(byte_order_mark)) page.remove_prefix(byte_order_mark.size());
  walker_->set_xml(served_as == ServedAs::xml);
  walker_->reset();

  bool must_ask = static_cast<bool>(wanted_.accepts_language);
  do {
    const std::string_view slice = take_slice(page, must_ask ? opening_size : max_slice);
    tokenized_ += slice.size();
    walker_->read(slice);
    if (!collect()) return Outcome::too_large;
    if (must_ask && (page.empty() || walker_->sink().metadata().knows_language())) {
      must_ask = false;
      if (!wanted_.accepts_language(metadata().lang)) return Outcome::other_language;
    }
  } while (!page.empty());
  walker_->finish();
  return collect() ? Outcome::read : Outcome::too_large;
}

/// Takes all that the sinks have to give. False once that is too much.
bool PageReader::collect() {
  do {
    walker_->go_on();
    for (MainContent* const main_content : main_contents_) main_content->go_on();
    std::size_t size = anchors_ ? anchors_->bytes() : 0;
    for (const std::string& result : results_) size += result.size();
    for (std::size_t index = 0; index < writers_.size(); ++index) {
      for (std::string_view piece; !(piece = writers_[index]->take_output()).empty();) {
        size += piece.size();
        if (size > wanted_.max_size) return false;
        results_[index] += piece;
      }
    }
    if (size > wanted_.max_size) return false;
  } while (walker_->has_work() || std::ranges::any_of(main_contents_, &MainContent::has_work));
  return true;
}

}  // namespace escpipe::page
