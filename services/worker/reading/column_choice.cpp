#include "services/worker/reading/column_choice.h"

#include <algorithm>

#include "common/domain/money/price_words.h"
#include "common/domain/offer/value_words.h"
#include "common/domain/offer/vocabulary.h"
#include "common/infra/base/limits.h"
#include "common/infra/base/unicode.h"
#include "services/worker/reading/cell_values.h"
#include "services/worker/reading/column_values.h"
#include "services/worker/reading/shipping_text.h"
#include "services/worker/reading/spare_columns.h"
#include "services/worker/reading/supply_text.h"

namespace pb::worker {
namespace {

using config::Rule;

constexpr std::size_t kNamesListedMax = 40;

// The fields that a column's name alone decides. Others are chosen with the price, or serve mappings only.
constexpr std::array kFieldsByName = {
    Field::kId,           Field::kBrand,          Field::kMpn,      Field::kUrl,        Field::kImage,
    Field::kSeller,       Field::kCurrency,       Field::kPricePer, Field::kSaleDates,  Field::kAvailability,
    Field::kStock,        Field::kCondition,      Field::kPackSize, Field::kMinOrder,   Field::kOrderMultiple,
    Field::kOrderFee,     Field::kPriceBreaks,    Field::kMaxOrder, Field::kTaxPercent, Field::kTaxIncluded,
    Field::kRecurringFee, Field::kExpirationDate, Field::kCategory, Field::kContents,   Field::kMeasurePrice};

bool is_short_wording(std::string_view text) {
  return text.size() <= 40 && !read_yes_or_no(text) && !Decimal::parse(text);
}

bool holds_conditions(const Column& column) {
  const auto is_known = [](std::string_view text) {
    return is_short_wording(text) && split_any(text, " -").size() <= 4 && read_condition(text) != Condition::kUnknown;
  };
  return most_values(column, is_known) && any_value(column, [&](std::string_view text) {
           return is_known(text) && read_condition(text) != Condition::kNew;
         });
}

bool holds_availability(const Column& column) {
  return most_values(column, [](std::string_view text) {
    const Availability availability = is_short_wording(text) ? read_availability(text) : Availability::kUnknown;
    // A date or "12 months" may be anything.
    return availability != Availability::kUnknown && (availability != Availability::kBackorder || !has_digit(text));
  });
}

bool holds_stock(const Column& column) {
  return most_values(column, [](std::string_view text) {
    return read_stock({std::string(text)}, {}).availability != Availability::kUnknown && !parse_time(text);
  });
}

// Whether a column that has one of the field's other names shows that it means something else.
bool is_namesake(Field field, const NamedColumn& column) {
  // "État" may say "en stock", or whether the product is active.
  if (field == Field::kCondition)
    return holds_flags(column) || (holds_availability(column) && !holds_conditions(column));
  if (field != Field::kPricePer) return false;
  // "Price/Unit" holds prices, and a JSON member called "pro" is a flag.
  const auto has_cents = [](std::string_view text) {
    return text.size() > 3 && contains(".,", text.substr(text.size() - 3, 1));
  };
  if (!column.samples) return column.key.size() <= 3 && column.key != "per";
  return contains(column.name, "/") || any_value(column, [&](std::string_view text) {
           return has_cents(text) && is_digit(text.back()) && !read_count({std::string(text)});
         });
}

class Chooser {
 public:
  Chooser(ColumnChoice& choice, const std::vector<Column>& columns, const ColumnOptions& options)
      : spare_(choice, columns), words_(spare_.words()), mapping_(choice.mapping), options_(options) {}

  void run() {
    choose_shipping();
    choose_barcodes();
    for (const Field field : kFieldsByName) choose_by_name(field);
    choose_title();
    choose_price_columns(spare_, options_);
    if (options_.is_known_format) return;
    choose_flags();
    choose_by_values();
  }

 private:
  void choose_by_name(Field field) {
    if (mapping_.covers(field)) return;
    for (const NamedColumn* column : spare_.find(words_[field], kFieldNames[field])) {
      if (column->key == name_key(kFieldNames[field]) || !is_namesake(field, *column))
        return spare_.assign(field, *column);
    }
  }

  void choose_shipping() {
    const auto is_shipping = [&](const NamedColumn& column) {
      if (column.short_key.starts_with("deliverycosts")) return !contains(column.key, "pick");
      if (column.short_key == "shipping" || column.is_called(words_[Field::kShipping])) return true;
      // "Delivery" more often holds days, so a bare whole number does not count.
      return column.is_called(words_[ColumnWord::kPerhapsShipping]) && most_values(column, [&](std::string_view text) {
               return !all_digits(text) &&
                      !read_shipping_text({std::string(text)}, {options_.currency.value_or(kEuro)}).is_unreadable;
             });
    };
    for (const NamedColumn* column : spare_.find(is_shipping)) {
      if (!mapping_.covers(Field::kShipping)) spare_.choice().shipping.push_back(*column);
      spare_.take(*column);
    }
    for (const NamedColumn* column : spare_.find(words_[Field::kFreeShippingFrom], "free_shipping_from")) {
      if (!mapping_.covers(Field::kFreeShippingFrom)) spare_.choice().free_shipping_from.push_back(*column);
      spare_.take(*column);
    }
  }

  // A list may have a column for each kind of barcode, and fill one of them in each row.
  void choose_barcodes() {
    if (mapping_.covers(Field::kGtin)) return;
    Rule rule{.kind = Rule::Kind::kFirst};
    for (const NamedColumn* column : spare_.find(words_[Field::kGtin], "gtin")) {
      rule.parts.push_back({.text = column->path});
      spare_.take(*column);
    }
    if (!rule.parts.empty()) mapping_.rules[Field::kGtin] = rule.parts.size() == 1 ? rule.parts.front() : rule;
  }

  void choose_title() {
    if (mapping_.covers(Field::kTitle)) return;
    auto found = spare_.find(words_[Field::kTitle], "title");
    std::ranges::copy(spare_.find(words_[ColumnWord::kPerhapsTitle]), std::back_inserter(found));
    if (options_.description_may_be_title)
      std::ranges::copy(spare_.find(words_[ColumnWord::kDescription]), std::back_inserter(found));
    if (found.empty()) return;
    const auto named = std::ranges::find_if(found, [](const NamedColumn* column) {
      const auto is_long = [](std::string_view text) { return text.size() > kNameBytesMax; };
      return !is_empty(*column) && !holds_codes(*column) && !most_values(*column, is_long);
    });
    const bool is_first_unfit = is_empty(*found.front()) || holds_codes(*found.front());
    const NamedColumn& title = is_first_unfit && named != found.end() ? **named : *found.front();
    spare_.assign(Field::kTitle, title);
    // The codes that were passed over can still be searched for.
    if (&title == found.front() || is_empty(*found.front())) return;
    for (const Field field : {Field::kId, Field::kMpn}) {
      if (!mapping_.covers(field)) spare_.assign(field, *found.front());
    }
  }

  // Makes a column of yes and no set the field to `value` where it says yes, ahead of the field's other rule.
  void read_flag(const NamedColumn& column, Field field, std::string_view value) {
    const Rule flagged{.kind = Rule::Kind::kConstant, .text = std::string(value), .when = {{.path = column.path}}};
    std::optional<Rule>& rule = mapping_.rules[field];
    rule = rule ? Rule{.kind = Rule::Kind::kFirst, .parts = {flagged, *rule}} : flagged;
    spare_.take(column);
  }

  // A name such as "Sold out", "Used" or "Active" says what a yes means.
  void choose_flags() {
    for (const NamedColumn* column : spare_.find([](const NamedColumn& each) { return holds_flags(each); })) {
      const std::string key = column->short_key.substr(column->short_key.starts_with("is") ? 2 : 0);
      if (value_words(ValueWord::kSoldOut).hold(key) && !is_one_of(key, {"reserved", "notify"})) {
        read_flag(*column, Field::kAvailability, "out_of_stock");
      } else if (value_words(ValueWord::kPreorder).hold(key)) {
        read_flag(*column, Field::kAvailability, "preorder");
      } else if (value_words(ValueWord::kUsed).hold(key) || is_one_of(key, {"refurbished", "renewed"})) {
        read_flag(*column, Field::kCondition, kConditionNames[read_condition(key).value()]);
      } else if (is_one_of(key, {"freeshipping", "freedelivery", "versandkostenfrei"})) {
        if (!mapping_.covers(Field::kShipping)) read_flag(*column, Field::kShipping, "0");
      } else if (words_[ColumnWord::kActive].hold(key) && !mapping_.covers(Field::kSkip)) {
        skip_inactive(*column);
      }
    }
  }

  void skip_inactive(const NamedColumn& column) {
    // A "Status" that is 0 throughout means something else.
    if (column.key == "status" &&
        !any_value(column, [](std::string_view text) { return read_yes_or_no(text) == true; }))
      return;
    mapping_.rules[Field::kSkip] = Rule{.kind = Rule::Kind::kConstant,
                                        .text = "true",
                                        .unless = {{.path = column.path}, {.path = column.path, .is = {""}}}};
    spare_.take(column);
  }

  // Reads the field from the one column that passes. Of several, none is clearly the right one.
  void choose_only(Field field, const SpareColumns::Test& test) {
    if (mapping_.covers(field)) return;
    const auto found = spare_.find(test);
    if (found.size() == 1) return spare_.assign(field, *found.front());
    for (const NamedColumn* column : found) spare_.report(*column, field);
  }

  bool names_stock(const NamedColumn& column) const {
    return words_[ColumnWord::kStock].found_in(column.words) && !words_[ColumnWord::kNotStock].found_in(column.words);
  }

  void choose_stock() {
    const auto warehouses =
        spare_.find([&](const NamedColumn& column) { return names_stock(column) && all_values(column, all_digits); });
    if (warehouses.size() < 2 || mapping_.covers(Field::kStock) || mapping_.covers(Field::kAvailability)) {
      return choose_only(Field::kStock, [&](const NamedColumn& column) {
        return names_stock(column) && !holds_flags(column) && holds_stock(column);
      });
    }
    // With a column for each warehouse, a product is sold out only if it is so in all.
    Rule rule{.kind = Rule::Kind::kFirst};
    Rule sold_out{.kind = Rule::Kind::kConstant, .text = "out_of_stock"};
    for (const NamedColumn* column : warehouses) {
      rule.parts.push_back({.kind = Rule::Kind::kConstant, .text = "in_stock", .when = {{.path = column->path}}});
      sold_out.when.push_back({.path = column->path, .is = {"0"}});
      spare_.take(*column);
    }
    rule.parts.push_back(std::move(sold_out));
    mapping_.rules[Field::kAvailability] = std::move(rule);
  }

  void choose_by_values() {
    using enum ColumnWord;
    const auto is_text = [&](const NamedColumn& column) { return column.is_called(words_[kDescription]); };
    choose_only(Field::kCurrency, [&](const NamedColumn& column) {
      return holds_currencies(column) && !words_[kInternal].found_in(column.words) &&
             !words_[kReference].found_in(column.words);
    });
    choose_only(Field::kCondition, [&](const NamedColumn& column) {
      const auto is_known = [](std::string_view text) { return read_condition(text) != Condition::kUnknown; };
      return column.is_called(words_[kPerhapsCondition]) ? any_value(column, is_known)
                                                         : !is_text(column) && holds_conditions(column);
    });
    choose_stock();
    choose_only(Field::kAvailability, [&](const NamedColumn& column) {
      return !is_text(column) && (holds_availability(column) || (names_stock(column) && holds_flags(column)));
    });
    choose_only(Field::kPricePer, [&](const NamedColumn& column) {
      return column.is_called(words_[kPerhapsPack]) && any_value(column, [](std::string_view text) {
               return has_digit(text) &&
                      (text.starts_with('/') || price_words(PriceWord::kPer).start(spaced_words(text)));
             });
    });
    choose_only(Field::kPackSize, [&](const NamedColumn& column) {
      const auto count = [](std::string_view text) { return read_pack({std::string(text)}).value_or(Pack{}).count; };
      return column.is_called(words_[kPerhapsPack]) &&
             any_value(column, [&](std::string_view text) { return count(text) > 1; });
    });
  }

  SpareColumns spare_;
  const WordLists& words_;
  config::Mapping& mapping_;
  const ColumnOptions& options_;
};

}  // namespace

ColumnChoice choose_columns(config::Mapping mapping, const std::vector<Column>& columns, const ColumnOptions& options) {
  ColumnChoice choice{std::move(mapping)};
  if (!columns.empty()) Chooser(choice, columns, options).run();
  return choice;
}

std::string list_names(const std::vector<Column>& columns) {
  std::vector<std::string> names;
  for (const Column& column : columns) {
    if (!column.name.empty() && names.size() < kNamesListedMax) names.push_back(quote(column.name));
  }
  return cat(join(names, ", "), names.size() == kNamesListedMax ? ", …" : "");
}

}  // namespace pb::worker
