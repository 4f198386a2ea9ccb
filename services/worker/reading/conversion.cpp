#include "services/worker/reading/conversion.h"

#include <algorithm>

#include "common/domain/money/currency_signs.h"
#include "common/domain/offer/vocabulary.h"
#include "common/infra/base/limits.h"
#include "common/infra/base/text.h"
#include "common/infra/base/unicode.h"
#include "services/worker/reading/cell_values.h"

namespace pb::worker {
namespace {

// Of a price that was stated per hundred or per dozen.
constexpr int kShareDecimals = 12;
constexpr std::int64_t kMinorDigitsMax = 8;

class Converter {
 public:
  Converter(const Record& record, const PriceContext& context, MarkEvidence& evidence)
      : record_(record), context_(context), evidence_(evidence) {}

  Converted run(const std::string& base_url) {
    read_names(base_url);
    read_supply_and_condition();
    read_units();
    if (rejection_.empty()) read_currency();
    if (rejection_.empty()) read_prices();
    if (!rejection_.empty()) return {Error{std::move(rejection_)}};
    read_sale();
    read_shipping();
    return {std::move(offer_), std::move(warnings_)};
  }

 private:
  std::string_view text(Field field) const { return trim(record_[field].text); }
  void reject(std::string reason) {
    if (rejection_.empty()) rejection_ = std::move(reason);
  }
  void drop(Field field, std::string_view why) {
    warnings_.push_back(cat("dropped the ", kFieldNames[field], ": ", why));
  }

  std::string name(Field field, std::size_t bytes_max) {
    if (text(field).empty()) return {};
    if (!is_valid_utf8(text(field))) reject(cat("the ", kFieldNames[field], " is not valid UTF-8"));
    return tidy(clip(text(field), bytes_max));
  }

  void read_names(const std::string& base_url) {
    offer_.title = name(Field::kTitle, kTitleBytesMax);
    if (offer_.title.empty()) reject("no title");
    // Room is left for the number that makes a repeated id unique.
    offer_.id = name(Field::kId, kNameBytesMax - 16);
    for (const auto& [field, target] :
         {std::pair(Field::kBrand, &offer_.brand), {Field::kMpn, &offer_.mpn}, {Field::kSeller, &offer_.seller}}) {
      if (!means_nothing(text(field))) *target = name(field, kNameBytesMax);
    }
    for (const auto& [field, target] : {std::pair(Field::kUrl, &offer_.url), {Field::kImage, &offer_.image}}) {
      if (is_valid_utf8(text(field))) *target = read_link(text(field), base_url, field == Field::kImage);
    }
    if (const std::string_view barcode = clip(text(Field::kGtin), kNameBytesMax); !means_nothing(barcode)) {
      offer_.gtin = read_barcode(barcode).value_or("");
      const bool was_rounded = contains(to_upper(barcode), "E+");
      if (offer_.gtin.empty()) {
        drop(Field::kGtin, cat(quote(barcode), was_rounded ? " was rounded by a spreadsheet; format the column as text"
                                                           : " is not a barcode with a valid check digit"));
      }
    }
  }

  void read_supply_and_condition() {
    if (!read_supply(record_[Field::kAvailability], record_[Field::kStock], offer_)) {
      drop(Field::kStock, quote(text(Field::kStock)) + " is not a number");
    }
    if (!means_nothing(text(Field::kCondition))) offer_.condition = read_condition(text(Field::kCondition));
    offer_.from_price = read_yes_or_no(text(Field::kFromPrice)).value_or(false);
  }

  // Zero is how some feeds say "none".
  std::optional<std::int64_t> quantity(Field field) {
    if (means_nothing(text(field))) return std::nullopt;
    const auto count = read_count(record_[field]);
    if (count && *count >= 0 && *count <= kQuantityMax) return count == 0 ? std::nullopt : count;
    const std::string why = quote(text(field)) + " is not a whole number";
    // Without any of the others, the offer would seem to cost what it does not.
    if (field == Field::kPackSize) {
      drop(field, why);
    } else {
      reject(cat("the ", kFieldNames[field], ' ', why));
    }
    return std::nullopt;
  }

  void read_units() {
    offer_.pack_size = quantity(Field::kPackSize);
    offer_.min_order = quantity(Field::kMinOrder).value_or(1);
    offer_.order_multiple = quantity(Field::kOrderMultiple).value_or(1);
    per_ = quantity(Field::kPricePer).value_or(1);
    minor_digits_ = quantity(Field::kPriceDecimals).value_or(0);
    if (minor_digits_ > kMinorDigitsMax) reject("the price_decimals are too many");
  }

  void read_currency() {
    if (means_nothing(text(Field::kCurrency))) return;
    const auto currency = denomination_of_sign(text(Field::kCurrency), context_.currency);
    if (currency) {
      context_.currency = currency->currency;
      context_.worth = currency->worth;
    } else {
      reject("the currency " + currency.error().message);
    }
  }

  Result<WrittenPrice> written(const Cell& cell) {
    return cell.numeric ? read_numeric_price(cell.text, context_) : read_price(cell.text, context_, evidence_);
  }

  // The price of one sales unit. The first that is read sets the offer's currency.
  Result<Decimal> unit_price(const Cell& cell) {
    const auto price = written(cell);
    if (!price) return price.error();
    if (offer_.price && price->money.currency != offer_.currency)
      return Error{quote(cell.text) + " is in another currency"};
    Decimal amount = price->money.amount.shifted(static_cast<int>(minor_digits_));
    const std::int64_t per = price->quantity > 1 ? price->quantity : per_;
    if (per > 1) amount = amount.divided_by(Decimal(per), kShareDecimals);
    if (price->is_multibuy) offer_.min_order = offer_.order_multiple = per;
    offer_.price_guessed = offer_.price_guessed || price->is_guessed;
    if (amount.is_zero()) return Error{quote(cell.text) + " is zero"};
    context_.currency = offer_.currency = price->money.currency;
    offer_.from_price = offer_.from_price || price->is_lowest_of_several;
    return amount;
  }

  void read_prices() {
    if (!text(Field::kPrice).empty()) {
      const auto price = unit_price(record_[Field::kPrice]);
      if (!price) return reject("the price " + price.error().message);
      offer_.price = *price;
    }
    read_breaks();
    if (!offer_.price && offer_.breaks.empty())
      return reject(warnings_.empty() ? "no price" : "no price; " + warnings_.back());
    if (!offer_.price) {
      offer_.price = offer_.breaks.front().price;
      offer_.min_order = std::max(offer_.min_order, offer_.breaks.front().from_quantity);
    }
    if (means_nothing(text(Field::kOrderFee))) return;
    const auto fee = written(record_[Field::kOrderFee]);
    if (!fee) return reject("the order_fee " + fee.error().message);
    offer_.order_fee = fee->money.amount;
  }

  void read_breaks() {
    for (const Record::Listed& step : record_.breaks) add_break(step);
    for (const std::string_view step : split_any(text(Field::kPriceBreaks), "|;\n")) {
      const std::size_t colon = std::min(step.find_first_of(":="), step.size() - 1);
      add_break({std::string(step.substr(0, colon)), {std::string(step.substr(colon + 1))}});
      if (colon + 1 == step.size() && !means_nothing(step)) drop(Field::kPriceBreaks, "write them as 10:0.90|100:0.75");
    }
    std::ranges::stable_sort(offer_.breaks, {}, &PriceBreak::from_quantity);
  }

  void add_break(const Record::Listed& step) {
    if (means_nothing(step.price.text) || offer_.breaks.size() == kBreaksMax) return;
    const std::int64_t from = read_count({step.key}).value_or(0);
    const auto price = unit_price(step.price);
    if (!price || from < 1 || from > kQuantityMax) {
      warnings_.push_back("dropped a price break: " +
                          (price ? quote(step.key) + " is not a quantity" : price.error().message));
      return;
    }
    offer_.breaks.push_back({from, *price});
  }

  void read_sale() {
    if (means_nothing(text(Field::kSalePrice))) return;
    const auto price = unit_price(record_[Field::kSalePrice]);
    if (!price) return drop(Field::kSalePrice, price.error().message);
    Sale sale{.price = *price};
    if (!read_sale_dates(text(Field::kSaleDates), sale)) {
      return drop(Field::kSalePrice, cat("its dates ", quote(text(Field::kSaleDates)),
                                         " are unreadable or ambiguous; write them as 2027-03-01/2027-03-08"));
    }
    if (sale.price < offer_.price) offer_.sale = sale;
  }

  void read_shipping() {
    for (const Record::Listed& listed : record_.shipping) {
      const auto country = trim(listed.key).empty() ? "" : country_code(trim(listed.key));
      if (!country) drop(Field::kShipping, quote(listed.key) + " is not a country code");
      if (!country || offer_.shipping.size() == kShippingRatesMax) continue;
      ShippingRate rate{.country = *country, .excluded = listed.is_excluded};
      if (means_free(listed.price.text)) {
        rate.cost = {Decimal(), offer_.currency};
      } else if (!means_nothing(listed.price.text)) {
        const auto cost = written(listed.price);
        if (cost) rate.cost = cost->money;
        if (!cost) drop(Field::kShipping, cost.error().message);
      }
      if (rate.cost || !rate.country.empty()) offer_.shipping.push_back(std::move(rate));
    }
  }

  const Record& record_;
  PriceContext context_;
  MarkEvidence& evidence_;
  Offer offer_;
  std::int64_t per_ = 1;
  std::int64_t minor_digits_ = 0;
  std::string rejection_;
  std::vector<std::string> warnings_;
};

}  // namespace

Converted convert(const Record& record, const PriceContext& context, const std::string& base_url,
                  MarkEvidence& evidence) {
  return Converter(record, context, evidence).run(base_url);
}

}  // namespace pb::worker
