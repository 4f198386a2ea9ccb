#include "services/worker/page/own_product.h"

#include <algorithm>
#include <map>

#include "common/domain/offer/vocabulary.h"
#include "common/infra/base/text.h"
#include "services/worker/page/price_labels.h"
#include "services/worker/page/visible.h"

namespace pb::worker {
namespace {

constexpr double kLikenessMin = 0.35;
// Pages repeat a product's name with and without its brand, and that is not another product.
constexpr double kLikenessSlack = 0.1;
// An amount further below the heading may be that of another product.
constexpr std::size_t kOwnAmountRunsMax = 60;

// Without scheme, host and query.
std::string_view path_of(std::string_view url) {
  if (const std::size_t host = url.find("//"); host != std::string::npos)
    url.remove_prefix(std::min(url.find('/', host + 2), url.size()));
  return url.substr(0, url.find('#'));
}

class OwnProduct {
 public:
  OwnProduct(const Outline& page, const PriceContext& context) : page_(page), context_(context) {}

  PageContent read(const std::vector<const MarkedProduct*>& own) {
    const BuyBox buy_box = read_buy_box(page_);
    if (buy_box.is_auction) return {.lacks_price = true};
    const auto priced = std::ranges::find_if(own, &MarkedProduct::has_price);
    if (!own.empty()) content_.records = (priced == own.end() ? own.front() : *priced)->records;
    if (content_.records.empty()) content_.records.emplace_back();
    for (Record& record : content_.records) complete(record, own);
    if (const auto currency = Currency::parse(first()[Field::kCurrency].text)) context_.currency = currency;
    tags_ = find_price_tags(page_, 0, page_.runs().size(), context_);
    const auto is_other_amount = [&](const std::optional<Decimal>& amount) {
      return priced == own.end() &&
             std::ranges::any_of(own, [&](const MarkedProduct* each) { return has(each->other_amounts, amount); });
    };
    std::erase_if(tags_, [&](const PriceTag& tag) { return is_other_amount(tag.amount); });
    settle_labels(tags_);
    shown_ = choose_visible_price(page_, tags_);

    if (priced != own.end()) {
      content_.format = (*priced)->format;
      std::erase_if(content_.records,
                    [](const Record& record) { return record[Field::kPrice].text.empty() && !is_sold_out(record); });
      std::ranges::stable_partition(content_.records, [](const Record& record) { return !is_sold_out(record); });
      std::ranges::stable_partition(content_.records,
                                    [](const Record& record) { return !record[Field::kPrice].text.empty(); });
      for (Record& record : content_.records) check_against_page(record, (*priced)->has_lapsed);
      if (content_.records.size() == 1) {
        replace_if_labelled_otherwise(first());
        add_shown_tax(first());
      }
    } else {
      content_.records.resize(1);
      if (!from_open_graph() && !from_embedded_state() && shown_) take_shown(first());
      if (first()[Field::kPrice].text.empty()) from_twitter_card();
      if (is_other_amount(amount_of(first()[Field::kPrice]))) first()[Field::kPrice] = {};
      replace_if_labelled_otherwise(first());
      add_shown_tax(first());
    }
    // With several variants, the buttons speak of the chosen one alone.
    if (buy_box.refusal && content_.records.size() == 1 && !is_sold_out(first()))
      first()[Field::kAvailability] = {std::string(kAvailabilityNames[*buy_box.refusal])};
    content_.lacks_price = first()[Field::kPrice].text.empty() && !is_sold_out(first());
    if (content_.lacks_price) content_.records.clear();
    return std::move(content_);
  }

 private:
  Record& first() { return content_.records.front(); }
  static bool is_sold_out(const Record& record) {
    return read_availability(record[Field::kAvailability].text) == Availability::kOutOfStock;
  }

  std::string_view open_graph(std::string_view name) const {
    const std::string_view value = page_.meta(cat("product:", name));
    return value.empty() ? page_.meta(cat("og:", name)) : value;
  }

  void complete(Record& record, const std::vector<const MarkedProduct*>& own) {
    const auto fill = [&](Field field, std::string_view text) {
      if (record[field].text.empty()) record[field].text = text;
    };
    for (const MarkedProduct* other : own) {
      if (other->records.size() != 1) continue;
      for (const Field field : {Field::kTitle, Field::kBrand, Field::kGtin, Field::kMpn, Field::kAvailability})
        fill(field, other->records[0][field].text);
    }
    fill(Field::kTitle, page_.heading());
    fill(Field::kUrl, page_.meta("canonical"));
    for (const auto& [field, name] : {std::pair(Field::kUrl, "url"),
                                      {Field::kImage, "image"},
                                      {Field::kBrand, "brand"},
                                      {Field::kId, "retailer_item_id"},
                                      {Field::kCondition, "condition"},
                                      {Field::kAvailability, "availability"}}) {
      fill(field, open_graph(name));
    }
    if (Currency::parse(open_graph("price:currency"))) fill(Field::kCurrency, open_graph("price:currency"));
    if (!record[Field::kAvailability].text.empty()) return;
    if (!availability_) availability_ = visible_availability(page_);
    fill(Field::kAvailability, kAvailabilityNames[*availability_]);
  }

  std::optional<Decimal> amount_of(const Cell& cell) const {
    if (cell.numeric) return Decimal::parse(cell.text);
    MarkEvidence unused;
    const auto price = read_price(cell.text, {context_.currency.value_or(kEuro), context_.decimal_mark}, unused);
    return price ? std::optional(price->money.amount) : std::nullopt;
  }

  bool shows(const std::optional<Decimal>& amount, bool as_former) const {
    return std::ranges::any_of(tags_, [&](const PriceTag& tag) {
      return tag.is_former == as_former && tag.amount == amount && !page_.runs()[tag.begin].is_aside;
    });
  }

  void take_shown(Record& record) {
    record[Field::kPrice] = {tidy(cat(shown_.value().text, ' ', shown_.value().measure))};
    record[Field::kTaxIncluded] = {shown_.value().tax_included == false ? "false" : ""};
    if (shown_.value().is_lowest_of_range) record[Field::kFromPrice].text = "true";
    content_.format = "the visible price";
  }

  void check_against_page(Record& record, bool has_lapsed) {
    Cell& price = record[Field::kPrice];
    const auto amount = amount_of(price);
    // Against the vocabulary, some shops write 1.299 for more than a thousand.
    const bool has_three_decimals =
        price.text.size() > 4 && price.text[price.text.size() - 4] == '.' && price.text[0] != '0';
    if (amount && has_three_decimals &&
        (shows(*amount * Decimal(1000), false) || (context_.currency && context_.currency->digits() == 0))) {
      price.text = replace_all(price.text, ".", "");
      return;
    }
    if (!shown_ || content_.records.size() > 1) return;
    // Markup often keeps the price from before a sale, or that of a sale which has ended.
    const bool is_superseded =
        amount && !shows(amount, false) && (has_lapsed || (shows(amount, true) && shown_->amount < *amount));
    if (!amount || is_superseded) take_shown(record);
  }

  // Markup may state the lowest amount on the page, which the page itself labels as a rate or a member's price.
  void replace_if_labelled_otherwise(Record& record) {
    const auto amount = amount_of(record[Field::kPrice]);
    bool is_labelled = false;
    for (const PriceTag& tag : tags_) {
      if (tag.amount != amount || page_.runs()[tag.begin].is_aside) continue;
      if (tag.may_be_price()) return;
      const bool is_own = tag.begin - page_.heading_run().value_or(0) <= kOwnAmountRunsMax;
      is_labelled = is_labelled || (is_own && tag.role != PriceRole::kOther && tag.role != PriceRole::kPerMeasure);
    }
    if (!is_labelled) return;
    record[Field::kPrice] = {};
    record.breaks.clear();
    if (shown_ && shown_->amount > amount) take_shown(record);
  }

  // Markup often states the price before tax, while the page shows both.
  void add_shown_tax(Record& record) {
    const auto amount = amount_of(record[Field::kPrice]);
    if (const auto gross = amount ? with_tax(tags_, *amount) : std::nullopt) {
      shown_ = gross;
      take_shown(record);
      record[Field::kTaxIncluded].text = "true";
      // They were net, like the price.
      record.breaks.clear();
    }
  }

  void from_twitter_card() {
    for (const char number : {'1', '2'}) {
      const Cell price{std::string(page_.meta(cat("twitter:data", number)))};
      if (!Words(page_.meta(cat("twitter:label", number))).show(Cue::kPriceClass) || !amount_of(price)) continue;
      first()[Field::kPrice] = price;
      content_.format = "its Twitter card";
    }
  }

  bool from_open_graph() {
    Cell price{std::string(open_graph("sale_price:amount"))};
    if (!amount_of(price).value_or(Decimal()).is_positive()) price.text = open_graph("price:amount");
    price.numeric = Decimal::parse(price.text) && price.text.size() - price.text.find('.') != 4;
    const auto amount = amount_of(price);
    // It is written for social networks, and is often without tax or out of date.
    if (!amount || !amount->is_positive() || (shown_ && !shows(amount, false))) return false;
    first()[Field::kPrice] = price;
    content_.format = "OpenGraph";
    return true;
  }

  // A whole number may be cents, so what the page shows has the last word.
  bool is_credible(const Cell& price) const {
    const auto amount = amount_of(price);
    if (!amount || !amount->is_positive()) return false;
    if (shown_ || shows(amount, true) || shows(amount->shifted(2), false) || shows(amount->shifted(2), true))
      return shows(amount, false);
    return !all_digits(price.text) || price.text.size() < 4 || (context_.currency && context_.currency->digits() == 0);
  }

  bool from_embedded_state() {
    for (const Record& found : find_in_embedded_state(page_)) {
      if (!is_credible(found[Field::kPrice])) continue;
      for (const Field field : kFields) {
        if (!found[field].text.empty()) first()[field] = found[field];
      }
      content_.format = "embedded state";
      return true;
    }
    return false;
  }

  const Outline& page_;
  PriceContext context_;
  std::vector<PriceTag> tags_;
  std::optional<PriceTag> shown_;
  std::optional<Availability> availability_;
  PageContent content_;
};

}  // namespace

std::vector<const MarkedProduct*> find_own_products(const Outline& page, const std::vector<MarkedProduct>& products) {
  const Words heading(page.heading());
  const Words titles(cat(page.heading(), ' ', page.title(), ' ', page.meta("og:title")));
  const std::string_view address =
      path_of(page.meta("canonical").empty() ? page.meta("og:url") : page.meta("canonical"));
  const auto unlisted = [&](std::string_view format) {
    return std::ranges::count_if(products, [&](const MarkedProduct& each) {
      return each.format == format && !each.is_listed && !each.is_aside;
    });
  };
  std::map<std::string_view, std::ptrdiff_t> counts;
  std::vector<std::pair<double, const MarkedProduct*>> rated;
  for (const MarkedProduct& product : products) {
    const bool is_here = address.size() > 1 && path_of(product.url) == address;
    if (product.is_aside || (product.is_listed && !is_here && !product.holds_heading)) continue;
    if (!counts.contains(product.format)) counts[product.format] = unlisted(product.format);
    const Words name(product.name);
    const bool is_alone =
        counts[product.format] == 1 && (name.empty() || titles.empty() || name.share_in(titles) > 0.3);
    const double likeness = std::max(name.likeness(heading), is_alone ? kLikenessMin : 0);
    rated.emplace_back(is_here || product.holds_heading ? 1 : likeness, &product);
  }
  double best = kLikenessMin;
  for (const auto& [rating, product] : rated) best = std::max(best, rating - kLikenessSlack);
  std::vector<const MarkedProduct*> own;
  for (const auto& [rating, product] : rated) {
    // An offer that stands apart from its product has no name.
    if (rating >= best || (rating >= kLikenessMin && counts[product->format] == 1) ||
        (product->name.empty() && counts[product->format] <= 2)) {
      own.push_back(product);
    }
  }
  return own;
}

PageContent read_own_product(const Outline& page, const std::vector<const MarkedProduct*>& own,
                             const PriceContext& context) {
  return OwnProduct(page, context).read(own);
}

}  // namespace pb::worker
