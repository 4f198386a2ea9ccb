#include <algorithm>

#include "common/domain/money/currency_signs.h"
#include "common/domain/money/price_words.h"
#include "common/domain/offer/value_words.h"
#include "common/infra/base/unicode.h"
#include "services/worker/reading/column_values.h"
#include "services/worker/reading/price_heading.h"
#include "services/worker/reading/spare_columns.h"

namespace pb::worker {
namespace {

using config::Rule;

struct PriceColumn : PriceHeading {
  const NamedColumn* column;
};

Rule constant(std::string text) { return {Rule::Kind::kConstant, std::move(text)}; }

// "1.80" under "Price per 100ml" gives "1.80/100 ml".
Rule with_measure(const PriceColumn& price) {
  const Rule path{.text = price.column->path};
  return price.per.empty() ? path : Rule{.kind = Rule::Kind::kTemplate, .parts = {path, constant('/' + price.per)}};
}

bool is_gross_of(const Column& gross, const Column& net) { return has_ratio(gross, net, 1.01, 1.3); }

class PriceChooser {
 public:
  PriceChooser(SpareColumns& spare, const ColumnOptions& options)
      : spare_(spare), words_(spare.words()), mapping_(spare.mapping()), options_(options) {}

  void run() {
    choose_sale_dates();
    find_prices();
    if (mapping_.covers(Field::kPrice) || mapping_.covers(Field::kNetPrice)) {
      read_mapped_heading();
    } else {
      choose_price();
    }
    choose_sale();
    choose_breaks();
    choose_tax_rate();
    choose_discount();
    report_the_rest();
  }

 private:
  using Kind = PriceHeading::Kind;

  void choose_sale_dates() {
    if (mapping_.covers(Field::kSaleDates)) return;
    Rule rule{.kind = Rule::Kind::kJoin};
    for (const ColumnWord edge : {ColumnWord::kStart, ColumnWord::kEnd}) {
      const auto found = spare_.find([&](const NamedColumn& column) {
        return words_[ColumnWord::kSale].found_in(column.words) && words_[edge].found_in(column.words) &&
               !holds_prices(column, options_.currency) && !holds_flags(column);
      });
      if (!found.empty()) {
        rule.parts.push_back({.text = found.front()->path});
        spare_.take(*found.front());
      }
      if (edge == ColumnWord::kStart) rule.parts.push_back(constant("/"));
    }
    if (rule.parts.size() > 1) mapping_.rules[Field::kSaleDates] = rule;
  }

  void find_prices() {
    for (const NamedColumn* column : spare_.find([](const NamedColumn& /*column*/) { return true; })) {
      const auto heading = read_price_heading(column->name, words_, options_.currency);
      if (!heading) continue;
      // Sizes such as "36-38" head columns of whole numbers.
      const bool is_borne_out = holds_prices(*column, options_.currency) &&
                                (heading->kind != Kind::kBreak || !all_values(*column, all_digits));
      const bool needs_no_values = heading->names_a_price || (heading->kind == Kind::kBreak && !column->samples);
      // A bare "Discount" is an amount off, and no price.
      const bool is_discount = !heading->names_a_price && words_[ColumnWord::kDiscount].found_in(column->words);
      if (!is_discount && (needs_no_values || is_borne_out)) prices_.push_back({*heading, column});
    }
  }

  // Lower is better.
  auto rank(const PriceColumn& price) const {
    const bool has_no_prices = price.column->samples && !any_value(*price.column, has_digit);
    const auto own = denomination_of_sign(price.currency_sign, options_.currency);
    const bool is_foreign = own && own->currency != options_.currency;
    const int unstated = options_.prices_are_net ? 3 : 1;
    const int tax = !price.tax_included ? unstated : *price.tax_included ? 0 : 2;
    return std::tuple(has_no_prices, !price.names_a_price, price.kind, is_foreign, tax);
  }

  // Removes those that pass from the list, and returns them, the best first.
  template <typename Test>
  std::vector<PriceColumn> draw(const Test& test) {
    const auto rest = std::ranges::stable_partition(prices_, test);
    std::vector<PriceColumn> drawn(prices_.begin(), rest.begin());
    prices_.erase(prices_.begin(), rest.begin());
    std::ranges::stable_sort(drawn, {}, [&](const PriceColumn& price) { return rank(price); });
    return drawn;
  }

  bool has_kind(Kind kind) const { return std::ranges::find(prices_, kind, &PriceColumn::kind) != prices_.end(); }

  void choose_price() {
    // What the shop itself paid is the price only where there is no other.
    const Kind last = has_kind(Kind::kSale) || has_kind(Kind::kBreak) ? Kind::kReference : Kind::kPerMeasure;
    auto candidates = draw([&](const PriceColumn& price) { return price.kind <= last; });
    if (candidates.empty()) candidates = draw([](const PriceColumn& price) { return price.kind == Kind::kSale; });
    if (candidates.empty()) return;
    const PriceColumn best = candidates.front();
    std::vector<Column> rivals = {{best.column->name}};
    for (const PriceColumn& other : std::span(candidates).subspan(1)) {
      // "Unit price" does not rule out "Dealer price", as a plain "Price" does.
      const bool is_rival = rank(other) == rank(best) || (best.kind == Kind::kSelling && other.kind == Kind::kOther &&
                                                          other.per.empty() && !is_empty(*other.column));
      if (is_rival && !has_same_values(*other.column, *best.column)) rivals.push_back({other.column->name});
    }
    prices_.insert(prices_.end(), candidates.begin(), candidates.end());
    if (rivals.size() > 1) {
      spare_.choice().doubt =
          cat("several columns could be the price: ", list_names(rivals), "; choose one with `fields.price`");
      return;
    }
    adopt(with_tax_added(best).value_or(best));
  }

  // In "Price, VAT, Total", the last is the price with tax.
  std::optional<PriceColumn> with_tax_added(const PriceColumn& price) const {
    const auto totals = spare_.find([&](const NamedColumn& column) {
      const bool is_total = value_words(ValueWord::kTotal).hold(column.short_key) || column.short_key == "totalprice";
      return is_total && is_gross_of(column, *price.column);
    });
    const auto taxes =
        spare_.find([](const NamedColumn& column) { return price_words(PriceWord::kTax).found_in(column.words); });
    if (totals.empty() || taxes.empty()) return std::nullopt;
    PriceColumn total = price;
    total.column = totals.front();
    total.tax_included = true;
    return total;
  }

  void adopt(const PriceColumn& price) {
    chosen_ = price;
    std::erase_if(prices_, [&](const PriceColumn& each) { return each.column == price.column; });
    if (price.is_lowest_of_several) set_constant(Field::kFromPrice, "true");
    spare_.assign(Field::kPrice, *price.column);
    if (price.kind == Kind::kPerMeasure) mapping_.rules[Field::kPrice] = with_measure(price);
    set_constant(Field::kPricePer, price.kind == Kind::kPerMeasure ? "" : price.per);
    // A column of currencies cannot say that the prices are in pence.
    const auto denomination = denomination_of_sign(price.currency_sign, options_.currency);
    if (denomination && denomination->worth != Decimal(1)) mapping_.rules[Field::kCurrency].reset();
    set_constant(Field::kCurrency, price.currency_sign);
    const auto net = price.tax_included == false ? std::vector<PriceColumn>() : draw([&](const PriceColumn& other) {
      const bool is_lower = price.tax_included || is_gross_of(*price.column, *other.column);
      return other.kind <= Kind::kSelling && other.tax_included != true && is_lower &&
             (other.tax_included || price.tax_included) && other.per == price.per &&
             (other.currency_sign.empty() || other.currency_sign == price.currency_sign);
    });
    if (!net.empty()) spare_.assign(Field::kNetPrice, *net.front().column);
    if (price.tax_included) set_constant(Field::kTaxIncluded, *price.tax_included ? "true" : "false");
  }

  void set_constant(Field field, const std::string& text) {
    if (!text.empty() && !mapping_.covers(field)) mapping_.rules[field] = constant(text);
  }

  // A column that the user chose still says whether it includes tax.
  void read_mapped_heading() {
    const std::optional<Rule>& rule = mapping_.rules[Field::kPrice];
    if (!rule || rule->kind != Rule::Kind::kPath || !options_.description_may_be_title) return;
    if (const auto included = says_tax_is_included(heading_words(rule->text)))
      set_constant(Field::kTaxIncluded, *included ? "true" : "false");
  }

  // Whether a column's amounts are counted as those of the price are.
  bool fits_the_price(const PriceColumn& other) const {
    if (!chosen_) return !mapping_.covers(Field::kPrice) || !other.tax_included;
    if (!other.currency_sign.empty() && !chosen_->currency_sign.empty() &&
        other.currency_sign != chosen_->currency_sign)
      return false;
    if (other.tax_included) return *other.tax_included == chosen_->tax_included.value_or(!options_.prices_are_net);
    // Beside a net and a gross column, it could be either.
    return chosen_->tax_included != true || !mapping_.covers(Field::kNetPrice);
  }

  // A bare "Promo" may also hold a campaign's number or a percentage.
  bool looks_like_sale(const PriceColumn& sale) const {
    if (sale.names_a_price || !chosen_) return !holds_flags(*sale.column);
    const bool lacks_cents = all_values(*sale.column, all_digits) && !any_value(*chosen_->column, all_digits) &&
                             !chosen_->column->samples->empty() && !chosen_->column->samples->front().numeric;
    return has_ratio(*sale.column, *chosen_->column, lacks_cents ? 0.6 : 0.2, 1);
  }

  void choose_sale() {
    const auto measures = draw([](const PriceColumn& price) { return price.kind == Kind::kPerMeasure; });
    if (!measures.empty() && !mapping_.covers(Field::kMeasurePrice))
      mapping_.rules[Field::kMeasurePrice] = with_measure(measures.front());
    for (const PriceColumn& measure : measures) spare_.take(*measure.column);
    if (mapping_.covers(Field::kSalePrice)) return;
    auto sales = draw([&](const PriceColumn& price) {
      // Whoever maps the price has seen the other columns, so only the plainest name counts then.
      const bool is_plain = is_one_of(price.column->key, {"saleprice", "angebotspreis", "aktionspreis"});
      return price.kind == Kind::kSale && fits_the_price(price) && looks_like_sale(price) && (chosen_ || is_plain);
    });
    if (sales.empty()) return;
    spare_.assign(Field::kSalePrice, *sales.front().column);
    prices_.insert(prices_.end(), sales.begin() + 1, sales.end());
  }

  void choose_breaks() {
    if (mapping_.covers(Field::kPriceBreaks) || (!chosen_ && mapping_.covers(Field::kPrice))) return;
    const auto steps =
        draw([&](const PriceColumn& price) { return price.kind == Kind::kBreak && fits_the_price(price); });
    for (const PriceColumn& step : steps) {
      if (step.tax_included != steps.front().tax_included) continue;
      mapping_.break_columns.emplace_back(step.from_quantity, Rule{.text = step.column->path});
      spare_.take(*step.column);
    }
    if (chosen_ || steps.empty()) return;
    set_constant(Field::kCurrency, steps.front().currency_sign);
    if (const auto included = steps.front().tax_included)
      set_constant(Field::kTaxIncluded, *included ? "true" : "false");
  }

  void choose_tax_rate() {
    const auto found = spare_.find([](const NamedColumn& column) {
      return price_words(PriceWord::kTax).hold(column.short_key) && !holds_flags(column);
    });
    for (const NamedColumn* column : found) {
      const bool is_rate = contains(column->name, "%") || holds_tax_rates(*column, chosen_ ? chosen_->column : nullptr);
      if (mapping_.covers(Field::kTaxPercent) || (!is_rate && mapping_.covers(Field::kNetPrice))) continue;
      is_rate ? spare_.assign(Field::kTaxPercent, *column) : spare_.report(*column, Field::kTaxPercent);
    }
  }

  // A discount beside a plain price may already be in it, so only one beside a list price is taken off.
  void choose_discount() {
    const auto found = spare_.find([&](const NamedColumn& column) {
      const bool is_price = std::ranges::find(prices_, &column, &PriceColumn::column) != prices_.end();
      return !is_price && words_[ColumnWord::kDiscount].found_in(column.words) && !holds_flags(column);
    });
    for (const NamedColumn* column : found) {
      const bool is_percent = contains(column->name, "%") || contains(column->key, "percent") ||
                              most_values(*column, [](std::string_view text) { return text.ends_with('%'); });
      const Field field = is_percent ? Field::kDiscountPercent : Field::kDiscountAmount;
      const bool has_list_price = chosen_ && (chosen_->kind == Kind::kRegular || chosen_->kind == Kind::kReference);
      const bool applies = is_percent && has_list_price && found.size() == 1 && !mapping_.covers(field);
      applies ? spare_.assign(field, *column) : spare_.report(*column, field);
    }
  }

  void report_the_rest() {
    if (!spare_.choice().doubt.empty()) return;
    for (const PriceColumn& price : prices_) {
      const Field field = price.kind == Kind::kBreak ? Field::kPriceBreaks : Field::kPrice;
      spare_.report(*price.column, price.kind == Kind::kSale ? Field::kSalePrice : field);
    }
    for (const NamedColumn* column : spare_.find([](const NamedColumn& each) { return !holds_flags(each); })) {
      if (words_[ColumnWord::kSurcharge].found_in(column->words)) {
        spare_.report(*column, Field::kSurcharge);
      } else if (price_words(PriceWord::kInstalment).found_in(column->words) &&
                 holds_prices(*column, options_.currency) && !all_values(*column, all_digits)) {
        spare_.report(*column, Field::kRecurringFee);
      } else if (words_[ColumnWord::kSale].hold(column->short_key) && any_value(*column, has_digit)) {
        spare_.report(*column, Field::kSalePrice);
      }
    }
  }

  SpareColumns& spare_;
  const WordLists& words_;
  config::Mapping& mapping_;
  const ColumnOptions& options_;
  // The columns of prices that are still spare.
  std::vector<PriceColumn> prices_;
  // Nothing if the mapping names the price.
  std::optional<PriceColumn> chosen_;
};

}  // namespace

void choose_price_columns(SpareColumns& spare, const ColumnOptions& options) { PriceChooser(spare, options).run(); }

}  // namespace pb::worker
