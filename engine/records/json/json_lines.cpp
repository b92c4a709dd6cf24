// JSON Lines and CDXJ.
#include "engine/records/json/value_scanner.hpp"
#include "engine/records/lines.hpp"

namespace escpipe::records {
namespace {

/// The JSON of a line, or nothing if the line is rightly without.
using JsonLocator = std::string_view (*)(std::string_view line);

std::string_view whole_line(std::string_view line) { return line; }

/// The key may have braces, but no spaces. Lines that start with ! or @ describe the index.
std::string_view after_cdxj_prefix(std::string_view line) {
  if (line.starts_with('{')) return line;
  if (const std::size_t space = line.find(" {"); space != npos) return line.substr(space + 1);
  if (line.starts_with('!') || line.starts_with('@')) return {};
  throw BadRecord(
      {"no JSON object ends the line, as in plain CDX", Problem::Kind::other_format, "log"});
}

class JsonLineFilter final : public LineFilter {
 public:
  explicit JsonLineFilter(JsonLocator locate) : locate_(locate) {}

  ByteSet needs_parsing() const override { return ByteSet::range(0x00, 0xFF); }

  void filter(std::string_view line, BatchRewriter& rewriter) override {
    if (line.find_first_not_of(" \t\r") == npos) return;
    const std::string_view json = locate_(line);
    if (!json.empty()) rewriter.json().filter(json, rewriter.editor());
  }

  bool is_cut_off(std::string_view line, std::string_view rest) const override {
    if (!rest.empty()) return false;
    try {
      std::size_t at = 0;
      ValueScanner scanner;
      return !scanner.scan(locate_(line), at, false, 0) && scanner.is_open();
    } catch (const BadRecord&) {
      // It ends before its JSON starts.
      return true;
    }
  }

 private:
  JsonLocator locate_;
};

class JsonLineReader final : public LineReader {
 public:
  JsonLineReader(const Request& request, JsonLocator locate)
      : LineReader(request), locate_(locate) {
    check_json_paths(request.options.fields);
  }

 private:
  std::unique_ptr<LineFilter> filter_for(std::string_view) override {
    return std::make_unique<JsonLineFilter>(locate_);
  }

  JsonLocator locate_;
};

}  // namespace

std::unique_ptr<Reader> make_jsonl_reader(const Request& request) {
  return std::make_unique<JsonLineReader>(request, whole_line);
}

std::unique_ptr<Reader> make_cdxj_reader(const Request& request) {
  return std::make_unique<JsonLineReader>(request, after_cdxj_prefix);
}

}  // namespace escpipe::records
