#include "common/infra/base/encoding.h"

#include <gmock/gmock.h>

#include <array>

#include "common/infra/base/word_list.h"

namespace pb {
namespace {

using namespace std::string_view_literals;

TEST(Encoding, AByteOrderMarkBeatsTheLabelAndIsDropped) {
  EXPECT_EQ(decode_text("\xEF\xBB\xBF\xC3\xA9", "windows-1251").value(), "é");
  EXPECT_EQ(decode_text("\xFF\xFEh\0\xAC\x20"sv).value(), "h€");
  EXPECT_EQ(decode_text("").value(), "");
}

TEST(Encoding, LabelsMeanWhatTheyDoInABrowser) {
  for (const char* label : {"ISO-8859-1", "latin1", "ascii"}) EXPECT_EQ(decode_text("\x80", label).value(), "€");
  EXPECT_FALSE(is_known_encoding("klingon"));
}

TEST(Encoding, InvalidBytesAreRefusedWithTheirLineOrReplaced) {
  EXPECT_THAT(decode_text("a\nb\xFF").error().message, testing::HasSubstr("line 2"));
  EXPECT_EQ(decode_text("b\xFF", "", Invalid::kReplace).value(), "b\uFFFD");
}

TEST(WordList, FindsWholeWordsAndNamesTheLineOfAFault) {
  constexpr std::array<std::string_view, 2> kSections = {"good", "bad"};
  WordLists lists(kSections, {}, "");
  ASSERT_TRUE(lists.add("\xEF\xBB\xBF[good]\r\nIn Stock, disponib* # note\r\n有货\r\n"));
  for (const char* text : {"now IN-STOCK!", "Disponible", "现在有货"})
    EXPECT_TRUE(lists[0].found_in(spaced_words(text))) << text;
  for (const char* text : {"main stock", "indisponible", "note"})
    EXPECT_FALSE(lists[0].found_in(spaced_words(text))) << text;
  EXPECT_EQ(lists.add("\n[god]").error().message, "2: unknown section; did you mean [good]?");
}

}  // namespace
}  // namespace pb
