#include <algorithm>
#include <map>

#include "common/domain/money/decimal.h"
#include "common/infra/base/limits.h"
#include "common/infra/base/text.h"
#include "services/worker/page/markup.h"

namespace pb::worker {
namespace {

using json::Type;
using json::Value;

// References let a small page describe any number of offers.
constexpr std::size_t kRecordsMax = 4 * kOffersPerReplyMax;

bool is_amount(const Cell& cell) {
  return std::ranges::any_of(cell.text, [](char c) { return c >= '1' && c <= '9'; });
}

void set_if_any(Cell& cell, Cell value) {
  if (!value.text.empty()) cell = std::move(value);
}

class ProductFinder {
 public:
  ProductFinder(std::string_view format, std::vector<MarkedProduct>& products) : format_(format), products_(products) {}

  void note_ids(Value value) {
    if (value["@id"].present() && value.size() > 2) ids_.try_emplace(value["@id"].text(), value);
    for (const Value child : value) note_ids(child);
  }

  struct Place {
    bool is_listed = false;
    bool is_aside = false;
  };

  void search(Value value, Place place) {
    if (!value.is_container() || records_ >= kRecordsMax) return;
    place.is_aside = place.is_aside || value["@aside"].is_true();
    if (is_a(value, "ItemList") || is_a(value, "OfferCatalog")) {
      place = {true, place.is_aside || Words(text(value, "name").text).show(Cue::kSuggestions)};
    }
    if (is_a(value, "BreadcrumbList")) return;
    if (is_product(value) || (is_offer(value) && is_amount(price_of(value)))) return add_product(value, place);
    if (is_a(value, "ListItem") && !value["item"].is(Type::kObject)) return add_product(value, place);
    for (const Value child : value) search(child, place);
  }

 private:
  // Every value of a property, whether it is repeated, a list or a reference.
  std::vector<Value> all(Value object, std::string_view key) const {
    std::vector<Value> values;
    const auto add = [&](Value value) {
      const auto referred = value.size() <= 2 ? ids_.find(value["@id"].text()) : ids_.end();
      if (value.present() && values.size() < kRecordsMax)
        values.push_back(referred == ids_.end() ? value : referred->second);
    };
    for (const Value member : object) {
      if (member.key().size() != key.size() || to_lower(member.key()) != to_lower(key)) continue;
      if (!member.is(Type::kArray)) add(member);
      for (const Value element : member.is(Type::kArray) ? member : Value()) add(element);
    }
    return values;
  }

  Value first(Value object, std::string_view key) const {
    const auto values = all(object, key);
    return values.empty() ? Value() : values.front();
  }

  // Of an object such as a Brand, its name or address.
  Cell text(Value object, std::string_view key) const {
    for (Value value : all(object, key)) {
      for (const char* inner : {"name", "url", "contentUrl", "@value", "value", "@id"}) {
        if (value.is(Type::kObject) && value[inner].present()) value = value[inner];
      }
      if (!trim(value.text()).empty())
        return {std::string(clip(trim(value.text()), kUrlBytesMax)), value.is(Type::kNumber)};
    }
    return {};
  }

  bool is_a(Value object, std::string_view type) const {
    return std::ranges::any_of(all(object, "@type"), [&](Value each) {
      return to_lower(each.text().substr(each.text().find_last_of("/:") + 1)) == to_lower(type);
    });
  }
  bool is_offer(Value object) const { return is_a(object, "Offer") || is_a(object, "AggregateOffer"); }
  bool is_product(Value object) const {
    return is_a(object, "Product") || is_a(object, "ProductGroup") ||
           (!all(object, "offers").empty() && !is_offer(object) && !is_a(object, "WebPage") &&
            !is_a(object, "Organization"));
  }

  // A payable price has no type but "SalePrice", is for everyone, and is not per kilogram.
  bool is_payable(Value specification) const {
    const std::string type = text(specification, "priceType").text;
    const Value per = first(specification, "referenceQuantity");
    return (type.empty() || type.ends_with("SalePrice")) && !first(specification, "validForMemberTier").present() &&
           is_one_of(text(per, "unitCode").text, {"", "C62", "H87", "EA"}) &&
           !is_a(specification, "DeliveryChargeSpecification");
  }

  std::string least_quantity(Value priced) const { return text(first(priced, "eligibleQuantity"), "minValue").text; }

  Value priced_part(Value offer) const {
    if (is_amount(text(offer, "price"))) return offer;
    for (const Value specification : all(offer, "priceSpecification")) {
      if (is_payable(specification) && is_one_of(least_quantity(specification), {"", "0", "1"})) return specification;
    }
    return offer;
  }

  Cell price_of(Value offer) const {
    Cell price = text(priced_part(offer), "price");
    if (!is_amount(price)) price = text(offer, "lowPrice");
    // The vocabulary prescribes a decimal point.
    price.numeric = Decimal::parse(price.text).has_value();
    return is_amount(price) ? price : Cell{};
  }

  // Names arrive with entities, and some with those encoded again.
  std::string name_of(Value thing) const {
    return tidy(xml::html_to_text(xml::html_to_text(text(thing, "name").text)));
  }

  void describe(Value thing, Record& record) const {
    for (const auto& [field, key] : {std::pair(Field::kId, "productID"),
                                     {Field::kId, "sku"},
                                     {Field::kMpn, "mpn"},
                                     {Field::kBrand, "brand"},
                                     {Field::kGtin, "isbn"},
                                     {Field::kGtin, "gtin8"},
                                     {Field::kGtin, "gtin12"},
                                     {Field::kGtin, "gtin14"},
                                     {Field::kGtin, "gtin13"},
                                     {Field::kGtin, "gtin"},
                                     {Field::kUrl, "url"},
                                     {Field::kImage, "image"},
                                     {Field::kCondition, "itemCondition"},
                                     {Field::kAvailability, "availability"},
                                     {Field::kSeller, "seller"},
                                     {Field::kCurrency, "priceCurrency"}}) {
      set_if_any(record[field], text(thing, key));
    }
    const std::string name = name_of(thing);
    std::string& title = record[Field::kTitle].text;
    title = Words(title).share_in(Words(name)) > 0.5 || title.empty() ? name : tidy(cat(title, ' ', name));
  }

  void add_shipping(Value offer, Record& record) const {
    for (const Value details : all(offer, "shippingDetails")) {
      if (text(details, "doesNotShip").text == "true") continue;
      const Value rate = first(details, "shippingRate");
      Cell cost = text(rate, "value");
      cost.numeric = Decimal::parse(cost.text).has_value();
      const std::string currency = text(rate, "currency").text;
      if (cost.numeric && !currency.empty() && currency != record[Field::kCurrency].text)
        cost = {cat(cost.text, ' ', currency)};
      const std::size_t before = record.shipping.size();
      for (const Value region : all(details, "shippingDestination")) {
        for (const Value country : all(region, "addressCountry")) {
          if (record.shipping.size() >= kShippingRatesMax) return;
          record.shipping.push_back(
              {std::string((country.is(Type::kObject) ? country["name"] : country).text()), cost});
        }
      }
      if (record.shipping.size() == before) record.shipping.push_back({"", cost});
    }
  }

  void add_offer(Value offer, Record record, std::vector<Record>& records, bool may_nest) {
    if (records_ >= kRecordsMax || first(offer, "validForMemberTier").present() || offer["@aside"].is_true()) return;
    describe(offer, record);
    const std::size_t before = records.size();
    for (const Value inner : may_nest ? all(offer, "offers") : std::vector<Value>()) {
      if (is_amount(price_of(inner))) add_offer(inner, record, records, false);
    }
    if (records.size() > before) return;
    record[Field::kPrice] = price_of(offer);
    set_if_any(record[Field::kCurrency], text(priced_part(offer), "priceCurrency"));
    record[Field::kMinOrder].text = least_quantity(offer);
    const bool is_range = !is_amount(text(priced_part(offer), "price")) &&
                          Decimal::parse(text(offer, "highPrice").text) != Decimal::parse(record[Field::kPrice].text);
    if (is_range && !record[Field::kPrice].text.empty()) record[Field::kFromPrice].text = "true";
    for (const Value step : all(offer, "priceSpecification")) {
      if (is_payable(step) && !least_quantity(step).empty())
        record.breaks.push_back({least_quantity(step), price_of(step)});
    }
    add_shipping(offer, record);
    records.push_back(std::move(record));
    ++records_;
  }

  void add_offers(Value product, const Record& shared, std::vector<Record>& records) {
    const auto offers = all(product, "offers");
    for (const Value offer : offers) add_offer(offer, shared, records, true);
    if (offers.empty() && is_amount(price_of(product))) add_offer(product, shared, records, false);
  }

  void add_product(Value value, Place place) {
    const Value product =
        is_offer(value) && first(value, "itemOffered").is(Type::kObject) ? first(value, "itemOffered") : value;
    Record shared;
    describe(product, shared);
    if (shared[Field::kUrl].text.empty())
      shared[Field::kUrl] = text(product, is_a(product, "ListItem") ? "item" : "@linked");
    MarkedProduct found{.name = shared[Field::kTitle].text,
                        .url = shared[Field::kUrl].text,
                        .format = format_,
                        .is_listed = place.is_listed || product["@linked"].present(),
                        .is_aside = place.is_aside,
                        .holds_heading = product["@heading"].is_true()};
    for (const Value variant : all(product, "hasVariant")) {
      Record own = shared;
      describe(variant, own);
      add_offers(variant, own, found.records);
    }
    if (is_offer(value)) add_offer(value, shared, found.records, true);
    if (found.records.empty()) add_offers(product, shared, found.records);
    if (found.records.empty()) found.records.push_back(shared);
    ++records_;
    products_.push_back(std::move(found));
  }

  const std::string_view format_;
  std::vector<MarkedProduct>& products_;
  std::map<std::string_view, Value> ids_;
  std::size_t records_ = 0;
};

}  // namespace

bool MarkedProduct::has_price() const {
  return std::ranges::any_of(records, [](const Record& record) { return !record[Field::kPrice].text.empty(); });
}

void find_products(const std::vector<json::Document>& documents, std::string_view format,
                   std::vector<MarkedProduct>& products) {
  ProductFinder finder(format, products);
  for (const json::Document& document : documents) finder.note_ids(document.root());
  for (const json::Document& document : documents) finder.search(document.root(), {});
}

}  // namespace pb::worker
