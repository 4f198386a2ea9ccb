#include "common/domain/ranking/judged_reply.h"

#include "common/domain/measure/contents.h"
#include "common/domain/ranking/offer_filter.h"

namespace pb::ranking {
namespace {

// Offers are judged beside their siblings, so those that the filter removes go only afterwards.
void remove_filtered(JudgedReply& judged, const OfferFilter& filter) {
  std::vector<Offer>& offers = judged.reply.offers;
  std::size_t kept = 0;
  for (std::size_t i = 0; i < offers.size(); ++i) {
    if (!filter.keeps(offers[i])) continue;
    if (kept != i) {
      offers[kept] = std::move(offers[i]);
      std::swap(judged.judgements[kept], judged.judgements[i]);
    }
    ++kept;
  }
  offers.resize(kept);
  judged.judgements.resize(kept);
}

}  // namespace

std::shared_ptr<JudgedReply> judge(std::string retailer, RetailerReply reply, const matching::Matcher& matcher,
                                   const Filter& filter) {
  auto judged = std::make_shared<JudgedReply>();
  judged->retailer = std::move(retailer);
  judged->reply = std::move(reply);
  judged->received_count = judged->reply.offers.size();
  judged->judgements = matching::judge_reply(matcher, judged->reply);
  remove_filtered(*judged, OfferFilter(filter));
  judged->measures.reserve(judged->judgements.size());
  for (const Offer& offer : judged->reply.offers) judged->measures.push_back(measure_of(offer));
  return judged;
}

}  // namespace pb::ranking
