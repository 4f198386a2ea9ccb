#include "common/domain/money/price_text.h"
#include "common/domain/offer/gtin.h"
#include "common/infra/base/time.h"
#include "tests/fuzz/fuzz.h"

void pb::fuzz(std::string_view input) {
  for (const PriceContext& context : {PriceContext{}, PriceContext{kEuro, ','}, PriceContext{Currency("KWD")}}) {
    MarkEvidence evidence;
    for (const auto& price : {read_price(input, context, evidence), read_numeric_price(input, context)}) {
      if (!price) continue;
      require(!price->money.amount.is_negative());
      require(Decimal::parse(price->money.amount_text()) == price->money.amount);
    }
  }
  if (const auto gtin = parse_gtin(input)) require(parse_gtin(*gtin) == gtin);
  if (const auto time = parse_time(input)) require(parse_time(format_utc(*time)) == time);
}
