#include "common/infra/base/time.h"
#include "services/worker/feed/xml_format.h"

namespace pb::worker {
namespace {

// A shop that needs longer than this to dispatch does not have the product.
constexpr std::int64_t kDispatchDaysMax = 7;

// DELIVERY_DATE is the days until dispatch, or the date on which a product comes out.
std::string availability_by_dispatch(const std::string& text) {
  if (const auto date = parse_time(text)) return *date > utc_now() ? "preorder" : "";
  const auto days = parse_integer(text);
  if (!days) return text;
  if (*days == 0) return "in_stock";
  return *days > kDispatchDaysMax ? "backorder" : "";
}

// The feed of the Czech and Slovak comparison site.
class Heureka final : public XmlFormat {
 public:
  std::string_view name() const override { return "Heureka feed"; }
  char decimal_mark() const override { return 0; }

  std::vector<std::pair<std::string, std::string>> describe() const override {
    return {{"id", "ITEM_ID"},          {"title", "PRODUCTNAME, PRODUCT"},
            {"price", "PRICE_VAT"},     {"net_price", "PRICE"},
            {"tax_percent", "VAT"},     {"availability", "DELIVERY_DATE"},
            {"condition", "ITEM_TYPE"}, {"shipping", "DELIVERY_PRICE"}};
  }

  bool is_product(Names names) const override { return names.back() == "SHOPITEM"; }

  void read_product(xml::Node product, Record& record) const override {
    for (const auto& [field, name] : {std::pair(Field::kId, "ITEM_ID"),
                                      {Field::kBrand, "MANUFACTURER"},
                                      {Field::kGtin, "EAN"},
                                      {Field::kMpn, "PRODUCTNO"},
                                      {Field::kUrl, "URL"},
                                      {Field::kImage, "IMGURL"},
                                      {Field::kCategory, "CATEGORYTEXT"},
                                      {Field::kTaxPercent, "VAT"},
                                      {Field::kSurcharge, "DUES"}}) {
      record[field] = text_of(product[name]);
    }
    record[Field::kTitle] = first_of(product, {"PRODUCTNAME", "PRODUCT"});
    record[Field::kPrice] = text_of(product["PRICE_VAT"]);
    // PRICE is net only where the feed says what to add.
    const bool is_net = !record[Field::kPrice].text.empty() || !record[Field::kTaxPercent].text.empty();
    if (!record[Field::kPrice].text.empty()) record[Field::kTaxIncluded] = {"true"};
    record[is_net ? Field::kNetPrice : Field::kPrice] = text_of(product["PRICE"]);
    record[Field::kAvailability] = {availability_by_dispatch(text_of(product["DELIVERY_DATE"]).text)};
    record[Field::kCondition] = text_of(product["ITEM_TYPE"]);
    for (const xml::Node delivery : product.elements()) {
      if (delivery.name() == "DELIVERY") add_shipping(record, text_of(delivery["DELIVERY_PRICE"]));
    }
  }
};

}  // namespace

std::unique_ptr<XmlFormat> make_heureka_format() { return std::make_unique<Heureka>(); }

}  // namespace pb::worker
