#include <algorithm>

#include "common/infra/base/limits.h"
#include "common/infra/base/text.h"
#include "common/infra/base/unicode.h"
#include "services/worker/page/markup.h"

namespace pb::worker {
namespace {

using json::Type;
using json::Value;

constexpr double kStateLikenessMin = 0.6;
constexpr std::size_t kFindingsMax = 20;

// The length of the bracketed value that `text` starts with.
std::size_t value_length(std::string_view text) {
  std::size_t depth = 0;
  bool in_string = false;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char c = text[at];
    if (in_string && c == '\\') ++at;
    in_string = in_string != (c == '"');
    if (in_string) continue;
    depth += c == '{' ? 1 : 0;
    if (c == '}' && --depth == 0) return at + 1;
  }
  return text.size();
}

Value member_named(Value object, std::initializer_list<std::string_view> names) {
  for (const std::string_view name : names) {
    for (const Value member : object) {
      if (member.present() && member.key().size() < 32 && name_key(member.key()) == name) return member;
    }
  }
  return {};
}

class StateSearch {
 public:
  explicit StateSearch(const Outline& page) : heading_(page.heading()) {}

  void search(Value value) {
    if (found.size() == kFindingsMax) return;
    if (value.is(Type::kObject) && names_the_product(value)) read_price(value);
    for (const Value child : value) {
      if (child.is_container() && !Words::of_class(child.key()).show(Cue::kAsideClass)) search(child);
    }
  }

  std::vector<Record> found;

 private:
  bool names_the_product(Value object) const {
    return std::ranges::any_of(
        std::array{"name", "title", "productName", "productTitle", "product_name", "displayName"},
        [&](const char* key) {
          const std::string_view name = object[key].text();
          return !name.empty() && name.size() < kTitleBytesMax && Words(name).likeness(heading_) >= kStateLikenessMin;
        });
  }

  void read_price(Value product) {
    Record record;
    Value price = product;
    for (int depth = 0; depth < 4 && price.is(Type::kObject); ++depth) {
      const Value currency = member_named(price, {"currency", "currencycode", "pricecurrency"});
      if (Currency::parse(currency.text())) record[Field::kCurrency].text = currency.text();
      const Value inner = member_named(price, {"currentprice", "finalprice", "saleprice", "sellingprice", "price",
                                               "prices", "pricing", "priceinfo"});
      price = inner.present() || depth == 0
                  ? inner
                  : member_named(price, {"current", "final", "now", "sale", "value", "amount"});
    }
    if (!has_digit(price.text())) return;
    record[Field::kPrice] = {std::string(price.text()), Decimal::parse(price.text()).has_value()};
    record[Field::kAvailability].text =
        member_named(product, {"availability", "instock", "available", "stockstatus"}).text();
    record[Field::kId].text = member_named(product, {"sku"}).text();
    found.push_back(std::move(record));
  }

  const Words heading_;
};

}  // namespace

std::vector<Record> find_in_embedded_state(const Outline& page) {
  StateSearch search(page);
  for (const xml::Node script : page.scripts()) {
    if (contains(script.attribute("type"), "ld+json")) continue;
    const std::string code = script.text();
    for (std::size_t at = code.find('{'); at != std::string::npos; at = code.find('{', at + 1)) {
      if (!trim(std::string_view(code).substr(at + 1, 200)).starts_with('"')) continue;
      const std::size_t length = value_length(std::string_view(code).substr(at));
      if (const auto document = json::parse(std::string_view(code).substr(at, length))) search.search(document->root());
      at += length - 1;
    }
  }
  return std::move(search.found);
}

}  // namespace pb::worker
