#include "engine/records/table/cells.hpp"

namespace escpipe::records {

std::size_t find_closing_quote(std::string_view inside) {
  std::size_t at = inside.find('"');
  while (at != npos && inside.substr(at + 1).starts_with('"')) at = inside.find('"', at + 2);
  return at;
}

std::string_view undouble_quotes(std::string_view inside, std::string& scratch) {
  std::size_t quote = inside.find('"');
  if (quote == npos) return inside;
  scratch.clear();
  for (; quote != npos; quote = inside.find('"')) {
    scratch.append(inside, 0, quote + 1);
    inside.remove_prefix(quote + 2);
  }
  return scratch.append(inside);
}

void double_quotes(std::string_view text, io::Buffer& out) {
  for (std::size_t quote; (quote = text.find('"')) != npos; text.remove_prefix(quote + 1)) {
    out.append(text.substr(0, quote + 1));
    out.append("\"");
  }
  out.append(text);
}

Cell CellReader::next() {
  if (style_.allows_spaces_before_quote() && rest_.starts_with(' ')) {
    const std::size_t first = rest_.find_first_not_of(' ');
    if (first != npos && rest_[first] == '"') rest_.remove_prefix(first);
  }
  Cell cell{.quoted = style_.has_quotes && rest_.starts_with('"')};
  const std::size_t inside = cell.quoted ? find_closing_quote(rest_.substr(1)) : 0;
  const std::size_t delimiter =
      inside == npos ? npos : rest_.find(style_.delimiter, cell.quoted ? inside + 2 : 0);
  cell.text = rest_.substr(0, delimiter);
  if (inside == npos) {
    cell.fault = "its quote is never closed";
  } else if (cell.quoted && cell.text.size() > inside + 2) {
    cell.fault = "text follows its closing quote";
  }
  done_ = delimiter == npos;
  if (!done_) rest_.remove_prefix(delimiter + 1);
  return cell;
}

}  // namespace escpipe::records
