#include "services/lib/search/ecb_rates.h"

#include "common/infra/base/limits.h"
#include "common/infra/base/text.h"
#include "common/infra/xml/xml.h"

namespace pb::search {

Result<DatedRates> read_ecb_rates(std::string_view text) {
  const auto document = xml::parse(text);
  if (!document) return document.error();
  xml::Node latest;
  std::optional<UtcTime> date;
  document->root().walk([&](xml::Node node) {
    const auto time = parse_time(node.attribute("time"));
    if (time > date) std::tie(latest, date) = std::pair(node, time);
    return !time;
  });
  Rates rates;
  bool any = false;
  for (const xml::Node cube : latest.elements()) {
    const auto currency = Currency::parse(trim(cube.attribute("currency")));
    const auto rate = Decimal::parse(trim(cube.attribute("rate")));
    if (!currency) continue;
    if (!rate || !rate->is_positive() || *rate > Decimal(kQuantityMax) || *rate != rate->rounded(12)) {
      return Error{cat("the rate of ", currency->code(), " is not a positive number")};
    }
    rates.set(*currency, *rate, date);
    any = true;
  }
  if (!any || !date) return Error{"it holds no rates in the ECB's format"};
  return DatedRates{std::move(rates), *date};
}

}  // namespace pb::search
