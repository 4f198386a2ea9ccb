#include "services/worker/page/schema_offer.h"

#include <algorithm>
#include <tuple>

#include "common/infra/base/text.h"
#include "services/worker/page/cues.h"

namespace pb::worker {
namespace {

using json::Value;

// Enough for every break in both a net and a gross form.
constexpr std::size_t kSpecificationsMax = 2 * kBreaksMax;

// Empty unless it is above zero.
Cell amount_at(const SchemaGraph& graph, Value object, std::string_view key) {
  Cell amount = graph.text(object, key);
  // The vocabulary prescribes a decimal point.
  amount.numeric = Decimal::parse(amount.text).has_value();
  return std::ranges::any_of(amount.text, [](char c) { return c >= '1' && c <= '9'; }) ? amount : Cell{};
}

// Also as "1,000" or in "100pcs".
bool names_number(std::string title, std::int64_t number) {
  std::erase_if(title, [](char c) { return c == ',' || c == '.'; });
  std::ranges::replace_if(title, [](char c) { return !is_digit(c); }, ' ');
  return has(split_any(title, " "), cat(number));
}

// One price of an offer: its own, or that of one of its specifications.
struct StatedPrice {
  enum class Kind : std::uint8_t {
    kPayable,
    // An instalment, a subscription or another part of the cost.
    kPart,
    // A former, member's or per-kilogram price, or a charge for delivery.
    kReference,
  };

  Cell amount;
  Cell currency;
  Kind kind = Kind::kPayable;
  bool is_own = false;
  bool is_current = true;
  // A sale price, or one that holds for a limited time, goes before the usual one.
  int precedence = 0;
  std::optional<bool> includes_tax;
  // The number of pieces that it is for, if that is more than one.
  std::int64_t pieces = 1;
  std::string least_quantity;

  bool is_for_one() const { return is_own || is_one_of(least_quantity, {"", "0", "1"}); }
  auto rank() const { return std::tuple(is_current, is_for_one(), includes_tax != false, is_own, precedence); }
};

class OfferTermsReader {
 public:
  OfferTermsReader(const SchemaGraph& graph, Value offer, UtcTime now) : graph_(graph), offer_(offer), now_(now) {}

  OfferTerms read(Record& record) const {
    OfferTerms terms;
    const std::vector<StatedPrice> prices = stated_prices();
    const StatedPrice* chosen = nullptr;
    for (const StatedPrice& price : prices) {
      if (price.kind == StatedPrice::Kind::kPart || !is_sale()) {
        if (const auto amount = Decimal::parse(price.amount.text)) terms.other_amounts.push_back(*amount);
      } else if (price.kind == StatedPrice::Kind::kPayable && (chosen == nullptr || price.rank() > chosen->rank())) {
        chosen = &price;
      }
    }
    record[Field::kMinOrder].text = least_quantity(offer_);
    if (chosen != nullptr) take(*chosen, prices, record);
    if (is_sale()) read_range(chosen, record);
    terms.has_lapsed = !is_current(offer_) || (chosen != nullptr && !chosen->is_current);
    read_shipping(record);
    return terms;
  }

 private:
  bool is_sale() const {
    return !graph_.is_a(offer_, "OfferForLease") && !graph_.first(offer_, "leaseLength").present() &&
           !is_one_of(graph_.term(offer_, "businessFunction"),
                      {"leaseout", "repair", "maintain", "dispose", "constructioninstallation", "buy"});
  }

  std::string least_quantity(Value priced) const {
    return graph_.text(graph_.first(priced, "eligibleQuantity"), "minValue").text;
  }

  bool is_current(Value priced) const {
    const auto time = [&](std::string_view key, DayEdge edge) {
      return parse_time(graph_.text(priced, key).text, edge).value_or(now_);
    };
    return time("validFrom", DayEdge::kStart) <= now_ && now_ <= time("validThrough", DayEdge::kEnd) &&
           now_ <= time("priceValidUntil", DayEdge::kEnd);
  }

  // Takes the unit from UN/CEFACT's code, or else from its name.
  void read_unit(Value quantity, StatedPrice& price) const {
    const std::string code = to_upper(graph_.text(quantity, "unitCode").text);
    const Words name(graph_.text(quantity, "unitText").text);
    if (is_one_of(code, {"HUR", "DAY", "WEE", "MON", "QAN", "ANN"}) || name.show(Cue::kPeriodUnit)) {
      price.kind = StatedPrice::Kind::kPart;
    } else if (is_one_of(code, {"DZN", "CEN", "MIL"})) {
      price.pieces *= code == "DZN" ? 12 : (code == "CEN" ? 100 : 1000);
    } else if (name.show(Cue::kMeasureUnit) ||
               !is_one_of(code, {"", "C62", "H87", "EA", "NAR", "PCE", "PK", "XPK", "BX", "XBX", "SET", "PR"})) {
      price.kind = std::max(price.kind, StatedPrice::Kind::kReference);
    }
  }

  void read_reference_quantity(Value specification, StatedPrice& price) const {
    const Value quantity = graph_.first(specification, "referenceQuantity");
    // With a `valueReference`, the quantity is what the product holds, and the price is still the whole product's.
    if (graph_.first(quantity, "valueReference").present()) return;
    const auto count =
        Decimal::parse(quantity.is_container() ? graph_.text(quantity, "value").text : std::string(quantity.text()));
    price.pieces = std::clamp<std::int64_t>(count.value_or(Decimal(1)).to_integer().value_or(1), 1, kQuantityMax);
    read_unit(quantity.present() ? quantity : specification, price);
  }

  StatedPrice read_specification(Value specification) const {
    const std::string type = graph_.term(specification, "priceType");
    StatedPrice price{.amount = amount_at(graph_, specification, "price"),
                      .currency = graph_.text(specification, "priceCurrency"),
                      .is_current = is_current(specification),
                      .includes_tax = graph_.flag(specification, "valueAddedTaxIncluded"),
                      .least_quantity = least_quantity(specification)};
    const auto states = [&](std::string_view key) { return graph_.first(specification, key).present(); };
    price.precedence = type == "regularprice" ? -1 : (type == "saleprice" || states("validThrough") ? 1 : 0);
    if (!is_one_of(type, {"", "saleprice", "regularprice"}) || states("validForMemberTier") ||
        graph_.is_a(specification, "DeliveryChargeSpecification") ||
        graph_.is_a(specification, "PaymentChargeSpecification")) {
      price.kind = StatedPrice::Kind::kReference;
    }
    read_reference_quantity(specification, price);
    if (states("priceComponentType") || states("billingDuration")) price.kind = StatedPrice::Kind::kPart;
    return price;
  }

  std::vector<StatedPrice> stated_prices() const {
    std::vector<StatedPrice> prices;
    for (const Value specification : graph_.all(offer_, "priceSpecification")) {
      if (prices.size() >= kSpecificationsMax) break;
      prices.push_back(read_specification(specification));
      for (const Value component : graph_.all(specification, "priceComponent")) {
        prices.push_back({.amount = amount_at(graph_, component, "price"), .kind = StatedPrice::Kind::kPart});
      }
    }
    std::erase_if(prices, [](const StatedPrice& price) { return price.amount.text.empty(); });
    StatedPrice own{.amount = amount_at(graph_, offer_, "price"),
                    .includes_tax = graph_.flag(offer_, "valueAddedTaxIncluded")};
    if (own.amount.text.empty()) return prices;
    // A specification of the same amount says what the offer's own price is.
    const StatedPrice* twin = nullptr;
    for (const StatedPrice& price : prices) {
      if (price.kind == StatedPrice::Kind::kReference || !own.amount.numeric ||
          Decimal::parse(price.amount.text) != Decimal::parse(own.amount.text)) {
        continue;
      }
      if (twin == nullptr || (price.kind == StatedPrice::Kind::kPayable && price.is_current)) twin = &price;
    }
    if (twin != nullptr) own = *twin;
    if (twin == nullptr || own.is_for_one()) own.least_quantity.clear();
    own.is_own = own.is_for_one();
    prices.push_back(std::move(own));
    return prices;
  }

  static void take(const StatedPrice& chosen, const std::vector<StatedPrice>& prices, Record& record) {
    record[Field::kPrice] = chosen.amount;
    if (!chosen.currency.text.empty()) record[Field::kCurrency] = chosen.currency;
    if (!chosen.is_for_one()) record[Field::kMinOrder].text = chosen.least_quantity;
    if (chosen.includes_tax) record[Field::kTaxIncluded].text = *chosen.includes_tax ? "true" : "false";
    // A title that names the number, as "Rivets, 100 pieces" does, makes the pack the thing that is sold.
    const bool is_pack = names_number(record[Field::kTitle].text, chosen.pieces);
    if (chosen.pieces > 1) record[is_pack ? Field::kPackSize : Field::kPricePer].text = cat(chosen.pieces);
    for (const StatedPrice& step : prices) {
      const bool is_alike = step.pieces == chosen.pieces && step.is_current == chosen.is_current &&
                            (step.includes_tax == false) == (chosen.includes_tax == false);
      if (step.kind == StatedPrice::Kind::kPayable && !step.is_for_one() && is_alike)
        record.breaks.push_back({step.least_quantity, step.amount});
    }
  }

  // The specification of an AggregateOffer is only that of its cheapest variant.
  void read_range(const StatedPrice* chosen, Record& record) const {
    const Cell low = amount_at(graph_, offer_, "lowPrice");
    const Cell high = amount_at(graph_, offer_, "highPrice");
    if (low.text.empty() || (chosen != nullptr && (chosen->is_own || high.text.empty()))) return;
    if (chosen == nullptr) record[Field::kPrice] = low;
    if (Decimal::parse(high.text) != Decimal::parse(low.text)) record[Field::kFromPrice].text = "true";
  }

  Cell shipping_cost(Value details, const Record& record) const {
    const Value rate = graph_.first(details, "shippingRate");
    Cell cost = graph_.text(rate, "value");
    cost.numeric = Decimal::parse(cost.text).has_value();
    const std::string currency = graph_.text(rate, "currency").text;
    if (cost.numeric && !currency.empty() && currency != record[Field::kCurrency].text)
      return {cat(cost.text, ' ', currency)};
    return cost;
  }

  void read_shipping(Record& record) const {
    for (const Value details : graph_.all(offer_, "shippingDetails")) {
      const bool is_excluded = graph_.flag(details, "doesNotShip").value_or(false);
      const Cell cost = is_excluded ? Cell() : shipping_cost(details, record);
      bool names_country = false;
      for (const Value region : graph_.all(details, "shippingDestination")) {
        // What holds for a state or some postal codes does not hold for their country.
        const bool is_part =
            std::ranges::any_of(std::array{"addressRegion", "postalCode", "postalCodePrefix", "postalCodeRange"},
                                [&](const char* key) { return graph_.first(region, key).present(); });
        for (const Value country : graph_.all(region, "addressCountry")) {
          names_country = true;
          if (record.shipping.size() >= kShippingRatesMax) return;
          if (is_part && is_excluded) continue;
          record.shipping.push_back({.key = std::string((country.is_container() ? country["name"] : country).text()),
                                     .price = is_part ? Cell() : cost,
                                     .is_excluded = is_excluded});
        }
      }
      if (!names_country && !is_excluded) record.shipping.push_back({"", cost});
    }
  }

  const SchemaGraph& graph_;
  const Value offer_;
  const UtcTime now_;
};

}  // namespace

bool states_amount(const SchemaGraph& graph, json::Value offer) {
  const auto has_amount = [&](json::Value object, std::string_view key) {
    return !amount_at(graph, object, key).text.empty();
  };
  return has_amount(offer, "price") || has_amount(offer, "lowPrice") ||
         std::ranges::any_of(graph.all(offer, "priceSpecification"),
                             [&](json::Value specification) { return has_amount(specification, "price"); });
}

OfferTerms read_offer_terms(const SchemaGraph& graph, json::Value offer, UtcTime now, Record& record) {
  return OfferTermsReader(graph, offer, now).read(record);
}

}  // namespace pb::worker
