#include "services/worker/reading/offer_reader.h"

#include <algorithm>
#include <utility>

#include "common/domain/offer/vocabulary.h"
#include "common/infra/base/hash.h"
#include "services/worker/reading/source_error.h"

namespace pb::worker {
namespace {

// So many prices that agree settle the mark for the rest of the file.
constexpr std::size_t kProofsEnough = 50;
constexpr std::size_t kWaitingMax = 50'000;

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
    deliver(record, std::move(converted));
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
  deliver(record, std::move(converted));
}

void OfferReader::release_waiting() {
  if (waiting_.empty()) return;
  context_.decimal_mark = evidence_.decimal_mark();
  MarkEvidence counted_before;
  for (const Record& record : std::exchange(waiting_, {}))
    deliver(record, convert(record, context_, base_url_, counted_before));
}

void OfferReader::deliver(const Record& record, Converted converted) {
  if (!converted.offer) {
    notes_.rejected.add(record.where, converted.offer.error().message);
    return;
  }
  for (std::string& warning : converted.warnings) notes_.warnings.add(record.where, std::move(warning));
  make_id_unique(*converted.offer);
  ++notes_.offer_count;
  sink_(std::move(*converted.offer));
}

void OfferReader::make_id_unique(Offer& offer) {
  if (offer.id.empty()) {
    // Nothing that changes from one copy to the next, as price, stock and a link's tracking do, goes into it.
    const std::string_view page = std::string_view(offer.url).substr(0, offer.url.find('?'));
    offer.id = to_hex(stable_hash(cat(offer.title, '\n', offer.brand, '\n', offer.gtin, '\n', offer.mpn, '\n', page,
                                      '\n', offer.seller, '\n', offer.pack_size.value_or(1), '\n',
                                      kConditionNames[offer.condition.value_or(Condition::kNew)])));
  }
  for (std::uint32_t seen = ++ids_[stable_hash(offer.id)]; seen > 1; seen = ++ids_[stable_hash(offer.id)]) {
    offer.id = cat(clip(offer.id, kNameBytesMax - 16), '#', seen);
  }
}

Notes OfferReader::finish() {
  release_waiting();
  return std::move(notes_);
}

}  // namespace pb::worker
