#include <algorithm>
#include <array>
#include <map>

#include "common/infra/base/limits.h"
#include "services/worker/feed/xml_format.h"
#include "services/worker/reading/cell_values.h"

namespace pb::worker {
namespace {

// The kinds of price that a buyer pays, the likeliest first. "nrp" is the recommended retail price.
constexpr std::array<std::string_view, 4> kPriceTypes = {"net_customer", "gros_list", "net_list", "nrp"};

// Version 1.2 calls its elements ARTICLE_… and version 2005 PRODUCT_….
xml::Node part_of(xml::Node product, std::string_view suffix) {
  const xml::Node part = product[cat("PRODUCT_", suffix)];
  return part ? part : product[cat("ARTICLE_", suffix)];
}

// `edge` is "start" or "end".
std::optional<UtcTime> validity_edge(xml::Node details, std::string_view edge, DayEdge day_edge) {
  for (const xml::Node child : details.elements()) {
    const std::string name = cat("valid_", edge, "_date");
    if (child.name() == to_upper(name)) return read_date(child.text(), day_edge);
    if (child.name() == "DATETIME" && child.attribute("type") == name) return read_date(child["DATE"].text(), day_edge);
  }
  return std::nullopt;
}

// The catalogue standard of the German purchasing association, in its versions 1.2 and 2005.
class Bmecat final : public XmlFormat {
 public:
  explicit Bmecat(std::optional<Currency> wanted) : wanted_(wanted) {}

  std::string_view name() const override { return "BMEcat catalogue"; }

  std::vector<std::pair<std::string, std::string>> describe() const override {
    return {
        {"id", "SUPPLIER_PID, SUPPLIER_AID"}, {"title", "DESCRIPTION_SHORT"},  {"price", "PRICE_AMOUNT, PRICE_FACTOR"},
        {"price_per", "PRICE_QUANTITY"},      {"price_breaks", "LOWER_BOUND"}, {"tax_percent", "TAX"},
        {"pack_size", "NO_CU_PER_OU"},        {"min_order", "QUANTITY_MIN"},   {"order_multiple", "QUANTITY_INTERVAL"}};
  }

  bool is_product(Names names) const override {
    return names.size() == 3 && is_one_of(names.back(), {"ARTICLE", "PRODUCT"});
  }
  bool is_shared(Names names) const override { return names.size() == 3 && names.back() == "CATALOG"; }

  void read_shared(xml::Node element) override {
    currency_ = text_of(element["CURRENCY"]).text;
    factor_ = text_of(element["PRICE_FACTOR"]).text;
  }

  void read_product(xml::Node product, Record& record) const override {
    const xml::Node details = part_of(product, "DETAILS");
    if (product.attribute("mode") == "delete") record[Field::kSkip] = {"true"};
    record[Field::kId] = first_of(product, {"SUPPLIER_PID", "SUPPLIER_AID"});
    record[Field::kTitle] = text_of(details["DESCRIPTION_SHORT"]);
    record[Field::kBrand] = text_of(details["MANUFACTURER_NAME"]);
    record[Field::kMpn] = first_of(details, {"MANUFACTURER_PID", "MANUFACTURER_AID"});
    record[Field::kGtin] = first_of(details, {"EAN", "INTERNATIONAL_PID"});
    for (const xml::Node status : details.elements()) {
      if (status.name().ends_with("_STATUS") && is_one_of(status.attribute("type"), {"used", "refurbished"}))
        record[Field::kCondition] = {std::string(status.attribute("type"))};
    }
    read_order_details(part_of(product, "ORDER_DETAILS"), record);
    read_price_details(product, record);
  }

 private:
  // The standard's numbers have a decimal point and no groups.
  static Cell number_of(xml::Node node) {
    Cell cell = text_of(node);
    cell.numeric = Decimal::parse(cell.text).has_value();
    return cell;
  }

  static void read_order_details(xml::Node order, Record& record) {
    record[Field::kPricePer] = number_of(order["PRICE_QUANTITY"]);
    record[Field::kMinOrder] = number_of(order["QUANTITY_MIN"]);
    record[Field::kOrderMultiple] = number_of(order["QUANTITY_INTERVAL"]);
    record[Field::kMaxOrder] = number_of(order["QUANTITY_MAX"]);
    const Cell content = number_of(order["NO_CU_PER_OU"]);
    static const std::map<std::string, std::string_view> measures = {
        {"KGM", "kg"}, {"GRM", "g"}, {"LTR", "l"}, {"MLT", "ml"}, {"MTR", "m"}};
    if (const auto measure = measures.find(text_of(order["CONTENT_UNIT"]).text); measure == measures.end()) {
      record[Field::kPackSize] = content;
    } else if (content.numeric) {
      record[Field::kContents] = {cat(Decimal::parse(content.text)->to_string(), ' ', measure->second)};
    }
  }

  std::string currency_of(xml::Node price) const {
    const Cell own = text_of(price["PRICE_CURRENCY"]);
    return own.text.empty() ? currency_ : own.text;
  }

  // Lower is better.
  std::pair<bool, std::ptrdiff_t> rank(xml::Node price) const {
    return {Currency::parse(currency_of(price)) != wanted_,
            std::ranges::find(kPriceTypes, price.attribute("price_type")) - kPriceTypes.begin()};
  }

  static std::vector<xml::Node> current_prices(xml::Node product) {
    std::vector<xml::Node> prices;
    for (const xml::Node details : product.elements()) {
      if (!details.name().ends_with("_PRICE_DETAILS")) continue;
      const Sale period{.from = validity_edge(details, "start", DayEdge::kStart),
                        .until = validity_edge(details, "end", DayEdge::kEnd)};
      if (!period.runs_at(utc_now())) continue;
      std::ranges::copy_if(details.elements(), std::back_inserter(prices),
                           [](xml::Node price) { return static_cast<bool>(price["PRICE_AMOUNT"]); });
    }
    return prices;
  }

  Cell amount_of(xml::Node price) const {
    Cell amount = number_of(price["PRICE_AMOUNT"]);
    const auto factor = Decimal::parse(price["PRICE_FACTOR"] ? text_of(price["PRICE_FACTOR"]).text : factor_);
    if (!amount.numeric || !factor) return amount;
    const Decimal listed = Decimal::parse(amount.text).value();
    const Decimal largest(kQuantityMax);
    if (listed.is_negative() || listed > largest || !factor->is_positive() || *factor > largest) return {};
    return {(listed.rounded(6) * factor->rounded(6)).to_string(), true};
  }

  void read_price_details(xml::Node product, Record& record) const {
    const std::vector<xml::Node> prices = current_prices(product);
    if (prices.empty()) return;
    const xml::Node best = std::ranges::min(prices, {}, [&](xml::Node price) { return rank(price); });
    // Where territories have different prices, the buyer's is not known, so the highest counts.
    std::map<std::int64_t, Cell> steps;
    for (const xml::Node price : prices) {
      if (price.attribute("price_type") != best.attribute("price_type") || currency_of(price) != currency_of(best))
        continue;
      const Cell amount = amount_of(price);
      Cell& step = steps[std::max<std::int64_t>(read_count(number_of(price["LOWER_BOUND"])).value_or(1), 1)];
      if (step.text.empty() || Decimal::parse(amount.text) > Decimal::parse(step.text)) step = amount;
    }
    for (const auto& [quantity, amount] : steps) {
      if (quantity == 1) record[Field::kPrice] = amount;
      if (quantity > 1) record.breaks.push_back({cat(quantity), amount});
    }
    record[Field::kCurrency] = {currency_of(best)};
    record[Field::kTaxPercent] = text_of(best["TAX"] ? best["TAX"] : best["TAX_DETAILS"]["TAX"]);
    const std::string_view type = best.attribute("price_type");
    if (has(kPriceTypes, type)) record[Field::kTaxIncluded] = {type.starts_with("net") ? "false" : "true"};
  }

  const std::optional<Currency> wanted_;
  // The catalogue's defaults.
  std::string currency_;
  std::string factor_;
};

}  // namespace

std::unique_ptr<XmlFormat> make_bmecat_format(std::optional<Currency> wanted) {
  return std::make_unique<Bmecat>(wanted);
}

}  // namespace pb::worker
