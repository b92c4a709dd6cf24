#include "engine/records/json_filter.hpp"

#include "engine/records/json_escape.hpp"
#include "engine/records/json_reader.hpp"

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
  throw BadRecord("no JSON object ends the line; the format for plain CDX is 'log'");
}

class JsonFilter final : public RecordFilter, JsonReader::Visitor {
 public:
  JsonFilter(std::span<const JsonPath> paths, JsonLocator locate)
      : reader_(paths), locate_(locate) {}

  void filter(std::string_view line, Workspace& workspace) override {
    if (line.find_first_not_of(" \t\r") == npos) return;
    workspace_ = &workspace;
    if (const std::string_view json = locate_(line); !json.empty()) reader_.read(json, *this);
  }

  ByteSet needs_parsing() const override { return ByteSet::range(0x00, 0xFF); }

 private:
  void on_path_found(std::size_t path) override { workspace_->fields_seen[path] = true; }

  void on_string(const JsonString& string) override {
    const std::optional<std::string_view> result = workspace_->values.apply(string.value);
    if (!result) return;
    if (!workspace_->values.traits().preserves_utf8 && !is_utf8(*result)) {
      refuse_result(string.value, "not be UTF-8, which JSON must be");
    }
    workspace_->splicer.replace(string.written, escaper_.escape(*result));
  }

  JsonReader reader_;
  JsonLocator locate_;
  Workspace* workspace_ = nullptr;
  JsonEscaper escaper_;
};

}  // namespace

std::unique_ptr<RecordFilter> make_jsonl_filter(std::span<const JsonPath> paths) {
  return std::make_unique<JsonFilter>(paths, whole_line);
}

std::unique_ptr<RecordFilter> make_cdxj_filter(std::span<const JsonPath> paths) {
  return std::make_unique<JsonFilter>(paths, after_cdxj_prefix);
}

}  // namespace escpipe::records
