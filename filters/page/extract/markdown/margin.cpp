#include "filters/page/extract/markdown/margin.hpp"

#include <algorithm>
#include <string_view>

namespace escpipe::page::markdown {
namespace {

bool is_list(Container container) { return container != Container::quote; }
bool is_numbered(Container container) { return container == Container::numbered_list; }

}  // namespace

void Margin::open(Container container, std::uint32_t start) {
  levels_.push_back({.container = container, .number = start, .is_due = !is_list(container)});
}

void Margin::begin_item() {
  Level& list = levels_.back();
  // An empty item has its number too.
  if (list.is_due) list.number = std::min(list.number + 1, highest_number);
  list.is_due = true;
  if (list.is_written) indentation_.resize(list.column);
}

void Margin::close() {
  if (const Level& level = levels_.back(); level.is_written) {
    indentation_.resize(level.column);
    closed_ = level.container;
  }
  levels_.pop_back();
}

void Margin::begin_block(Leaf leaf, OutputBuffer& out) {
  auto level = std::ranges::find(levels_, true, &Level::is_due);
  if (last_leaf_ != Leaf::none) {
    part_from_last_block(level == levels_.end() ? nullptr : &*level, leaf, out);
  }
  for (; level != levels_.end(); ++level) {
    if (level->is_due) write_marker(*level, out);
  }
  last_leaf_ = leaf;
  closed_.reset();
}

void Margin::begin_empty_line(OutputBuffer& out) const {
  out.put('\n');
  out.put(std::string_view(indentation_).substr(0, indentation_.find_last_not_of(' ') + 1));
}

void Margin::part_from_last_block(const Level* first_due, Leaf leaf, OutputBuffer& out) {
  if (first_due && first_due->is_written) {
    if (first_due->is_loose) begin_empty_line(out);
    return begin_line(out);
  }
  const bool follows_like_list = first_due && closed_ && is_list(*closed_) &&
                                 is_list(first_due->container) &&
                                 is_numbered(*closed_) == is_numbered(first_due->container);
  if (follows_like_list && closed_ == Container::implied_list && closed_ == first_due->container) {
    return begin_line(out);
  }
  const auto around = std::find_if(levels_.rbegin(), levels_.rend(),
                                   [](const Level& level) { return level.is_written; });
  const bool is_in_item = around != levels_.rend() && is_list(around->container);
  const bool is_tight = is_in_item && may_follow_closely(first_due, leaf);
  if (is_in_item && !is_tight) around->is_loose = true;
  if (follows_like_list) {
    if (!is_tight) begin_empty_line(out);
    begin_line(out);
    out.put("<!-- -->");
  }
  if (!is_tight) begin_empty_line(out);
  begin_line(out);
}

/// Whether what comes is a block of its own even with no empty line before it.
bool Margin::may_follow_closely(const Level* first_due, Leaf leaf) const {
  if (!closed_ && (last_leaf_ == Leaf::heading || last_leaf_ == Leaf::code)) return true;
  if (!first_due) return leaf == Leaf::heading || leaf == Leaf::code;
  if (!is_list(first_due->container)) return closed_ != Container::quote;
  return !is_numbered(first_due->container) || first_due->number == 1;
}

void Margin::write_marker(Level& level, OutputBuffer& out) {
  level.is_due = level.is_loose = false;
  level.is_written = true;
  level.column = indentation_.size();
  if (!is_list(level.container)) {
    out.put("> ");
    indentation_ += "> ";
    return;
  }
  const std::size_t start = out.size();
  if (is_numbered(level.container)) {
    out.put(std::to_string(level.number));
    level.number = std::min(level.number + 1, highest_number);
  }
  out.put(is_numbered(level.container) ? '.' : '-');
  out.put(' ');
  indentation_.append(out.size() - start, ' ');
}

void Margin::reset() {
  levels_.clear();
  indentation_.clear();
  last_leaf_ = Leaf::none;
  closed_.reset();
}

}  // namespace escpipe::page::markdown
