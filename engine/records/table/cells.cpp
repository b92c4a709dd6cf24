#include "engine/records/table/cells.hpp"

namespace escpipe::records {
namespace {

/// The index of the quote that closes the cell that `text` starts with, or `npos`.
std::size_t closing_quote(std::string_view text) {
  std::size_t at = text.find('"', 1);
  while (at != npos && text.substr(at + 1).starts_with('"')) at = text.find('"', at + 2);
  return at;
}

}  // namespace

std::string_view Cell::value(std::string& scratch) const {
  if (!quoted || fault) return text;
  std::string_view rest = text.substr(1, text.size() - 2);
  std::size_t quote = rest.find('"');
  if (quote == npos) return rest;
  scratch.clear();
  for (; quote != npos; quote = rest.find('"')) {
    scratch.append(rest, 0, quote + 1);
    rest.remove_prefix(quote + 2);
  }
  return scratch.append(rest);
}

Cell CellReader::next() {
  Cell cell{.quoted = style_.has_quotes && rest_.starts_with('"')};
  const std::size_t closing = cell.quoted ? closing_quote(rest_) : 0;
  const std::size_t delimiter = rest_.find(style_.delimiter, closing);
  cell.text = rest_.substr(0, delimiter);
  if (closing == npos) {
    cell.fault = "its quote is never closed";
  } else if (cell.quoted && cell.text.size() > closing + 1) {
    cell.fault = "text follows its closing quote";
  }
  done_ = delimiter == npos;
  if (!done_) rest_.remove_prefix(delimiter + 1);
  return cell;
}

}  // namespace escpipe::records
