#include <unordered_map>

#include "services/worker/feed/xml_format.h"

namespace pb::worker {
namespace {

std::vector<Cell> delivery_costs(xml::Node options) {
  std::vector<Cell> costs;
  for (const xml::Node option : options.elements()) costs.push_back({std::string(option.attribute("cost"))});
  return costs;
}

// Yandex Market Language.
class Yandex final : public XmlFormat {
 public:
  std::string_view name() const override { return "Yandex YML feed"; }

  std::vector<std::pair<std::string, std::string>> describe() const override {
    return {{"id", "@id"},
            {"title", "name, or typePrefix, vendor and model"},
            {"price", "price"},
            {"currency", "currencyId"},
            {"availability", "@available"},
            {"stock", "count"},
            {"shipping", "delivery-options"}};
  }

  bool is_product(Names names) const override { return names.back() == "offer"; }
  bool is_shared(Names names) const override { return is_one_of(names.back(), {"category", "delivery-options"}); }

  void read_shared(xml::Node element) override {
    if (element.name() == "category") {
      categories_.emplace(element.attribute("id"), text_of(element).text);
    } else {
      shop_delivery_ = delivery_costs(element);
    }
  }

  void read_product(xml::Node product, Record& record) const override {
    for (const auto& [field, name] : {std::pair(Field::kBrand, "vendor"),
                                      {Field::kGtin, "barcode"},
                                      {Field::kMpn, "vendorCode"},
                                      {Field::kUrl, "url"},
                                      {Field::kImage, "picture"},
                                      {Field::kPrice, "price"},
                                      {Field::kCurrency, "currencyId"},
                                      {Field::kMinOrder, "min-quantity"},
                                      {Field::kOrderMultiple, "step-quantity"}}) {
      record[field] = text_of(product[name]);
    }
    record[Field::kId] = {std::string(product.attribute("id"))};
    record[Field::kTitle] = title_of(product);
    record[Field::kStock] = first_of(product, {"count", "stock_quantity", "quantity_in_stock", "quantity"});
    record[Field::kFromPrice] = {std::string(product["price"].attribute("from"))};
    // The format still uses the rouble's code from before 1998.
    if (to_upper(record[Field::kCurrency].text) == "RUR") record[Field::kCurrency] = {"RUB"};
    const std::string available = product.has_attribute("available") ? std::string(product.attribute("available"))
                                                                     : text_of(product["available"]).text;
    record[Field::kAvailability] = {available == "false" ? "backorder" : available};
    if (product["condition"])
      record[Field::kCondition] = {product["condition"].attribute("type") == "refurbished" ? "refurbished" : "used"};
    if (text_of(product["disabled"]).text == "true" || text_of(product["archived"]).text == "true")
      record[Field::kSkip] = {"true"};
    if (const auto category = categories_.find(text_of(product["categoryId"]).text); category != categories_.end())
      record[Field::kCategory] = {category->second};
    read_delivery(product, record);
  }

 private:
  static Cell title_of(xml::Node product) {
    Cell name = text_of(product["name"]);
    if (!name.text.empty() && (product.attribute("type") != "vendor.model" || !product["model"])) return name;
    std::string parts;
    for (const char* part : {"typePrefix", "vendor", "model", "artist", "title"})
      parts += text_of(product[part]).text + ' ';
    return {tidy(parts)};
  }

  void read_delivery(xml::Node product, Record& record) const {
    if (text_of(product["delivery"]).text == "false") return add_shipping(record, {"collection only"});
    if (product["local_delivery_cost"]) return add_shipping(record, text_of(product["local_delivery_cost"]));
    const xml::Node own = product["delivery-options"];
    for (const Cell& cost : own ? delivery_costs(own) : shop_delivery_) add_shipping(record, cost);
  }

  std::unordered_map<std::string, std::string> categories_;
  // For offers that have no options of their own.
  std::vector<Cell> shop_delivery_;
};

}  // namespace

std::unique_ptr<XmlFormat> make_yandex_format() { return std::make_unique<Yandex>(); }

}  // namespace pb::worker
