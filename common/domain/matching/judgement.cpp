#include "common/domain/matching/judgement.h"

#include <cmath>

#include "common/domain/matching/candidates.h"

namespace pb::matching {
namespace {

constexpr double kMilli = 1000;

bool has_known_finding(const Offer& offer) { return offer.finding && ground_named(offer.finding->ground); }

Judgement adopt_finding(const Matcher& matcher, const Offer& offer) {
  const Finding& finding = *offer.finding;
  Match match = Match::on(*ground_named(finding.ground));
  if (finding.log_odds_milli) match.score = static_cast<double>(*finding.log_odds_milli) / kMilli;
  match.corrected_spelling = finding.corrected_spelling;
  // In the second round of a search by barcode, the worker was told only the title.
  if (const auto ground = matcher.rule_on_barcode(offer)) match = Match::on(*ground);
  const Title title = matcher.read(offer);
  Comparison comparison(matcher.query(), title);
  if (finding.corrected_spelling) comparison.correct(matcher.unknown_words({}));
  return judgement_of(matcher, offer, comparison, match);
}

}  // namespace

Judgement judgement_of(const Matcher& matcher, const Offer& offer, const Comparison& comparison, const Match& match) {
  const Title& title = comparison.offer.title;
  const std::int64_t pack_size = pack_size_of(offer, title);
  Judgement judgement{match, {offer, title}, condition_of(offer, title), pack_size, matcher.query().pack == pack_size};
  judgement.relation = Relation(comparison, matcher.query().pack && !judgement.pack_is_asked_for);
  judgement.relation.has_unreliable_barcode =
      match.ground == Ground::kSameBarcode && (offer.identifier_ambiguous || is_for_own_use(matcher.gtin()));
  if (match.verdict == Verdict::kIdentifier) judgement.wording = std::make_shared<Fingerprint>(Offer{}, title);
  judgement.seller = stable_hash(offer.seller);
  if (offer.can_be_bought()) {
    judgement.piece_price = {offer.price->approximate() / static_cast<double>(pack_size), offer.currency};
  }
  return judgement;
}

Finding finding_of(const Match& match) {
  Finding finding{.ground = std::string(name_of(match.ground)), .corrected_spelling = match.corrected_spelling};
  if (match.score) finding.log_odds_milli = std::llround(*match.score * kMilli);
  return finding;
}

std::vector<Judgement> judge_reply(const Matcher& matcher, const RetailerReply& reply) {
  if (std::ranges::all_of(reply.offers, has_known_finding)) {
    std::vector<Judgement> judgements;
    judgements.reserve(reply.offers.size());
    for (const Offer& offer : reply.offers) judgements.push_back(adopt_finding(matcher, offer));
    return judgements;
  }
  Candidates candidates(matcher, nullptr, reply.found_by_gtin);
  for (const Offer& offer : reply.offers) candidates.add(offer);
  return candidates.judge();
}

}  // namespace pb::matching
