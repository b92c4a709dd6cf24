#include "engine/core/wording.hpp"

#include <gtest/gtest.h>

#include <string>
#include <vector>

namespace escpipe {

TEST(Wording, ShowsNothingThatCommandsATerminal) {
  EXPECT_EQ(printable("é窓😀 \x1B\x7F"), "é窓😀 \\x1B\\x7F");
  EXPECT_EQ(printable("\xC2\x9B"), "\\xC2\\x9B");
  EXPECT_EQ(printable(std::string{'\xE2', '\x80', '\xAE'}), "\\xE2\\x80\\xAE");
  EXPECT_EQ(printable("\x9B|\xE6\x97|\xED\xA0\x80"), "\\x9B|\\xE6\\x97|\\xED\\xA0\\x80");
}

TEST(Wording, CutsALongWordBetweenCharacters) {
  const std::string start(79, 'a');
  EXPECT_EQ(quote(start + "窓窓"), "'" + start + "窓...'");
}

TEST(Wording, SuggestsOnlyWhatIsNear) {
  const std::vector<std::string> known{"csv", "jsonl", "warc"};
  EXPECT_EQ(unknown_word("format", "WRAC", known), "unknown format 'WRAC'; did you mean 'warc'?");
  EXPECT_EQ(unknown_word("format", "js", known), "unknown format 'js'; did you mean 'jsonl'?");
  EXPECT_EQ(unknown_word("format", "parquet", known),
            "unknown format 'parquet'; the choices are csv, jsonl, warc");
  EXPECT_EQ(unknown_word("format", "", known),
            "unknown format ''; the choices are csv, jsonl, warc");
  EXPECT_EQ(unknown_word("label", "parquet", std::vector<std::string>(200, "warc")),
            "unknown label 'parquet'");
}

}  // namespace escpipe
