#include "services/worker/reading/conversion.h"

#include <algorithm>

#include "common/domain/money/currency_signs.h"
#include "common/domain/offer/vocabulary.h"
#include "common/infra/base/limits.h"
#include "common/infra/base/text.h"
#include "common/infra/base/unicode.h"
#include "services/worker/reading/cell_values.h"
#include "services/worker/reading/price_fields.h"
#include "services/worker/reading/shipping_text.h"
#include "services/worker/reading/supply_text.h"

namespace pb::worker {
namespace {

constexpr std::int64_t kMinorDigitsMax = 8;

class Converter {
 public:
  // It fills in `into`, as an offer is too large to be moved about.
  Converter(const Record& record, const PriceContext& context, MarkEvidence& evidence, Converted& into)
      : record_(record), context_(context), evidence_(evidence), offer_(*into.offer), warnings_(into.warnings) {}

  Result<void> run(const std::string& base_url) {
    read_names(base_url);
    read_supply_and_condition();
    read_units();
    read_expiry();
    read_currency();
    if (!rejection_.empty()) return Error{std::move(rejection_)};
    if (auto priced = read_prices(record_, context_, basis_, evidence_, offer_, warnings_); !priced) return priced;
    // Prices in pence do not put shipping in pence.
    read_shipping(record_, {offer_.currency, context_.decimal_mark, std::max(context_.worth, Decimal(1))}, offer_,
                  warnings_);
    return {};
  }

 private:
  std::string_view text(Field field) const { return trim(record_[field].text); }
  void reject(std::string reason) {
    if (rejection_.empty()) rejection_ = std::move(reason);
  }
  void drop(Field field, std::string_view why) {
    warnings_.push_back(cat("dropped the ", kFieldNames[field], ": ", why));
  }

  std::string name(Field field, std::size_t bytes_max) {
    if (text(field).empty()) return {};
    if (!is_valid_utf8(text(field))) reject(cat("the ", kFieldNames[field], " is not valid UTF-8"));
    return tidy(clip(text(field), bytes_max));
  }

  void read_names(const std::string& base_url) {
    offer_.title = name(Field::kTitle, kTitleBytesMax);
    if (offer_.title.empty()) reject("no title");
    // Room is left for the number that makes a repeated id unique.
    offer_.id = name(Field::kId, kNameBytesMax - 16);
    for (const auto& [field, target] : {std::pair(Field::kBrand, &offer_.brand),
                                        {Field::kMpn, &offer_.mpn},
                                        {Field::kSeller, &offer_.seller},
                                        {Field::kCategory, &offer_.category},
                                        {Field::kContents, &offer_.contents}}) {
      if (!means_nothing(text(field))) *target = name(field, kNameBytesMax);
    }
    for (const auto& [field, target] : {std::pair(Field::kUrl, &offer_.url), {Field::kImage, &offer_.image}}) {
      if (is_valid_utf8(text(field))) *target = read_link(text(field), base_url, field == Field::kImage);
    }
    if (const std::string_view barcode = clip(text(Field::kGtin), kNameBytesMax); !means_nothing(barcode)) {
      offer_.gtin = read_barcode(barcode).value_or("");
      const bool was_rounded = contains(to_upper(barcode), "E+");
      if (offer_.gtin.empty()) {
        drop(Field::kGtin, cat(quote(barcode), was_rounded ? " was rounded by a spreadsheet; format the column as text"
                                                           : " is not a barcode with a valid check digit"));
      }
    }
  }

  void read_supply_and_condition() {
    const Cell& worded = record_[Field::kAvailability];
    // A bare 1 there means yes, and not one piece.
    const Stock stated = read_yes_or_no(worded.text) ? Stock{read_availability(worded.text)} : read_stock(worded, now_);
    const bool has_stock = !means_nothing(text(Field::kStock));
    const Stock counted = has_stock ? read_stock(record_[Field::kStock], now_) : Stock{};
    if (has_stock && counted.availability == Availability::kUnknown)
      drop(Field::kStock, quote(text(Field::kStock)) + " is not a number");
    const bool is_overruled =
        stated.availability == Availability::kInStock && counted.availability != Availability::kUnknown;
    offer_.availability =
        stated.availability == Availability::kUnknown || is_overruled ? counted.availability : stated.availability;
    offer_.stock = counted.count ? counted.count : stated.count;
    offer_.collection_only = worded.text.size() > 12 && means_collection_only(worded.text);
    read_remarks_in_title(offer_);
    if (!means_nothing(text(Field::kCondition))) offer_.condition = read_condition(text(Field::kCondition));
    offer_.from_price = read_yes_or_no(text(Field::kFromPrice)).value_or(false);
  }

  // Nothing for zero, which is how some feeds say "none".
  std::optional<Pack> quantity(Field field) {
    if (means_nothing(text(field))) return std::nullopt;
    auto pack = read_pack(record_[field]);
    if (pack && pack->count >= 0 && pack->count <= kQuantityMax) return pack->count == 0 ? std::nullopt : pack;
    const std::string why = quote(text(field)) + " is not a whole number";
    // Without any of the others, the offer would seem to cost what it does not.
    if (field == Field::kPackSize || field == Field::kMaxOrder) {
      drop(field, why);
    } else {
      reject(cat("the ", kFieldNames[field], ' ', why));
    }
    return std::nullopt;
  }

  std::optional<std::int64_t> count(Field field) {
    const auto pack = quantity(field);
    if (pack && !pack->contents.empty())
      reject(cat("the ", kFieldNames[field], ' ', quote(text(field)), " is no count"));
    return pack ? std::optional(pack->count) : std::nullopt;
  }

  void adopt(const Pack& pack) {
    // "500 g" or "box" leaves the count to the title.
    if (pack.count > 1 || (pack.contents.empty() && !pack.has_container)) offer_.pack_size = pack.count;
    if (offer_.contents.empty()) offer_.contents = pack.contents;
  }

  void read_units() {
    if (const auto pack = quantity(Field::kPackSize)) adopt(*pack);
    offer_.min_order = count(Field::kMinOrder).value_or(1);
    offer_.order_multiple = count(Field::kOrderMultiple).value_or(1);
    offer_.max_order = count(Field::kMaxOrder);
    const std::int64_t minor_digits = count(Field::kPriceDecimals).value_or(0);
    if (minor_digits > kMinorDigitsMax) return reject("the price_decimals are too many");
    basis_.minor_digits = static_cast<int>(minor_digits);
    read_price_unit();
  }

  void read_price_unit() {
    // The electrical trade prices each, per hundred or per thousand by these letters.
    if (const std::string_view letter = text(Field::kPricePer); is_one_of(letter, {"E", "C", "M"})) {
      basis_.per = letter == "E" ? 1 : letter == "C" ? 100 : 1000;
      return;
    }
    const auto unit = quantity(Field::kPricePer);
    if (!unit) return;
    if (unit->has_container) {
      // A price per "box of 100" buys the box, and not a piece out of it.
      adopt(*unit);
    } else if (unit->contents.empty()) {
      basis_.per = unit->count;
    } else {
      basis_.measure = fold(unit->contents.substr(unit->contents.starts_with("1 ") ? 2 : 0));
    }
  }

  void read_expiry() {
    if (means_nothing(text(Field::kExpirationDate))) return;
    offer_.expires_at = read_date(text(Field::kExpirationDate), DayEdge::kStart);
    if (!offer_.expires_at) drop(Field::kExpirationDate, quote(text(Field::kExpirationDate)) + " is not a clear date");
  }

  void read_currency() {
    if (means_nothing(text(Field::kCurrency))) return;
    const auto currency = denomination_of_sign(text(Field::kCurrency), context_.currency);
    if (currency) {
      context_.currency = currency->currency;
      context_.worth = currency->worth;
    } else {
      reject("the currency " + currency.error().message);
    }
  }

  const Record& record_;
  PriceContext context_;
  MarkEvidence& evidence_;
  Offer& offer_;
  std::vector<std::string>& warnings_;
  PriceBasis basis_;
  const UtcTime now_ = utc_now();
  std::string rejection_;
};

}  // namespace

Converted convert(const Record& record, const PriceContext& context, const std::string& base_url,
                  MarkEvidence& evidence) {
  Converted converted;
  const Result<void> read = Converter(record, context, evidence, converted).run(base_url);
  if (!read) converted = {read.error()};
  return converted;
}

}  // namespace pb::worker
