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

}  // namespace escpipe::records
