#include "tools/archive/framing/record.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

#include "engine/core/wording.hpp"
#include "engine/records/ledger.hpp"

namespace escpipe::archive {
namespace {

using records::BadRecord;

Record with_block(std::string_view bytes, std::uint64_t offset, HeaderBlock headers,
                  std::uint64_t length) {
  Record record{.offset = offset, .headers = std::move(headers), .length = length};
  record.block = bytes.substr(record.headers.text().size(), length);
  record.trailer = leading_line_ends(bytes.substr(record.size()));
  return record;
}

// WARC

constexpr std::string_view warc_magic = "WARC/";
constexpr std::array<std::string_view, 4> versions{"WARC/1.0", "WARC/1.1", "WARC/0.17",
                                                   "WARC/0.18"};

bool is_version(std::string_view line) {
  return line.starts_with(warc_magic) && std::ranges::count(versions, ascii::trim(line)) > 0;
}

Verdict starts_warc_record(std::string_view bytes) {
  constexpr std::size_t max_version_line = 32;
  const std::string_view line = bytes.substr(0, bytes.substr(0, max_version_line).find('\n'));
  if (!warc_magic.starts_with(line.substr(0, warc_magic.size()))) return Verdict::no;
  if (line.size() == bytes.size()) {
    return line.size() < max_version_line ? Verdict::needs_more : Verdict::no;
  }
  return is_version(line.substr(0, max_version_line)) ? Verdict::yes : Verdict::no;
}

/// A record that was cut short in its headers reads as if those of the next were its own.
bool runs_into_next_record(const HeaderBlock& headers) {
  const auto is_type = [](const HeaderField& field) { return field.is("WARC-Type"); };
  return std::ranges::count_if(headers.fields(), is_type) > 1 &&
         find_record(warc_syntax, headers.text()).verdict == Verdict::yes;
}

std::optional<Record> read_warc_record(std::string_view bytes, std::uint64_t offset) {
  const Verdict verdict = starts_warc_record(bytes);
  if (verdict == Verdict::needs_more) return std::nullopt;
  if (!bytes.starts_with(warc_magic)) throw BadRecord("it does not start with 'WARC/'");
  if (verdict == Verdict::no) {
    throw BadRecord(fmt::format("{} is not one of the versions 1.0, 1.1, 0.17 and 0.18",
                                quote(ascii::trim(take_until(bytes, '\n')))));
  }

  HeaderBlock headers(bytes);
  if (!headers.is_whole()) {
    if (bytes.size() < max_header_size) return std::nullopt;
    throw BadRecord("its headers are longer than 1 MiB");
  }
  if (runs_into_next_record(headers)) throw BadRecord("its headers are cut short");
  const std::optional<std::string_view> digits = headers.find("Content-Length");
  if (!digits) throw BadRecord("it has no Content-Length");
  const std::optional<std::uint64_t> length = parse_number(*digits);
  if (!length)
    throw BadRecord(fmt::format("its Content-Length, {}, is not a size", quote(*digits)));
  return with_block(bytes, offset, std::move(headers), *length);
}

// ARC

/// "URL IP-address Archive-date Content-type Archive-length". Version 2 has more before the length.
struct ArcLine {
  std::string_view url;
  std::string_view date;
  std::string_view content_type;
  std::uint64_t length = 0;
};

constexpr std::size_t max_arc_line = 64 * 1024;

bool is_arc_date(std::string_view word) {
  return word.size() >= 12 && word.size() <= 17 && std::ranges::all_of(word, ascii::is_digit);
}

/// Crawlers have written spaces in URLs and in types, so the date is what places the fields.
std::optional<ArcLine> parse_arc_line(std::string_view line) {
  const std::optional<std::uint64_t> length =
      parse_number(ascii::trim(line).substr(ascii::trim(line).rfind(' ') + 1));
  std::string_view rest = line;
  const std::string_view first_word = take_until(rest, ' ');
  if (!length || !ascii::is_letter(line.front()) ||
      first_word.find(':') == std::string_view::npos) {
    return std::nullopt;
  }
  for (std::string_view address = take_until(rest, ' '); !rest.empty();) {
    const std::string_view word = take_until(rest, ' ');
    if (is_arc_date(word) && !rest.empty()) {
      return ArcLine{{line.begin(), address.begin() - 1}, word, take_until(rest, ' '), *length};
    }
    address = word;
  }
  return std::nullopt;
}

/// With its line feed. Empty if there is none within reach.
std::string_view first_arc_line(std::string_view bytes) {
  return bytes.substr(0, bytes.substr(0, max_arc_line).find('\n') + 1);
}

Verdict starts_arc_record(std::string_view bytes) {
  const std::string_view line = first_arc_line(bytes);
  if (line.empty() && bytes.size() < max_arc_line) return Verdict::needs_more;
  return parse_arc_line(line) ? Verdict::yes : Verdict::no;
}

std::optional<Record> read_arc_record(std::string_view bytes, std::uint64_t offset) {
  if (starts_arc_record(bytes) == Verdict::needs_more) return std::nullopt;
  const std::string_view text = first_arc_line(bytes);
  const std::optional<ArcLine> line = parse_arc_line(text);
  if (!line) throw BadRecord("it does not start with a URL, an address, a date and a length");
  HeaderBlock headers(text,
                      {{"WARC-Type", line->url.starts_with("filedesc:") ? "warcinfo" : "response"},
                       {"WARC-Target-URI", line->url},
                       {"WARC-Date", line->date},
                       {"Content-Type", line->content_type}});
  return with_block(bytes, offset, std::move(headers), line->length);
}

}  // namespace

const Syntax warc_syntax{
    .starts_record = starts_warc_record,
    // What was cut short may be followed by a record in the middle of a line.
    .next_candidate = [](std::string_view bytes) { return bytes.find(warc_magic.front(), 1); },
    .header_size = [](std::string_view bytes) { return HeaderBlock(bytes).text().size(); },
    .read = read_warc_record,
    .line_ends_between = 2,
    .line_ends_at_end = 2};

const Syntax arc_syntax{
    .starts_record = starts_arc_record,
    .next_candidate =
        [](std::string_view bytes) {
          const std::size_t line_feed = bytes.find('\n');
          return line_feed == std::string_view::npos ? std::string_view::npos : line_feed + 1;
        },
    .header_size = [](std::string_view bytes) { return first_arc_line(bytes).size(); },
    .read = read_arc_record,
    .line_ends_between = 1,
    .line_ends_at_end = 0};

std::optional<std::string_view> Record::uri(std::string_view header) const {
  const std::optional<std::string_view> value = headers.find(header);
  if (!value || !value->starts_with('<') || !value->ends_with('>')) return value;
  return value->substr(1, value->size() - 2);
}

RecordStart find_record(const Syntax& syntax, std::string_view bytes) {
  for (std::size_t position = 0;;) {
    const std::size_t distance = syntax.next_candidate(bytes.substr(position));
    if (distance == std::string_view::npos) return {bytes.size(), Verdict::no};
    position += distance;
    const Verdict verdict = syntax.starts_record(bytes.substr(position));
    if (verdict != Verdict::no) return {position, verdict};
  }
}

std::string_view leading_line_ends(std::string_view bytes) {
  return bytes.substr(0, bytes.find_first_not_of("\r\n"));
}

}  // namespace escpipe::archive
