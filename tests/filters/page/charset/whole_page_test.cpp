#include "filters/page/charset/whole_page.hpp"

#include <gtest/gtest.h>

#include <string>
#include <string_view>
#include <utility>

namespace escpipe::page::whole_page_test {
namespace {

using namespace std::string_literals;
using Choice = std::pair<std::string_view, CharsetSource>;

/// The guess is always KOI8-R.
Choice choice(std::string_view page, std::string_view transport = "",
              ServedAs served_as = ServedAs::html) {
  const auto guess = [](std::string_view) { return charset::find_charset("koi8-r"); };
  const auto chosen = WholePageReader().choose(
      page, served_as, {.transport = charset::find_charset(transport), .guess = guess});
  return chosen ? Choice(chosen->charset->name, chosen->source) : Choice();
}

TEST(WholePage, SaysWhereTheCharsetCameFrom) {
  EXPECT_EQ(choice("\xFF\xFE", "gbk"), Choice("UTF-16LE", CharsetSource::byte_order_mark));
  EXPECT_EQ(choice("<meta charset=big5>", "gbk"), Choice("GBK", CharsetSource::transport));
  EXPECT_EQ(choice("<meta charset=gbk>éééééééé"), Choice("UTF-8", CharsetSource::valid_utf8));
  EXPECT_EQ(choice("é"), Choice("UTF-8", CharsetSource::valid_utf8));
  const std::string both = "<?xml encoding='big5'?><meta charset=gbk>";
  EXPECT_EQ(choice(both), Choice("GBK", CharsetSource::meta));
  EXPECT_EQ(choice(both, "", ServedAs::xml), Choice("Big5", CharsetSource::xml_declaration));
  EXPECT_EQ(choice(both + "\xF1 ", "", ServedAs::plain_text),
            Choice("KOI8-R", CharsetSource::guess));
}

TEST(WholePage, PassesOverLabelsThatTheTextDoesNotFit) {
  const std::string start = "<meta charset=utf-8>\xE9 \xE9 \xE9 \xE9 " + std::string(40000, ' ');
  EXPECT_EQ(choice(start + "<meta charset=latin1>", "sjis"),
            Choice("windows-1252", CharsetSource::meta));
  EXPECT_EQ(choice("<?xml encoding='latin1'?>" + start),
            Choice("windows-1252", CharsetSource::xml_declaration));
  EXPECT_EQ(choice(start, "utf-8"), Choice("KOI8-R", CharsetSource::guess));
  EXPECT_EQ(choice("\xFF ééééééééé", "utf-8"), Choice("UTF-8", CharsetSource::transport));
  EXPECT_FALSE(WholePageReader().choose(start, ServedAs::html, {}));
}

TEST(WholePage, Decodes) {
  WholePageReader reader;
  const auto decoded = [&](std::string_view page, std::string_view label) {
    reader.choose(page, ServedAs::html, {});
    return reader.decode(charset::charset_for(label));
  };
  const std::string_view valid = "\uFEFFé";
  EXPECT_EQ(decoded(valid, "utf-8").data(), valid.data());
  EXPECT_EQ(decoded("a\xFF\xC3", "utf-8"), "a\uFFFD\uFFFD");
  EXPECT_EQ(decoded("a\xC3", "utf-8"), "a\uFFFD");
  EXPECT_EQ(decoded("é", "latin1"), "Ã©");
  EXPECT_EQ(decoded("\xFF\xFE\xE9\0"s, "utf-16le"), "é");
}

TEST(WholePage, RelabelsAndSaysIfABrowserWouldSeeIt) {
  const std::string gap(2000, ' ');
  WholePageReader reader;
  std::string page = "<META a='" + gap + "' charset=gbk>" + gap;
  EXPECT_FALSE(reader.relabel(page));
  EXPECT_EQ(page, "<META a='" + gap + "' charset=utf-8>" + gap);
  page = "<?xml encoding='gbk'?>" + gap;
  EXPECT_FALSE(reader.relabel(page));
  EXPECT_EQ(page, "<?xml encoding='utf-8'?>" + gap);
  page = "<meta charset=gbk>";
  EXPECT_TRUE(reader.relabel(page));
}

}  // namespace
}  // namespace escpipe::page::whole_page_test
