// Sinks that share one walk.
#pragma once

#include <algorithm>
#include <memory>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "filters/page/extract/metadata.hpp"
#include "filters/page/extract/text_writer.hpp"
#include "filters/page/parse/view.hpp"

namespace escpipe::page {

/// Tells several sinks the same. It has no output of its own: theirs is taken from each.
class Tee final : public Sink {
 public:
  void add(std::unique_ptr<Sink> sink) { sinks_.push_back(std::move(sink)); }

  void want(WantedAttributes& wanted) const override { tell(&Sink::want, wanted); }
  void open(const Node& node, Attributes attributes) override {
    tell(&Sink::open, node, attributes);
  }
  void close(const Node& node) override { tell(&Sink::close, node); }
  void mention(const Node& node, Attributes attributes) override {
    tell(&Sink::mention, node, attributes);
  }
  void part(Gap gap) override { tell(&Sink::part, gap); }
  void text(std::string_view words) override { tell(&Sink::text, words); }
  void preformatted(std::string_view text) override { tell(&Sink::preformatted, text); }
  void finish() override { tell(&Sink::finish); }
  bool full() const override { return std::ranges::any_of(sinks_, &Sink::full); }
  void reset() override { tell(&Sink::reset); }

 private:
  template <class Call, class... Arguments>
  void tell(Call call, Arguments&... arguments) const {
    for (const std::unique_ptr<Sink>& sink : sinks_) (*sink.*call)(arguments...);
  }

  std::vector<std::unique_ptr<Sink>> sinks_;
};

/// The root of a walk that reads a page's metadata, and any number of views of it.
class Views {
 public:
  explicit Views(std::unique_ptr<MetadataReader> metadata) : metadata_({}, std::move(metadata)) {}

  void add(Selection selection, std::unique_ptr<Sink> sink) {
    views_.emplace_back(std::move(selection), std::move(sink));
  }
  /// Text is what most readers want, so one view of it is compiled into the kernel.
  void add(Selection selection, std::unique_ptr<TextWriter> writer) {
    if (text_) return add(std::move(selection), std::unique_ptr<Sink>(std::move(writer)));
    text_.emplace(std::move(selection), std::move(writer));
  }
  const MetadataReader& metadata() const { return metadata_.next(); }

  void want(WantedAttributes& wanted) const {
    metadata_.want(wanted);
    if (text_) text_->want(wanted);
    for (const View<Sink>& view : views_) view.want(wanted);
  }
  void open(const Node& node, Attributes attributes) {
    for_each([&](auto& view) { view.open(node, attributes); });
  }
  void close(const Node& node) {
    for_each([&](auto& view) { view.close(node); });
  }
  void mention(const Node& node, Attributes attributes) {
    for_each([&](auto& view) { view.mention(node, attributes); });
  }
  void part(Gap gap) {
    for_each([&](auto& view) { view.part(gap); });
  }
  void text(std::string_view words) {
    for_each([&](auto& view) { view.text(words); });
  }
  void preformatted(std::string_view text) {
    for_each([&](auto& view) { view.preformatted(text); });
  }
  bool wants_text() const {
    return (text_ && text_->wants_text()) || std::ranges::any_of(views_, &View<Sink>::wants_text) ||
           metadata_.wants_text();
  }
  void finish() {
    for_each([](auto& view) { view.finish(); });
  }
  void reset() {
    for_each([](auto& view) { view.reset(); });
  }

  bool full() const {
    return (text_ && text_->full()) || std::ranges::any_of(views_, &View<Sink>::full);
  }
  /// Its owner takes the output of each sink.
  static std::string_view take_output() { return {}; }

 private:
  template <class Call>
  void for_each(const Call& call) {
    call(metadata_);
    if (text_) call(*text_);
    for (View<Sink>& view : views_) call(view);
  }

  View<MetadataReader> metadata_;
  std::optional<View<TextWriter>> text_;
  std::vector<View<Sink>> views_;
};

}  // namespace escpipe::page
