#include "common/domain/matching/judgement.h"

namespace pb::matching {

std::vector<Judgement> judge_reply(const Matcher& matcher, const RetailerReply& reply) {
  std::vector<Judgement> judgements;
  std::vector<Match> matches;
  judgements.reserve(reply.offers.size());
  matches.reserve(reply.offers.size());
  for (const Offer& offer : reply.offers) {
    const Title title = matcher.read(offer);
    matches.push_back(matcher.judge(offer, title, reply.found_by_gtin));
    const std::int64_t pack_size = pack_size_of(offer, title);
    judgements.push_back(
        {{}, {offer, title}, condition_of(offer, title), pack_size, matcher.query().pack == pack_size});
  }
  keep_likeliest(matches);
  for (std::size_t i = 0; i < matches.size(); ++i) judgements[i].match = matches[i];
  return judgements;
}

std::vector<Match> settle_matches(const Matcher&, std::span<const Judgement* const> judgements) {
  std::vector<Match> matches;
  matches.reserve(judgements.size());
  for (const Judgement* judgement : judgements) matches.push_back(judgement->match);
  return matches;
}

}  // namespace pb::matching
