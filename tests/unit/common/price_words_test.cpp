#include <gmock/gmock.h>

#include "common/domain/money/price_text.h"
#include "common/infra/base/text.h"

namespace pb {
namespace {

struct PriceCase {
  const char* text;
  const char* currency;
  const char* expected;
};

// The amount with all that its words say, or the reason for refusing it.
std::string described(const PriceCase& each) {
  MarkEvidence evidence;
  const auto price = read_price(each.text, {Currency::parse(each.currency)}, evidence);
  if (!price) return price.error().message;
  std::string text = cat(price->is_lowest_of_several ? "from " : "", price->money.to_string());
  if (price->quantity > 1) text += cat(price->is_multibuy ? " for " : " per ", price->quantity);
  if (!price->measure.empty()) text += " per " + price->measure;
  if (price->tax_included) text += *price->tax_included ? " gross" : " net";
  return text + (price->is_guessed ? " guessed" : "");
}

void expect_prices(std::initializer_list<PriceCase> cases) {
  for (const PriceCase& each : cases) EXPECT_EQ(described(each), each.expected) << each.text;
}

void expect_refusals(std::initializer_list<PriceCase> cases) {
  for (const PriceCase& each : cases) EXPECT_THAT(described(each), testing::HasSubstr(each.expected)) << each.text;
}

TEST(PriceWords, PenceAndCentsAreHundredths) {
  expect_prices({{"99p", "GBP", "0.99 GBP"},
                 {"99p", "", "0.99 GBP"},
                 {"7.5p each", "GBP", "0.075 GBP"},
                 {"was £1.20 now 85p", "GBP", "0.85 GBP"},
                 {"£1.50p", "GBP", "1.50 GBP"},
                 {"£1.20 60p/100g", "GBP", "1.20 GBP"},
                 {"99c", "EUR", "0.99 EUR"},
                 {"99¢", "CAD", "0.99 CAD"},
                 {"45 ct", "EUR", "0.45 EUR"},
                 {"15 руб. 50 коп.", "RUB", "15.50 RUB"},
                 {"690 p", "RUB", "690.00 RUB"}});
  expect_refusals({{"0.99p", "GBP", "minor unit"}, {"99p", "EUR", "not a price"}});
}

TEST(PriceWords, ADashStandsForNoUnitsOrNoCents) {
  expect_prices({{"–.85", "CHF", "0.85 CHF"},
                 {"Fr. -.50", "CHF", "0.50 CHF"},
                 {"-,79 €", "EUR", "0.79 EUR"},
                 {"12.–", "CHF", "12.00 CHF"}});
}

TEST(PriceWords, MagnitudesMultiply) {
  expect_prices({{"3万4500円", "JPY", "34500 JPY"},
                 {"1.28万元", "CNY", "12800.00 CNY"},
                 {"12万8千円(税込)", "JPY", "128000 JPY gross"},
                 {"2만5천원", "KRW", "25000 KRW"},
                 {"Rp 75rb", "IDR", "75000.00 IDR"},
                 {"Rp1,5 juta", "IDR", "1500000.00 IDR"},
                 {"15 тыс. руб.", "RUB", "15000.00 RUB"},
                 {"₹2.5 lakh", "INR", "250000.00 INR"},
                 {"۴۵٬۰۰۰ تومان", "IRR", "450000.00 IRR"}});
  expect_refusals({{"1tr200₫", "VND", "magnitude"},
                   {"1万2", "CNY", "magnitude"},
                   {"$2m", "USD", "magnitude"},
                   {"Rp 125xq", "IDR", "not known"}});
}

TEST(PriceWords, AnInstalmentIsNoPrice) {
  for (const char* text : {"10x de R$ 59,90 sem juros", "29,99 € mtl.", "mtl. 29,99 €", "$25/mo", "19 € par mois",
                           "4 payments of $12.50", "12 cuotas de $500", "25 € x 24", "£9 a week", "月額980円",
                           "ab 12,50 € im Monat", "£15 p/m", "$30 for 24 months"}) {
    expect_refusals({{text, "USD", "instalment"}});
  }
  expect_refusals(
      {{"$50 deposit", "USD", "deposit"}, {"1 € mit Vertrag", "EUR", "condition"}, {"₹1.2L", "INR", "not known"}});
  expect_prices({{"R$ 599,00 ou 10x de R$ 59,90", "BRL", "599.00 BRL"},
                 {"€25/month or €599", "EUR", "599.00 EUR"},
                 {"1,29 € zzgl. 0,25 € Pfand", "EUR", "1.29 EUR"}});
}

TEST(PriceWords, APriceMayBuySeveralOrAMeasure) {
  expect_prices({{"3 for £10", "GBP", "10.00 GBP for 3"},
                 {"2/$5", "USD", "5.00 USD for 2"},
                 {"2 Stück für 7,00 €", "EUR", "7.00 EUR for 2"},
                 {"$5 for 2", "USD", "5.00 USD for 2"},
                 {"$3.49 or 2 for $5.00", "USD", "3.49 USD"},
                 {"4,80 € / 100 Stk.", "EUR", "4.80 EUR per 100"},
                 {"2.40/kg", "EUR", "2.40 EUR per kg"},
                 {"1,10 € pro 100 g", "EUR", "1.10 EUR per 100 g"}});
}

TEST(PriceWords, ARangeIsItsLowestPrice) {
  expect_prices({{"10.00 - 15.00", "EUR", "from 10.00 EUR"},
                 {"$8–$12", "USD", "from 8.00 USD"},
                 {"8 bis 12 €", "USD", "from 8.00 EUR"},
                 {"9,90 € – 14,90 €", "EUR", "from 9.90 EUR"},
                 {"980円~", "JPY", "from 980 JPY"}});
  expect_refusals({{"25-09", "EUR", "range"}});
}

TEST(PriceWords, APriceSaysWhetherItIncludesTax) {
  expect_prices({{"£10.00 ex VAT (£12.00 inc VAT)", "GBP", "12.00 GBP gross"},
                 {"Netto: 10,00 € Brutto: 11,90 €", "EUR", "11.90 EUR gross"},
                 {"£10 + VAT", "GBP", "10.00 GBP net"},
                 {"10,00 € zzgl. 19 % MwSt.", "EUR", "10.00 EUR net"},
                 {"11,90 € inkl. MwSt. zzgl. Versand", "EUR", "11.90 EUR gross"},
                 {"11,90 € zzgl. Versand", "EUR", "11.90 EUR"},
                 {"10 € IVA no incluido", "EUR", "10.00 EUR net"},
                 {"1,000円(税込1,100円)", "JPY", "1100 JPY gross"},
                 {"8,25 € HT", "EUR", "8.25 EUR net"}});
}

TEST(PriceWords, TheCurrencySaysWhatThreeDigitsAre) {
  expect_prices({{"7.250", "KWD", "7.250 KWD"},
                 {"149,500 DT", "TND", "149.500 TND"},
                 {"25.000", "IQD", "25000.000 IQD"},
                 {"1,226", "USD", "1226.00 USD"},
                 {"1.226", "EUR", "1226.00 EUR guessed"}});
}

}  // namespace
}  // namespace pb
