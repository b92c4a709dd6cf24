#include <gtest/gtest.h>

#include <algorithm>
#include <cstdint>
#include <string>

#include <escpipe/escpipe.hpp>

#include "engine/io/memory.hpp"
#include "tools/archive/extract.hpp"

namespace escpipe::archive {
namespace {

const std::string page_record =
    "WARC/1.1\r\nWARC-Type: resource\r\nContent-Type: text/html\r\nContent-Length: 4\r\n\r\n"
    "<p>a\r\n\r\n";
constexpr std::string_view page_line = "{\"text\":\"a\"}\n";

const Extraction& text_only() {
  static const Extraction extraction({.fields = {"text"}}, builtin_catalogue());
  return extraction;
}

/// One record over and over, a few bytes at a time.
class EndlessArchive final : public Source {
 public:
  std::size_t read(std::span<char> into) override {
    const std::size_t size = page_record.copy(into.data(), std::min<std::size_t>(into.size(), 7),
                                              bytes_read % page_record.size());
    bytes_read += size;
    return size;
  }

  std::uint64_t bytes_read = 0;
};

TEST(PageReader, ReadsOnlyALittleAhead) {
  EndlessArchive source;
  PageReader reader(text_only(), source, {});
  constexpr std::size_t pages = 20'000;
  for (std::size_t page = 0; page < pages; ++page) ASSERT_EQ(reader.next(), page_line);
  EXPECT_LT(source.bytes_read, pages * page_record.size() + (1 << 20));
  EXPECT_EQ(reader.outcome().report.counts.records, pages);
}

TEST(PageReader, GivesThePagesBeforeAFaultAndThenEnds) {
  const std::string archive = page_record + "junk" + page_record;
  io::MemorySource source(archive);
  PageReader reader(text_only(), source, {});
  EXPECT_EQ(reader.next(), page_line);
  EXPECT_THROW(reader.next(), records::RecordError);
  EXPECT_EQ(reader.next(), std::nullopt);
}

TEST(PageReader, ReadsAPlainPage) {
  io::MemorySource source("<p>a");
  PageReader reader(text_only(), source, {"a.html"});
  EXPECT_EQ(reader.next(), page_line);
  EXPECT_EQ(reader.next(), std::nullopt);
  EXPECT_EQ(reader.next(), std::nullopt);
}

TEST(FileNames, TellArchivesAndPages) {
  EXPECT_TRUE(is_archive_or_page("a/b.WARC.gz"));
  EXPECT_TRUE(is_archive_or_page("b.xhtml"));
  EXPECT_FALSE(is_archive_or_page("b.css.gz"));
  EXPECT_EQ(without_archive_suffix("a/b.warc.wet"), "a/b.warc");
  EXPECT_EQ(without_archive_suffix("b.txt"), "b.txt");
}

}  // namespace
}  // namespace escpipe::archive
