#include <gtest/gtest.h>

#include <string>
#include <string_view>

#include "tests/filters/page/page_checks.hpp"
#include "tests/support/filter_checks.hpp"

namespace escpipe::page::main_content_test {
namespace {

using testing::filtered;

constexpr std::string_view article = R"(<title>The ferry runs again - Harbour News</title>
<header><nav><ul><li><a href=/>Home</a><li><a href=/sport>Sport</a><li><a href=/in>Log in</a></ul>
</nav></header><main><article><h1>The ferry runs again</h1>
<p>After eleven weeks in the yard, the island's only ferry took up its crossings on Monday morning,
with a new engine and, to the relief of its passengers, the <a href=/times>old timetable</a>.
<p>The repair took twice as long as planned, because a part had to be cast anew. Meanwhile the post,
the milk and forty schoolchildren went over in fishing boats, whenever the weather allowed it.
<p>The council will now ask whether a second boat is worth its price. A report is due in spring.
</article><aside class=related><h3>More stories</h3><ul><li><a href=/a>The pier is painted</a>
<li><a href=/b>A record catch</a></ul></aside></main>
<footer><a href=/privacy>Privacy policy</a><p>&copy; Harbour News. All rights reserved.</footer>)";

TEST(MainContent, IsTheArticleWithoutWhatSurroundsIt) {
  EXPECT_EQ(filtered("html-text:main", article), filtered("html-text:only=article", article));
  EXPECT_EQ(filtered("html-links:main", article), "/times\n");
}

TEST(MainContent, JudgesWhatTheSelectorsLeave) {
  EXPECT_EQ(filtered("html-text:main,only=footer,skip=a", article),
            "© Harbour News. All rights reserved.\n");
}

TEST(MainContent, IsFoundInATableLayoutWithoutNames) {
  const std::string story =
      "港の渡し船は、十一週間の修理を終えて、月曜日の朝から運航を再開しました。"
      "新しいエンジンを積んでいますが、時刻表は以前のままです。";
  const std::string page =
      "<title>渡し船</title><table><tr><td><a href=a>トップ</a><br>"
      "<a href=b>日記</a><br><a href=c>掲示板</a><br><a href=d>リンク</a><br><td>" +
      story + "一<br>" + story + "二<br>" + story + "三</table><center><a href=/>戻る</a></center>";
  EXPECT_EQ(filtered("html-text:main", page),
            "\t" + story + "一\n" + story + "二\n" + story + "三\n");
}

TEST(MainContent, APageThatHasTextGivesSome) {
  EXPECT_EQ(filtered("html-text:main", ""), "");
  EXPECT_EQ(filtered("html-text:main", "<nav><a href=/>Home</a></nav><footer>Login"),
            "Home\nLogin\n");
  EXPECT_NE(filtered("html-text:main", "<nav>" + repeated("<li><a href=/>Home</a>", 9)), "");
  const std::string blanks = repeated("<pre> \n </pre><p>&nbsp;", 3);
  EXPECT_TRUE(filtered("html-text:main", blanks + "<nav><a href=/>Home</a>").ends_with("Home\n"));
  EXPECT_EQ(filtered("html-text:main", "<noscript><p>Only here</noscript>"), "Only here\n");
}

TEST(MainContent, APageThatOutgrowsATapeStillGivesWholeLines) {
  for (const std::string& page :
       {repeated(article, 1300), "<p>a<p>b<p>c<p>" + repeated("one long line ", 170'000) + "<p>d",
        "<p>a<p>b<p>c<p>" + repeated("<b>many</b> tags ", 40'000) + "<p>d"}) {
    EXPECT_NO_THROW(testing::check_main_content(page));
  }
}

}  // namespace
}  // namespace escpipe::page::main_content_test
