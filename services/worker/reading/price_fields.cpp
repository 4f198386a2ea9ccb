#include "services/worker/reading/price_fields.h"

#include <algorithm>

#include "common/domain/money/price_words.h"
#include "common/domain/offer/vocabulary.h"
#include "common/infra/base/limits.h"
#include "common/infra/base/unicode.h"
#include "services/worker/reading/cell_values.h"

namespace pb::worker {
namespace {

// Of a price that was stated per hundred or per dozen.
constexpr int kShareDecimals = 12;
constexpr Decimal kHundred(100);
// A larger gap between a net and a gross price is a discount.
constexpr Decimal kDerivedTaxPercentMax(30);

// The roundest rate that leads from the net price to the gross one.
std::optional<Decimal> tax_between(const Decimal& net, const Decimal& gross) {
  const Decimal exact = ((gross - net) * kHundred).divided_by(net, 4);
  if (exact.is_negative() || exact > kDerivedTaxPercentMax) return std::nullopt;
  for (const int decimals : {0, 1, 2}) {
    const Decimal rate = exact.rounded(decimals);
    if ((net * (kHundred + rate)).shifted(2).rounded(2) == gross.rounded(2)) return rate;
  }
  return exact;
}

bool is_zero_or_nothing(std::string_view text) {
  return means_nothing(text) || (has_digit(text) && text.find_first_of("123456789") == std::string::npos);
}

class PriceFields {
 public:
  PriceFields(const Record& record, const PriceContext& context, const PriceBasis& basis, MarkEvidence& evidence,
              Offer& offer, std::vector<std::string>& warnings)
      : record_(record), context_(context), basis_(basis), evidence_(evidence), offer_(offer), warnings_(warnings) {}

  Result<void> read() {
    if (!is_zero_or_nothing(text(Field::kRecurringFee)))
      return Error{"it has a recurring fee, so its price is only what is due at first"};
    if (auto price = read_own_price(); !price) return price;
    read_breaks();
    if (!offer_.price && offer_.breaks.empty())
      return Error{warnings_.empty() ? "no price" : "no price; " + warnings_.back()};
    if (!offer_.price) {
      offer_.price = offer_.breaks.front().price;
      offer_.min_order = std::max(offer_.min_order, offer_.breaks.front().from_quantity);
    }
    read_tax();
    read_sale();
    if (auto surcharge = add_surcharge(); !surcharge) return surcharge;
    read_discount();
    derive_contents();
    if (means_nothing(text(Field::kOrderFee))) return {};
    const auto fee = read_price_cell(record_[Field::kOrderFee], context_, evidence_);
    if (!fee) return Error{"the order_fee " + fee.error().message};
    offer_.order_fee = fee->money.amount;
    return {};
  }

 private:
  std::string_view text(Field field) const { return trim(record_[field].text); }
  void drop(Field field, std::string_view why) {
    warnings_.push_back(cat("dropped the ", kFieldNames[field], ": ", why));
  }

  // The cell, with its money for one sales unit.
  Result<WrittenPrice> unit_price(const Cell& cell) {
    auto price = read_price_cell(cell, context_, evidence_);
    if (!price) return price;
    if (has_currency_ && price->money.currency != offer_.currency)
      return Error{quote(cell.text) + " is in another currency"};
    Decimal& amount = price->money.amount;
    amount = amount.shifted(basis_.minor_digits);
    const std::int64_t per = price->quantity > 1 ? price->quantity : basis_.per;
    if (per > 1) amount = amount.divided_by(Decimal(per), kShareDecimals);
    if (amount.is_zero()) return Error{quote(cell.text) + " is zero"};
    return price;
  }

  // The first price that is kept sets the offer's currency.
  Decimal keep(const WrittenPrice& price) {
    has_currency_ = true;
    context_.currency = offer_.currency = price.money.currency;
    offer_.from_price = offer_.from_price || price.is_lowest_of_several;
    offer_.price_guessed = offer_.price_guessed || price.is_guessed;
    return price.money.amount;
  }

  Result<void> read_own_price() {
    offer_.tax_included = read_yes_or_no(text(Field::kTaxIncluded));
    const bool is_net = means_nothing(text(Field::kPrice)) && !means_nothing(text(Field::kNetPrice));
    const Cell& cell = record_[is_net ? Field::kNetPrice : Field::kPrice];
    if (trim(cell.text).empty()) return {};
    const auto price = unit_price(cell);
    if (!price) return Error{"the price " + price.error().message};
    if (const std::string& measure = price->measure.empty() ? basis_.measure : price->measure; !measure.empty()) {
      // Loose goods and cable are sold by the unit that they are priced in. Packed goods are not.
      const std::string unit = has_digit(measure) ? measure : "1 " + measure;
      const std::string title = spaced_words(offer_.title);
      const bool is_the_unit = contains(title, spaced_words(unit)) || contains(title, cat(' ', name_key(unit), ' '));
      if (!is_the_unit && (has_digit(measure) || states_measure(offer_.title) || !offer_.contents.empty()))
        return Error{cat("the price ", quote(cell.text), " is per ", measure, ", and not that of the item")};
      offer_.contents = unit;
    }
    if (!price->unknown_words.empty())
      warnings_.push_back(cat("the price ", quote(cell.text), " has words that are not known: ", price->unknown_words));
    if (price->is_multibuy) {
      offer_.order_multiple = price->quantity;
      offer_.min_order = std::max(offer_.min_order, price->quantity);
    }
    offer_.min_order = std::max(offer_.min_order, price->min_order);
    if (is_net) offer_.tax_included = false;
    if (price->tax_included) offer_.tax_included = price->tax_included;
    offer_.price = keep(*price);
    return {};
  }

  void read_tax() {
    if (!means_nothing(text(Field::kTaxPercent))) {
      offer_.tax_percent = read_tax_percent(record_[Field::kTaxPercent]);
      if (!offer_.tax_percent) drop(Field::kTaxPercent, quote(text(Field::kTaxPercent)) + " is not a percentage");
    }
    if (offer_.tax_included == false || means_nothing(text(Field::kNetPrice))) return;
    const auto net = unit_price(record_[Field::kNetPrice]);
    const auto rate = net ? tax_between(net->money.amount, *offer_.price) : std::nullopt;
    if (!rate || (rate->is_zero() && !offer_.tax_included)) return;
    offer_.tax_included = true;
    if (!offer_.tax_percent) offer_.tax_percent = rate;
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
    offer_.breaks.push_back({from, keep(*price)});
  }

  void read_sale() {
    if (is_zero_or_nothing(text(Field::kSalePrice))) return;
    const auto price = unit_price(record_[Field::kSalePrice]);
    if (!price) return drop(Field::kSalePrice, price.error().message);
    const bool differs_in_tax = price->tax_included && *price->tax_included != offer_.tax_included.value_or(true);
    if (differs_in_tax || !price->measure.empty())
      return drop(Field::kSalePrice, quote(text(Field::kSalePrice)) + " is not counted as the price is");
    if (price->money.amount >= *offer_.price) return;
    const std::int64_t least = price->is_multibuy ? price->quantity : price->min_order;
    if (least == 1) return offer_sale(Field::kSalePrice, keep(*price));
    // "3 for 10" is a break, which cannot end.
    if (has_digit(text(Field::kSaleDates)) || !offer_.breaks.empty())
      return drop(Field::kSalePrice, "it holds for several pieces only");
    offer_.breaks.push_back({least, keep(*price)});
  }

  void offer_sale(Field field, const Decimal& price) {
    Sale sale{.price = price};
    if (!read_sale_dates(text(Field::kSaleDates), sale)) {
      return drop(field, cat("its dates ", quote(text(Field::kSaleDates)),
                             " are unreadable or ambiguous; write them as 2027-03-01/2027-03-08"));
    }
    if (!offer_.sale || price < offer_.sale->price) offer_.sale = sale;
  }

  // An amount that may be negative.
  Result<Decimal> difference(Field field) {
    Cell cell = record_[field];
    const std::string_view written = trim(cell.text);
    const bool is_negative = written.starts_with('-');
    cell.text = std::string(written.substr(is_negative || written.starts_with('+') ? 1 : 0));
    const auto amount = unit_price(cell);
    if (!amount) return amount.error();
    return is_negative ? Decimal() - amount->money.amount : amount->money.amount;
  }

  Result<void> add_surcharge() {
    if (is_zero_or_nothing(text(Field::kSurcharge))) return {};
    const auto surcharge = difference(Field::kSurcharge);
    if (!surcharge) return Error{"the surcharge " + surcharge.error().message};
    std::vector<Decimal*> prices = {&*offer_.price};
    if (offer_.sale) prices.push_back(&offer_.sale->price);
    for (PriceBreak& step : offer_.breaks) prices.push_back(&step.price);
    for (Decimal* price : prices) {
      *price = *price + *surcharge;
      if (!price->is_positive()) return Error{"the surcharge leaves no price"};
    }
    return {};
  }

  void read_discount() {
    const Decimal price = *offer_.price;
    const auto take_off = [&](Field field, const std::optional<Decimal>& off) {
      if (!off || *off >= price) return drop(field, quote(text(field)) + " is not a discount on this price");
      offer_sale(field, price - *off);
    };
    if (!is_zero_or_nothing(text(Field::kDiscountAmount))) {
      const auto amount = difference(Field::kDiscountAmount);
      take_off(Field::kDiscountAmount, amount ? std::optional(std::max(*amount, Decimal() - *amount)) : std::nullopt);
    } else if (!is_zero_or_nothing(text(Field::kDiscountPercent))) {
      const auto percent = read_percent(record_[Field::kDiscountPercent]);
      const int decimals =
          price == price.rounded(offer_.currency.digits()) && price >= Decimal(1) ? offer_.currency.digits() : 6;
      take_off(
          Field::kDiscountPercent,
          percent ? std::optional(price - (price * (kHundred - *percent)).shifted(2).rounded(decimals)) : std::nullopt);
    }
  }

  // A price of 4.50 at "18.00/kg" is for 0.25 kg. The quotient is only as exact as the two prices.
  void derive_contents() {
    if (means_nothing(text(Field::kMeasurePrice)) || !offer_.contents.empty() || states_measure(offer_.title)) return;
    MarkEvidence unused;
    const auto rate = read_price_cell(record_[Field::kMeasurePrice], context_, unused);
    if (!rate || rate->measure.empty() || rate->money.currency != offer_.currency || !rate->money.amount.is_positive())
      return;
    const auto parts = split_any(rate->measure, " ");
    const Decimal base = parts.size() == 2 ? Decimal::parse(parts.front()).value_or(Decimal(1)) : Decimal(1);
    const Decimal amount = (offer_.price->rounded(6) * base).divided_by(rate->money.amount, 6);
    const Decimal rounded = amount.rounded(amount >= kHundred ? 0 : amount >= Decimal(1) ? 2 : 3);
    if (rounded.is_positive()) offer_.contents = cat(rounded.to_string(), ' ', parts.back());
  }

  const Record& record_;
  PriceContext context_;
  const PriceBasis& basis_;
  MarkEvidence& evidence_;
  Offer& offer_;
  std::vector<std::string>& warnings_;
  bool has_currency_ = false;
};

}  // namespace

Result<void> read_prices(const Record& record, const PriceContext& context, const PriceBasis& basis,
                         MarkEvidence& evidence, Offer& offer, std::vector<std::string>& warnings) {
  return PriceFields(record, context, basis, evidence, offer, warnings).read();
}

}  // namespace pb::worker
