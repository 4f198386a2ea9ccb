#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include "common/domain/measure/contents.h"
#include "common/infra/base/text.h"

namespace pb {
namespace {

std::string measure_text(const std::optional<Measure>& measure) {
  return measure ? cat(measure->amount.to_string(), " ", kMeasureUnitNames[measure->unit]) : "none";
}

std::string measured(std::string title, std::optional<std::int64_t> pack_size = {}, std::string contents = {}) {
  Offer offer{.title = std::move(title), .currency = *Currency::parse("GBP"), .pack_size = pack_size};
  offer.contents = std::move(contents);
  return measure_text(measure_of(offer));
}

void expect_measures(std::initializer_list<std::pair<const char*, const char*>> cases) {
  for (const auto& [title, expected] : cases) EXPECT_EQ(measured(title), expected) << title;
}

TEST(Measure, ReadsUnitsAndNumbersAsPeopleWriteThem) {
  expect_measures({{"Caster Sugar 1kg", "1 kg"},
                   {"Olivenöl 0,75 l", "0.75 l"},
                   {"Mehl 1.000 g", "1 kg"},
                   {"Farine 1\u00a0000 g", "1 kg"},
                   {"Reis 1,500 kg", "1.5 kg"},
                   {"Vin Rouge 12,5% 75CL", "0.75 l"},
                   {"Молоко 900 мл", "0.9 l"},
                   {"大米5公斤", "5 kg"},
                   {"Peanut Butter, 16-Ounce Jar", "0.453592 kg"},
                   {"Ground Beef 1 lb 4 oz", "0.56699 kg"},
                   {"Fudge 1 1/2 lb", "0.680389 kg"},
                   {"Maple Syrup 12 fl. oz", "0.354882 l"},
                   {"Whole Milk 2.27L (4 Pints)", "2.27 l"},
                   {"Root Beer 12 oz (355 ml)", "0.355 l"},
                   {"Kitchen Foil 30cm x 10m", "10 m"},
                   {"HDMI Cable 6ft", "1.8288 m"},
                   {"Saffron 0.5g", "0.0005 kg"}});
}

TEST(Measure, MultipliesOnlyWhatIsSaidOfOneItem) {
  expect_measures({{"Tuna 4 x 145 g", "0.58 kg"},
                   {"Cola 6×330ml", "1.98 l"},
                   {"Cola 330ml x6", "1.98 l"},
                   {"Beans 400gx4", "1.6 kg"},
                   {"Water 2 x 6 x 1,5 l", "18 l"},
                   {"Tuna 580g (4x145g)", "0.58 kg"},
                   {"Passata 500 g (Pack of 6)", "3 kg"},
                   {"Nudeln 500 g, 3er Pack", "1.5 kg"},
                   {"Lager 4 Pack 440ml", "1.76 l"},
                   {"Rioja 6 bottles 75cl", "4.5 l"},
                   {"8 Pork Sausages 454g", "0.454 kg"},
                   {"Pork Chops x2 500g", "0.5 kg"},
                   {"Sirloin Steaks 2 Pack 400g", "0.4 kg"},
                   {"Mint Tea Bags 60g x40", "0.06 kg"},
                   {"Baked Beans 4 Pack 415g", "none"}});
}

TEST(Measure, CountsPieces) {
  expect_measures({{"6 Free Range Eggs", "6 piece"},
                   {"White Rolls x4", "4 piece"},
                   {"AA Batteries 8-Pack", "8 piece"},
                   {"Vitamin C 500mg 60 Tablets", "60 piece"},
                   {"Earl Grey 80 Tea Bags (Pack of 4)", "320 piece"},
                   {"Schrauben 4x40 mm, 200 Stück", "200 piece"},
                   {"Copy Paper 80 g/m² 500 Sheets", "500 piece"}});
}

TEST(Measure, IgnoresDrainedWeightsAndStrengths) {
  expect_measures({{"Olives 290g (150g*)", "0.29 kg"},
                   {"Pears 415g (230g Drained)", "0.415 kg"},
                   {"Gurken 670 g, Abtropfgewicht 360 g", "0.67 kg"},
                   {"20g Protein Yogurt 200g", "0.2 kg"},
                   {"Bar with 20g Protein", "none"},
                   {"Kettle Descaler 500ml", "0.5 l"}});
}

TEST(Measure, TakesNoModelCapacityOrSizeForContents) {
  for (const char* title : {"Orbit X2 5G 128GB",
                            "Nimbus A54 5g",
                            "Graphics Card 8G",
                            "Board B460M-A",
                            "Sorter 7751gr",
                            "Kettle 1.7L",
                            "Washing Machine 9kg",
                            "Backpack 30 l",
                            "Hook, holds up to 5 kg",
                            "Rug 2m x 3m",
                            "3M Masking Tape",
                            "Torch 200m Beam",
                            "Frame 30 x 40 cm",
                            "Chicken 1.2-1.8kg",
                            "Orbit X2",
                            "Whisky 12 Year Old",
                            "Cake Serves 8",
                            "Coffee 500g + Biscuits 200g",
                            "Granola 45...",
                            "Sugar"}) {
    EXPECT_EQ(measured(title), "none") << title;
  }
}

TEST(Measure, CountsAStatedPackOnce) {
  EXPECT_EQ(measured("Cola 330ml", 24), "7.92 l");
  EXPECT_EQ(measured("Cola 24 x 330ml", 24), "7.92 l");
  EXPECT_EQ(measured("Cola 6 x 330ml", 4), "7.92 l");
  EXPECT_EQ(measured("Baked Beans 4 Pack 415g", 4), "1.66 kg");
  EXPECT_EQ(measured("Pens, pack of 10", 10), "10 piece");
  EXPECT_EQ(measured("Resistor 10k", 100), "100 piece");
}

TEST(Measure, StatedContentsComeBeforeTheTitle) {
  EXPECT_EQ(measured("Sugar 1kg", {}, "500 g"), "0.5 kg");
  EXPECT_EQ(measured("Sugar 1kg", {}, "large"), "1 kg");
  EXPECT_EQ(measure_text(read_contents("5 g")), "0.005 kg");
  EXPECT_EQ(measure_text(read_contents("25 m")), "25 m");
  EXPECT_EQ(measure_text(read_contents("12 piece")), "12 piece");
  EXPECT_EQ(measure_text(read_contents("0.333333333333 kg")), "0.333333 kg");
  EXPECT_EQ(measure_text(read_contents("0 g")), "none");
  EXPECT_EQ(measure_text(read_contents("99999 x 99999 x 999999 gal 0.000001 floz x99999")), "none");
}

TEST(Measure, APintIsSmallerInAmerica) {
  EXPECT_EQ(measured("Cream 1 Pint"), "0.568261 l");
  EXPECT_EQ(measure_text(measure_of({.title = "Cream 1 Pint", .currency = kUsDollar})), "0.473176 l");
}

RC_GTEST_PROP(Measure, AnyTextGivesAPositiveMeasureOrNone, ()) {
  const auto piece = rc::gen::element<std::string>("999999", "99999", "0.000001", "0", "1", "000", "/", "2", " x ", " ",
                                                   " ", "gal", "oz", "g", "pack of ", " cans ", "-", "\xe2", "\xc2");
  const std::string text = join(*rc::gen::container<std::vector<std::string>>(piece), "");
  for (const auto& measure : {read_contents(text), measure_of({.title = text, .pack_size = 999'999'999})}) {
    RC_ASSERT(!measure || measure->amount.is_positive());
  }
}

}  // namespace
}  // namespace pb
