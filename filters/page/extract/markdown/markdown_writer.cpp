#include "filters/page/extract/markdown/markdown_writer.hpp"

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "filters/page/extract/markdown/attribute_values.hpp"
#include "filters/page/extract/markdown/drafter.hpp"
#include "filters/page/extract/markdown/printer.hpp"
#include "filters/page/extract/text_writer.hpp"

namespace escpipe::page::markdown {
namespace {

constexpr std::size_t deepest_container = 16;

std::optional<Mark> mark_for(Kind kind) {
  switch (kind) {
    case Kind::emphasis: return Mark::emphasis;
    case Kind::strong: return Mark::strong;
    case Kind::struck: return Mark::struck;
    case Kind::code: return Mark::code;
    case Kind::superscript: return Mark::superscript;
    case Kind::subscript: return Mark::subscript;
    default: return std::nullopt;
  }
}

/// Says what each element is in Markdown.
class MarkdownWriter final : public Sink {
 public:
  MarkdownWriter(const LineRules& rules, bool writes_links, ResolveLink resolve)
      : rules_(rules),
        references_(rules.references()),
        writes_links_(writes_links),
        resolve_(std::move(resolve)) {}

  void want(WantedAttributes& wanted) const override {
    if (writes_links_) wanted.add("a"_name, "href"_name);
    for (const Name& image : {"img"_name, "image"_name}) {
      wanted.add(image, "src"_name);
      wanted.add(image, "alt"_name);
    }
    wanted.add("ol"_name, "start"_name);
    for (const Name& code : {"pre"_name, "code"_name}) wanted.add(code, "class"_name);
    for (const Name& cell : {"td"_name, "th"_name}) {
      wanted.add(cell, "colspan"_name);
      wanted.add(cell, "rowspan"_name);
    }
  }

  void open(const Node& node, Attributes attributes) override {
    Ending& ending = endings_[node.slot];
    ending = Ending::gap;
    if (in_code_) return open_in_code(node, attributes);
    // Not by its kind, since `only` may choose an element inside a `pre`.
    if ((node.state & is::preformatted) != 0) {
      ending = begin_code(attributes);
    } else if (node.kind == Kind::other) {
      part(node.gap);
      if (node.nesting == Nesting::table_section && drafter_.grid())
        drafter_.grid()->begin_section();
    } else if (node.kind <= Kind::line_break) {
      ending = open_inline(node, attributes);
    } else {
      end_block();
      ending = open_block(node, attributes);
    }
  }

  void close(const Node& node) override {
    const Ending ending = endings_[node.slot];
    if (ending == Ending::gap) return in_code_ ? code_.close(node) : part(node.gap);
    if (ending == Ending::nothing) return;
    if (ending == Ending::mark) return drafter_.end_mark(*mark_for(node.kind));
    if (ending == Ending::link) return drafter_.end_link();
    end_block();
    close_block(ending);
  }

  void part(Gap gap) override {
    if (gap == Gap::none) return;
    if (in_code_) return code_.part(gap);
    gap == Gap::space || drafter_.in_heading() ? drafter_.add_space() : drafter_.end_block();
  }

  void text(std::string_view words) override {
    in_code_ ? preformatted(words) : drafter_.add_words(words);
  }

  void preformatted(std::string_view text) override {
    if (!in_code_) return add_loose_text(text);
    // To a renderer it ends a line, and the next needs its margin.
    code_.preformatted(text == "\r" ? line_feed() : text);
    drafter_.add_code(code_.take_output());
  }

  void finish() override {
    end_block();
    drafter_.end_table();
    owes_last_line_feed_ = rules_.ends_last_line();
  }

  bool full() const override {
    return printer_.output().size() >= high_water || printer_.has_work();
  }

  std::string_view take_output() override {
    printer_.go_on();
    OutputBuffer& output = printer_.output();
    if (!printer_.has_work() && std::exchange(owes_last_line_feed_, false) &&
        printer_.has_printed()) {
      output.put('\n');
    }
    if (!rules_.keep.empty()) {
      for (char& byte : std::span(output.end() - output.size(), output.size())) {
        if (is_space(byte)) byte = rules_.spelling_of(byte);
      }
    }
    return output.take();
  }

  void reset() override {
    printer_.reset();
    drafter_.reset();
    containers_.clear();
    in_code_ = owes_last_line_feed_ = false;
  }

 private:
  /// What an element's end does.
  enum class Ending : std::uint8_t {
    nothing,
    gap,
    mark,
    link,
    block,
    heading,
    container,
    cell,
    table
  };

  static std::string_view line_feed() {
    static constexpr std::array<char, 1 + kernel_overrun> padded{'\n'};
    return {padded.data(), 1};
  }

  Ending open_inline(const Node& node, Attributes attributes) {
    if (const std::optional<Mark> mark = mark_for(node.kind)) {
      drafter_.begin_mark(*mark);
      return Ending::mark;
    }
    if (node.kind == Kind::anchor && writes_links_) {
      const std::optional<std::string_view> url = url_in(attributes.find("href"_name));
      if (!url) return Ending::nothing;
      drafter_.begin_link(*url);
      return Ending::link;
    }
    if (node.kind == Kind::image) add_image(attributes);
    if (node.kind == Kind::line_break) drafter_.add_break();
    return Ending::nothing;
  }

  Ending open_block(const Node& node, Attributes attributes) {
    if (is_heading(node.kind)) {
      rule_out_table();
      drafter_.set_heading(static_cast<std::uint32_t>(node.kind) -
                           static_cast<std::uint32_t>(Kind::paragraph));
      return Ending::heading;
    }
    switch (node.kind) {
      case Kind::rule: drafter_.add_step({.type = Step::Type::rule}); break;
      case Kind::quote: return open_container(Container::quote);
      case Kind::bullet_list: return open_container(Container::bullet_list);
      case Kind::numbered_list:
        return open_container(Container::numbered_list,
                              number_of(attributes, "start"_name, Margin::highest_number));
      case Kind::item: return open_item();
      case Kind::table: drafter_.begin_table(); return Ending::table;
      case Kind::row: drafter_.begin_row(); break;
      case Kind::cell:
      case Kind::head_cell: return open_cell(node, attributes);
      default: break;
    }
    return Ending::block;
  }

  void close_block(Ending ending) {
    switch (ending) {
      case Ending::heading: return drafter_.set_heading(0);
      case Ending::cell: return drafter_.set_in_cell(false);
      case Ending::table: return drafter_.end_table();
      case Ending::container:
        containers_.pop_back();
        return drafter_.add_step({.type = Step::Type::close});
      default: return;
    }
  }

  void end_block() {
    if (std::exchange(in_code_, false)) return drafter_.end_code();
    drafter_.end_block();
  }

  /// For what no cell of a Markdown table can hold.
  void rule_out_table() {
    if (drafter_.in_cell()) drafter_.give_up_table();
  }

  Ending open_container(Container container, std::uint32_t start = 1) {
    if (container != Container::quote) rule_out_table();
    if (containers_.size() == deepest_container) return Ending::block;
    containers_.push_back(container);
    drafter_.add_step({.type = Step::Type::open, .container = container, .number = start});
    return Ending::container;
  }

  Ending open_item() {
    const auto is_in_list = [&] {
      return !containers_.empty() && containers_.back() != Container::quote;
    };
    rule_out_table();
    const Ending ending = is_in_list() ? Ending::block : open_container(Container::implied_list);
    if (is_in_list()) drafter_.add_step({.type = Step::Type::item});
    return ending;
  }

  Ending open_cell(const Node& node, Attributes attributes) {
    constexpr std::uint32_t longest_span = 65534;
    if (Grid* const grid = drafter_.grid()) {
      drafter_.add_step(
          grid->place({.is_head = node.kind == Kind::head_cell,
                       .columns = std::max(number_of(attributes, "colspan"_name, longest_span), 1U),
                       .rows = number_of(attributes, "rowspan"_name, longest_span)}));
    }
    drafter_.set_in_cell(true);
    return Ending::cell;
  }

  Ending begin_code(Attributes attributes) {
    end_block();
    rule_out_table();
    in_code_ = true;
    code_.reset();
    read_language(attributes);
    return Ending::block;
  }

  void open_in_code(const Node& node, Attributes attributes) {
    if (node.kind == Kind::line_break) return preformatted(line_feed());
    if (node.kind == Kind::code && !drafter_.has_text()) read_language(attributes);
    code_.open(node, attributes);
  }

  void read_language(Attributes attributes) {
    const std::string_view classes = value_of(attributes, "class"_name);
    if (const auto language = language_in(classes)) drafter_.set_language(*language);
  }

  void add_image(Attributes attributes) {
    const std::string_view alt = value_of(attributes, "alt"_name);
    alt_.clear();
    bool owes_space = false;
    append_on_one_line(alt_, alt, owes_space);
    const Attribute* const source = attributes.find("src"_name);
    const bool has_source = source && !ascii::trim(source->written).empty();
    if (const std::optional<std::string_view> url = url_in(has_source ? source : nullptr)) {
      return drafter_.add_image(alt_, *url);
    }
    add_loose_text(value_of(attributes, "alt"_name));
  }

  /// For text with any white space, and no padding.
  void add_loose_text(std::string_view text) {
    std::array<char, 1 + kernel_overrun> padded{};
    for (const char byte : text) {
      padded[0] = byte;
      is_space(byte) ? drafter_.add_space() : drafter_.add_words({padded.data(), 1});
    }
  }

  /// Nothing if no link is to be written.
  std::optional<std::string_view> url_in(const Attribute* attribute) {
    if (!attribute) return std::nullopt;
    const std::optional<std::string_view> url = link_in(*attribute, storage_, references_);
    if (!url || !is_worth_linking(*url)) return std::nullopt;
    if (!resolve_) return url;
    resolved_ = resolve_(*url);
    if (!resolved_) return url;
    if (!is_worth_linking(*resolved_)) return std::nullopt;
    return *resolved_;
  }

  std::string_view value_of(Attributes attributes, const Name& name) {
    const Attribute* const found = attributes.find(name);
    return found ? found->value(storage_, references_) : std::string_view();
  }

  std::uint32_t number_of(Attributes attributes, const Name& name, std::uint32_t highest) {
    return number_in(value_of(attributes, name), highest).value_or(1);
  }

  LineRules rules_;
  html::ReferenceRules references_;
  bool writes_links_;
  ResolveLink resolve_;

  Printer printer_;
  Drafter drafter_{printer_};
  /// By slot.
  std::array<Ending, Node::max_depth> endings_{};
  std::vector<Container> containers_;
  /// What is in a `pre` is laid out as html-text does it.
  TextWriter code_{LineRules{}};
  bool in_code_ = false;
  bool owes_last_line_feed_ = false;

  std::string storage_;
  std::string alt_;
  std::optional<std::string> resolved_;
};

}  // namespace
}  // namespace escpipe::page::markdown

namespace escpipe::page {

std::unique_ptr<Sink> make_markdown_writer(const LineRules& rules, bool writes_links,
                                           ResolveLink resolve) {
  return std::make_unique<markdown::MarkdownWriter>(rules, writes_links, std::move(resolve));
}

}  // namespace escpipe::page
