#include <gtest/gtest.h>

#include "common/domain/matching/judgement.h"
#include "tests/unit/support/offers.h"

namespace pb::matching {
namespace {

using enum Verdict;
using Pairs = std::vector<std::pair<std::string, std::string>>;

Verdict judge(const Query& query, const Offer& offer, bool found_by_gtin = false, const Lexicon& words = lexicon()) {
  const Matcher matcher(words, query);
  return judge_reply(matcher, {.offers = {offer}, .found_by_gtin = found_by_gtin}).at(0).match.verdict;
}

void expect_all(Verdict verdict, const Pairs& pairs) {
  for (const auto& [q, title] : pairs) EXPECT_EQ(judge({q}, offer_of(title)), verdict) << q << " / " << title;
}

TEST(Matcher, SeesThroughSpelling) {
  expect_all(kTitle, {{"lark QT-900MK", "LARK QT900MK Turntable"},
                      {"lark qt900", "Lark QT-900"},
                      {"dune ssd 4tb", "SSD 4 TB by Dune"},
                      {"dune ssd 1 tb", "Dune SSD 1000GB"},
                      {"cafe creme", "Café Crème"},
                      {"usb cables", "USB Cable 2 m"},
                      {"ЧАЙНИК", "Чайник стеклянный"},
                      {"保温杯", "不锈钢保温杯白色"},
                      {"lark soundbar", "Lark Sound Bar"},
                      {"grey kettle", "Kettle, gray"}});
}

TEST(Matcher, TellsNeighboursApart) {
  expect_all(kDifferent, {{"lark qt-900", "Lark QT-901"},
                          {"lark q5", "Lark Q50"},
                          {"lark q5", "Lark Q5 Pro"},
                          {"lark q5 pro", "Lark Q5"},
                          {"dune ssd 4tb", "Dune SSD 2 TB"},
                          {"fern phone 7", "Fern Phone 8 7 GB"},
                          {"BZ5.6C", "Diode BZ56C"},
                          {"lark q5 red", "Lark Q5 blue"},
                          {"lark q5 mk2", "Lark Q5 Mk3"},
                          {"aa batteries 4 pack", "AA Batteries 8 pack"},
                          {"保温杯", "温度计"}});
}

TEST(Matcher, SetsAccessoriesAside) {
  expect_all(kAccessory, {{"lark q5", "Case for Lark Q5"},
                          {"lark q5", "Lark Q5 Screen Protector"},
                          {"lark q5", "Lark Q5 Schutzhülle"},
                          {"lark q5", "Coque pour Lark Q5"},
                          {"lark q5", "Funda para Lark Q5"},
                          {"lark q5", "Lark Q5 保护壳"},
                          {"lark q5", "Wonder Grip compatible with Lark Q5"},
                          {"lark q5", "Lark Q5 Replacement Ear Pads"},
                          {"Lark QT-900 Wireless Noise Cancelling Headphones Black",
                           "Hard Case for Lark QT-900 Wireless Noise Cancelling Headphones"}});
}

TEST(Matcher, KeepsProductsThatComeWithSomethingOrAreForSomeone) {
  expect_all(kTitle, {{"lark q5", "Lark Q5 Headphones with Carrying Case"},
                      {"lark q5", "Lark Q5 Headphones w/ case"},
                      {"lark q5", "Lark Q5 Kopfhörer mit Tasche"},
                      {"lark q5", "Lark Q5 Headphones for Kids"},
                      {"lark q5", "Lark Q5 Stand Mixer"},
                      {"lark q5 case", "Case for Lark Q5"}});
}

TEST(Matcher, MatchesAnotherShopsWholeTitle) {
  expect_all(kTitle,
             {{"Lark QT-900 Wireless Noise Cancelling Over-Ear Headphones", "Lark QT900 Bluetooth headphones, ANC"},
              {"Heron 7.2 channel black home theater receiver HRV770BK", "Heron HR-V770 home theater receiver HRV770B"},
              {"Heron soft black carrying case HCSKLM", "Heron HCS-KLM soft camera case"},
              {"Heron car navigation system 4XY007300", "Heron portable navigator 4XY0.073.00"}});
  expect_all(kDifferent,
             {{"Lark QT-900 Wireless Noise Cancelling Over-Ear Headphones",
               "Lark QT-700 Wireless Noise Cancelling Over-Ear Headphones"},
              {"Fern Phone 7 128 GB Smartphone Dual SIM Black", "Fern Phone 7 256 GB Smartphone Dual SIM Black"}});
}

TEST(Matcher, IdentifiersComeFirst) {
  Offer mug = offer_of("Tin Mug");
  EXPECT_EQ(judge({.q = "tin mug", .gtin = "036000291452"}, mug), kTitle);
  EXPECT_EQ(judge({.gtin = "036000291452"}, mug), kDifferent);
  EXPECT_EQ(judge({.gtin = "036000291452"}, mug, true), kIdentifier);
  mug.gtin = "0036000291452";
  EXPECT_EQ(judge({.gtin = "036000291452"}, mug), kIdentifier);
  EXPECT_EQ(judge({.q = "036000291452"}, mug), kIdentifier);
  EXPECT_EQ(judge({.q = "tin mug", .gtin = "4006381333931"}, mug), kDifferent);
}

TEST(Matcher, PartNumberAndBrandVetoOnlyWithoutWords) {
  Offer diode = offer_of("Zener Diode");
  diode.mpn = "BZ-56C";
  diode.brand = "Pike Inc.";
  EXPECT_EQ(judge({.mpn = "bz56c", .brand = "Pike"}, diode), kIdentifier);
  EXPECT_EQ(judge({.mpn = "bz56c", .brand = "Heron"}, diode), kDifferent);
  EXPECT_EQ(judge({.mpn = "bz5.6c"}, diode), kDifferent);
  EXPECT_EQ(judge({.q = "zener diode", .mpn = "1234", .brand = "Pike"}, diode), kTitle);
}

TEST(Title, ReadsPlainMultipacksButNotContents) {
  const auto pack = [](const char* text) { return Title(lexicon(), text).pack.value_or(1); };
  EXPECT_EQ(pack("Soap 4 pack"), 4);
  EXPECT_EQ(pack("Soap, pack of 6"), 6);
  EXPECT_EQ(pack("Beans 3 x 500 g"), 3);
  EXPECT_EQ(pack("Ink twin pack"), 2);
  for (const char* text : {"Zinc 60 count", "Puzzle 40 pieces", "Frame 30 x 40 cm"}) EXPECT_EQ(pack(text), 1) << text;
}

TEST(Lexicon, AUserCanExtendIt) {
  auto words = Lexicon::load();
  const Offer offer = offer_of("Lark Q5 hoesje");
  EXPECT_EQ(judge({"lark q5"}, offer, false, *words), kTitle);
  EXPECT_TRUE(words->add("[accessory]\nhoesje\n"));
  EXPECT_EQ(judge({"lark q5"}, offer, false, *words), kAccessory);
  EXPECT_FALSE(words->add("[acessory]\n"));
}

}  // namespace
}  // namespace pb::matching
