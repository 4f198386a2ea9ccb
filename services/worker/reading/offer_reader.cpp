#include "services/worker/reading/offer_reader.h"

#include <algorithm>
#include <utility>

#include "common/domain/money/numeral.h"
#include "common/domain/offer/vocabulary.h"
#include "common/infra/base/hash.h"
#include "services/worker/reading/source_error.h"

namespace pb::worker {
namespace {

// So many prices that agree settle the mark for the rest of the file.
constexpr std::size_t kProofsEnough = 50;
constexpr std::size_t kWaitingMax = 50'000;

// Combines values into one number, which is good only within this process.
class Digest {
 public:
  template <typename... Parts>
  void add(const Parts&... parts) {
    (add_one(parts), ...);
  }
  std::uint64_t value() const { return value_; }

 private:
  void mix(std::uint64_t part) {
    value_ = (value_ ^ part) * 0x9E3779B97F4A7C15U;
    value_ ^= value_ >> 32U;
  }
  void add_one(std::string_view text) { mix(text.empty() ? 1 : std::hash<std::string_view>{}(text)); }
  void add_one(std::int64_t number) { mix(static_cast<std::uint64_t>(number)); }
  void add_one(const Decimal& amount) { mix(amount.digest()); }
  void add_one(const Money& money) { add(money.amount, money.currency.code()); }
  void add_one(UtcTime time) { add_one(time.time_since_epoch().count()); }
  template <typename T>
  void add_one(const std::optional<T>& part) {
    mix(part ? 2 : 3);
    if (part) add_one(*part);
  }

  std::uint64_t value_ = 1;
};

// Equal for offers that say the same, however it was spelled.
std::uint64_t digest_of(const Offer& offer) {
  Digest digest;
  digest.add(offer.id, offer.title, offer.brand, offer.gtin, offer.mpn, offer.url, offer.image, offer.seller,
             offer.category, offer.contents, offer.currency.code(), offer.price, offer.order_fee, offer.tax_percent);
  digest.add(offer.stock, offer.pack_size, offer.min_order, offer.order_multiple, offer.max_order, offer.expires_at);
  digest.add(kAvailabilityNames[offer.availability], offer.condition ? kConditionNames[*offer.condition] : "",
             offer.from_price, offer.collection_only, offer.shipping_unreadable, offer.tax_included);
  if (offer.sale) digest.add(offer.sale->price, offer.sale->from, offer.sale->until);
  for (const PriceBreak& step : offer.breaks) digest.add(step.from_quantity, step.price);
  for (const ShippingRate& rate : offer.shipping) digest.add(rate.country, rate.cost, rate.free_from, rate.excluded);
  return digest.value();
}

}  // namespace

OfferReader::OfferReader(const config::Retailer& retailer, std::string base_url, OfferSink sink)
    : retailer_(retailer),
      base_url_(std::move(base_url)),
      sink_(std::move(sink)),
      context_{retailer.terms.currency, retailer.decimal_mark} {}

void OfferReader::add(const Record& record) {
  if (const std::string& skip = record[Field::kSkip].text; !skip.empty() && read_yes_or_no(skip).value_or(true)) return;
  if (notes_.offer_count + notes_.rejected.count >= kFeedRowsMax) {
    throw SourceError(cat("it has more than the limit of ", kFeedRowsMax, " rows"));
  }
  const std::size_t unsettled = evidence_.unsettled;
  Converted converted = convert(record, context_, base_url_, evidence_);
  if (waiting_.empty() && evidence_.unsettled == unsettled) {
    deliver(record, converted);
    return;
  }
  waiting_.push_back(record);
  const bool is_settled = evidence_.decimal_mark() != 0 && evidence_.points + evidence_.commas >= kProofsEnough;
  if (is_settled || waiting_.size() == kWaitingMax) release_waiting();
}

void OfferReader::add_sold_out(Record record) {
  release_waiting();
  record[Field::kPrice] = {"1", true};
  Converted converted = convert(record, {context_.currency.value_or(kUsDollar)}, base_url_, evidence_);
  if (converted.offer) converted.offer->price.reset();
  deliver(record, converted);
}

void OfferReader::note_number(std::string_view text) {
  if (text.empty() || text.size() > kNameBytesMax || numeral_length(text) != text.size()) return;
  const auto numeral = read_numeral(text);
  other_numbers_.points += numeral && numeral->proven_mark == '.' ? 1U : 0U;
  other_numbers_.commas += numeral && numeral->proven_mark == ',' ? 1U : 0U;
}

void OfferReader::assume_decimal_mark(char mark) {
  if (context_.decimal_mark == 0) context_.decimal_mark = mark;
}

void OfferReader::release_waiting() {
  if (waiting_.empty()) return;
  context_.decimal_mark = evidence_.decimal_mark();
  // Where no price shows the mark, the other columns may. Beside "649", however, "1.299" has no three decimals.
  if (evidence_.points + evidence_.commas + evidence_.whole_hundreds == 0)
    context_.decimal_mark = other_numbers_.decimal_mark();
  MarkEvidence counted_before;
  for (const Record& record : std::exchange(waiting_, {})) {
    Converted converted = convert(record, context_, base_url_, counted_before);
    deliver(record, converted);
  }
}

void OfferReader::deliver(const Record& record, Converted& converted) {
  if (!converted.offer) {
    notes_.rejected.add(record.where, converted.offer.error().message,
                        tidy(clip(record[Field::kTitle].text, kNameBytesMax)));
    return;
  }
  if (!digests_.insert(digest_of(*converted.offer)).second) return;
  for (std::string& warning : converted.warnings) notes_.warnings.add(record.where, std::move(warning));
  make_id_unique(*converted.offer);
  ++notes_.offer_count;
  sink_(std::move(*converted.offer));
}

void OfferReader::make_id_unique(Offer& offer) {
  if (offer.id.empty()) {
    // Nothing that changes from one copy to the next, as price, stock and a link's tracking do, goes into it.
    const std::string_view page = std::string_view(offer.url).substr(0, offer.url.find('?'));
    return derived_ids_.assign(
        offer, stable_hash(cat(offer.title, '\n', offer.brand, '\n', offer.gtin, '\n', offer.mpn, '\n', page, '\n',
                               offer.seller, '\n', offer.pack_size.value_or(1), '\n',
                               kConditionNames[offer.condition.value_or(Condition::kNew)])));
  }
  for (std::uint32_t seen = ++ids_[stable_hash(offer.id)]; seen > 1; seen = ++ids_[stable_hash(offer.id)]) {
    offer.id = cat(clip(offer.id, kNameBytesMax - 16), '#', seen);
  }
}

Notes OfferReader::finish() {
  release_waiting();
  notes_.id_corrections = derived_ids_.corrections();
  return std::move(notes_);
}

}  // namespace pb::worker
