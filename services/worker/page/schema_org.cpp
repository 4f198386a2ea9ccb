#include <algorithm>
#include <iterator>

#include "common/infra/base/text.h"
#include "services/worker/page/markup.h"
#include "services/worker/page/schema_offer.h"

namespace pb::worker {
namespace {

using json::Type;
using json::Value;

void set_if_any(Cell& cell, Cell value) {
  if (!value.text.empty()) cell = std::move(value);
}

class ProductFinder {
 public:
  ProductFinder(const std::vector<json::Document>& documents, std::string_view format,
                std::vector<MarkedProduct>& products)
      : graph_(documents), format_(format), products_(products) {}

  struct Place {
    bool is_listed = false;
    bool is_aside = false;
  };

  void search(Value value, Place place) {
    if (!value.is_container() || records_ >= kPageRecordsMax) return;
    place.is_aside = place.is_aside || value["@aside"].is_true();
    if (graph_.is_a(value, "ItemList") || graph_.is_a(value, "OfferCatalog")) {
      place = {true, place.is_aside || Words(graph_.text(value, "name").text).show(Cue::kSuggestions)};
    }
    if (graph_.is_a(value, "BreadcrumbList")) return;
    if (is_product(value) || (is_offer(value) && states_amount(graph_, value))) return add_product(value, place);
    if (graph_.is_a(value, "ListItem") && !value["item"].is(Type::kObject)) return add_product(value, place);
    for (const Value child : value) search(child, place);
  }

 private:
  bool is_offer(Value object) const {
    return graph_.is_a(object, "Offer") || graph_.is_a(object, "AggregateOffer") ||
           graph_.is_a(object, "OfferForPurchase") || graph_.is_a(object, "OfferForLease");
  }
  bool is_product(Value object) const {
    return graph_.is_a(object, "Product") || graph_.is_a(object, "ProductGroup") ||
           (!graph_.all(object, "offers").empty() && !is_offer(object) && !graph_.is_a(object, "WebPage") &&
            !graph_.is_a(object, "Organization"));
  }

  // Names arrive with entities, and some with those encoded again.
  std::string name_of(Value thing) const {
    return tidy(xml::html_to_text(xml::html_to_text(graph_.text(thing, "name").text)));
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
      set_if_any(record[field], graph_.text(thing, key));
    }
    const std::string name = name_of(thing);
    std::string& title = record[Field::kTitle].text;
    title = Words(title).share_in(Words(name)) > 0.5 || title.empty() ? name : tidy(cat(title, ' ', name));
  }

  // The offers of one product or variant.
  struct Offers {
    std::vector<Record> current;
    std::vector<Record> lapsed;
    std::vector<Decimal> other_amounts;
  };

  void add_offer(Value offer, Record record, Offers& offers, bool may_nest) {
    if (records_ >= kPageRecordsMax || graph_.first(offer, "validForMemberTier").present() || offer["@aside"].is_true())
      return;
    describe(offer, record);
    const std::size_t before = records_;
    for (const Value inner : may_nest ? graph_.all(offer, "offers") : std::vector<Value>()) {
      if (states_amount(graph_, inner)) add_offer(inner, record, offers, false);
    }
    if (records_ > before) return;
    ++records_;
    const OfferTerms terms = read_offer_terms(graph_, offer, now_, record);
    offers.other_amounts.insert(offers.other_amounts.end(), terms.other_amounts.begin(), terms.other_amounts.end());
    (terms.has_lapsed ? offers.lapsed : offers.current).push_back(std::move(record));
  }

  // `holder` is a product, a variant, or an offer that stands alone.
  void add_offers(Value holder, const Record& shared, MarkedProduct& product) {
    Offers offers;
    const auto listed = is_offer(holder) ? std::vector{holder} : graph_.all(holder, "offers");
    for (const Value offer : listed) add_offer(offer, shared, offers, true);
    if (listed.empty() && states_amount(graph_, holder)) add_offer(holder, shared, offers, false);
    const bool has_current_price =
        std::ranges::any_of(offers.current, [](const Record& record) { return !record[Field::kPrice].text.empty(); });
    if (!has_current_price && !offers.lapsed.empty()) {
      product.has_lapsed = true;
      std::ranges::move(offers.lapsed, std::back_inserter(product.records));
    }
    std::ranges::move(offers.current, std::back_inserter(product.records));
    std::ranges::copy(offers.other_amounts, std::back_inserter(product.other_amounts));
  }

  void add_product(Value value, Place place) {
    const Value product = is_offer(value) && graph_.first(value, "itemOffered").is(Type::kObject)
                              ? graph_.first(value, "itemOffered")
                              : value;
    Record shared;
    describe(product, shared);
    if (shared[Field::kUrl].text.empty())
      shared[Field::kUrl] = graph_.text(product, graph_.is_a(product, "ListItem") ? "item" : "@linked");
    MarkedProduct found{.name = shared[Field::kTitle].text,
                        .url = shared[Field::kUrl].text,
                        .format = format_,
                        .is_listed = place.is_listed || product["@linked"].present(),
                        .is_aside = place.is_aside,
                        .holds_heading = product["@heading"].is_true()};
    for (const Value variant : graph_.all(product, "hasVariant")) {
      Record own = shared;
      describe(variant, own);
      add_offers(variant, own, found);
    }
    if (is_offer(value)) add_offers(value, shared, found);
    if (found.records.empty()) add_offers(product, shared, found);
    if (found.records.empty()) found.records.push_back(shared);
    ++records_;
    products_.push_back(std::move(found));
  }

  const SchemaGraph graph_;
  const std::string_view format_;
  std::vector<MarkedProduct>& products_;
  const UtcTime now_ = utc_now();
  std::size_t records_ = 0;
};

}  // namespace

bool MarkedProduct::has_price() const {
  return std::ranges::any_of(records, [](const Record& record) { return !record[Field::kPrice].text.empty(); });
}

void find_products(const std::vector<json::Document>& documents, std::string_view format,
                   std::vector<MarkedProduct>& products) {
  ProductFinder finder(documents, format, products);
  for (const json::Document& document : documents) finder.search(document.root(), {});
}

}  // namespace pb::worker
