#include <gmock/gmock.h>
#include <rapidcheck.h>

#include "common/domain/money/price_text.h"
#include "common/domain/money/rates.h"
#include "common/infra/base/text.h"
#include "tests/unit/support/offers.h"

namespace pb {
namespace {

using testing::HasSubstr;

std::string read(std::string_view text, PriceContext context = {kEuro}) {
  MarkEvidence evidence;
  const auto price = read_price(text, context, evidence);
  return price ? price->money.to_string() : "refused: " + price.error().message;
}

Decimal any_amount() {
  return Decimal(*rc::gen::inRange<std::int64_t>(-1'000'000'000'000, 1'000'000'000'000))
      .shifted(*rc::gen::inRange(0, 7));
}

TEST(Decimal, IsExact) {
  EXPECT_EQ(dec("0.1") + dec("0.2"), dec("0.3"));
  EXPECT_EQ((dec("19.99") * Decimal(100)).to_integer(), 1999);
  EXPECT_EQ(dec("1.5e2"), Decimal(150));
  EXPECT_EQ(dec("2.675").rounded(2), dec("2.68"));
  EXPECT_EQ(Decimal(2).divided_by(Decimal(3), 2), dec("0.67"));
}

TEST(Decimal, NeverOverflowsSilently) {
  const Decimal huge = dec("1e30");
  EXPECT_THROW(static_cast<void>(huge * huge), std::overflow_error);
  EXPECT_FALSE(Decimal::parse("1e99"));
  EXPECT_FALSE(huge.to_integer());
}

TEST(Decimal, ObeysTheLawsOfArithmetic) {
  EXPECT_TRUE(rc::check([] {
    const Decimal a = any_amount();
    const Decimal b = any_amount();
    const Decimal c = any_amount();
    RC_ASSERT(Decimal::parse(a.to_string(2)) == a);
    RC_ASSERT(a + b - b == a);
    RC_ASSERT(a * (b + c) == a * b + a * c);
    RC_ASSERT((a < b) == (a - b).is_negative());
    if (!b.is_zero()) RC_ASSERT((a * b).divided_by(b, 6) == a);
    RC_ASSERT(a.rounded(2) - a <= dec("0.005") && a - a.rounded(2) <= dec("0.005"));
  }));
}

TEST(PriceText, ReadsWhatShopsWrite) {
  const std::vector<std::pair<std::string_view, std::string_view>> prices = {{"1.299,00 €", "1299.00 EUR"},
                                                                             {"€1,299.00", "1299.00 EUR"},
                                                                             {"1 299,5", "1299.50 EUR"},
                                                                             {"1.25E+01", "12.50 EUR"},
                                                                             {"8.7e-05", "0.000087 EUR"},
                                                                             {"CHF 1'299.50", "1299.50 CHF"},
                                                                             {"₹1,23,456", "123456.00 INR"},
                                                                             {"49,-", "49.00 EUR"},
                                                                             {"0,087", "0.087 EUR"},
                                                                             {"0.000125", "0.000125 EUR"},
                                                                             {"£5", "5.00 GBP"},
                                                                             {"12.50 usd", "12.50 USD"},
                                                                             {"1.980 JPY", "1980 JPY"},
                                                                             {"Was €30, now €20", "20.00 EUR"},
                                                                             {"19,99 € incl. 19% VAT", "19.99 EUR"},
                                                                             {"１２．５０", "12.50 EUR"}};
  for (const auto& [text, expected] : prices) EXPECT_EQ(read(text), expected) << text;
}

TEST(PriceText, RefusesWhatIsNoSinglePrice) {
  for (const char* text :
       {"", "on request", "-4.00", "€10 €20", "20 - 10 €", "1,2,3", "9999999999999999999999999999999999999999"}) {
    EXPECT_THAT(read(text), HasSubstr("refused")) << text;
  }
}

TEST(PriceText, SettlesALoneSeparatorByLocaleThenCurrency) {
  EXPECT_EQ(read("2.349", {kEuro, ','}), "2349.00 EUR");
  EXPECT_EQ(read("2.349", {kEuro, '.'}), "2.349 EUR");
  EXPECT_EQ(read("1,450.75", {kEuro, ','}), "1450.75 EUR");
  EXPECT_EQ(read("2.349"), "2349.00 EUR");
  EXPECT_THAT(read("2.349", {kUsDollar}), HasSubstr("`locale`"));
  EXPECT_EQ(read_numeric_price("2.349", {kEuro, ','})->money.amount, dec("2.349"));
}

TEST(PriceText, TheSettingSettlesASharedSign) {
  EXPECT_EQ(read("$5", {Currency("CAD")}), "5.00 CAD");
  EXPECT_EQ(read("5 kr", {Currency("NOK")}), "5.00 NOK");
  EXPECT_THAT(read("5", {}), HasSubstr("`currency`"));
}

TEST(PriceText, ReadsBackAnyAmountInAnyStyle) {
  EXPECT_TRUE(rc::check([] {
    const Decimal amount = Decimal(*rc::gen::inRange<std::int64_t>(1, 100'000'000'000)).shifted(2);
    const std::string style = *rc::gen::element<std::string>(",.", ".,", " ,", "'.");
    std::string text = amount.to_string(2);
    std::size_t at = text.size() - 3;
    text[at] = style[1];
    for (; at > 3; at -= 3) text.insert(at - 3, 1, style[0]);
    RC_ASSERT(read(*rc::gen::element(cat("€", text), cat(text, " EUR"), text)) == (Money{amount, kEuro}.to_string()));
  }));
}

TEST(Rates, ConvertThroughTheEuroAndRoundOnce) {
  Rates rates;
  rates.set(kUsDollar, dec("1.1"), std::nullopt);
  rates.set(Currency("GBP"), dec("0.3"), std::nullopt);
  EXPECT_EQ(rates.conversion(Currency("GBP"), kUsDollar)->apply(Decimal(1'000'000), 2), dec("3666666.67"));
  EXPECT_FALSE(rates.conversion(Currency("SEK"), kEuro));
}

}  // namespace
}  // namespace pb
