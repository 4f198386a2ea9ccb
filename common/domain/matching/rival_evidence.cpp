// The features that compare a candidate with the retailer's other candidates.

#include <cmath>

#include "common/domain/matching/evidence.h"

namespace pb::matching {
namespace {

// Each candidate is compared with only so many of the closest, so that the work grows with the list and no faster.
constexpr std::size_t kRivalsCompared = 10;
// Two titles that share this much of their weight are siblings: one product line, told apart by the rest.
constexpr double kSiblingShare = 0.55;
// Above this they are one product, listed twice.
constexpr double kTwinShare = 0.97;

bool has_word(const WeighedPair& pair, WordKey key) {
  return std::ranges::find(pair.offer, key, &WeighedWord::key) != pair.offer.end();
}

// How a candidate's title differs from a rival's.
struct Contrast {
  // The share of its weight that the rival has too.
  double common = 0;
  // Its rarest word that the rival lacks, among those that the query has and those that it does not.
  double own_shared = 0;
  double own_extra = 0;
  // The weight of the query's words that only it has, and that only the rival has.
  double ahead = 0;
  double behind = 0;
  double rarest_behind = 0;

  Contrast(const WeighedPair& own, const WeighedPair& rival) {
    double all = 0;
    for (const WeighedWord& word : own.offer) {
      all += word.weight;
      if (has_word(rival, word.key)) {
        common += word.weight;
      } else {
        double& rarest = word.shared > 0 ? own_shared : own_extra;
        rarest = std::max(rarest, word.weight);
      }
    }
    common = all > 0 ? common / all : 0;
    for (std::size_t at = 0; at < own.query.size(); ++at) {
      const double weight = own.query[at].weight;
      const bool has_it = own.query[at].shared > 0;
      if (has_it == (rival.query[at].shared > 0)) continue;
      (has_it ? ahead : behind) += weight;
      if (!has_it) rarest_behind = std::max(rarest_behind, weight);
    }
  }
};

// A word that all the closest candidates have tells none of them apart, however rare it is in the catalogue.
void weigh_locally(const Rival& own, std::span<const Rival> rivals) {
  struct Sums {
    double shared = 0;
    double alone = 0;
    double rarest_alone = 0;

    void add(const WeighedWord& word, std::ptrdiff_t holders) {
      const double weight = word.weight / std::sqrt(1 + static_cast<double>(holders));
      shared += weight * word.shared;
      alone += weight * (1 - word.shared);
      rarest_alone = std::max(rarest_alone, weight * (1 - word.shared));
    }
    double share() const { return shared > 0 ? shared / (shared + alone) : 0; }
  };
  const auto holders = [&](const auto& has_it) {
    return std::ranges::count_if(rivals,
                                 [&](const Rival& rival) { return rival.pair != own.pair && has_it(*rival.pair); });
  };
  Sums query;
  for (std::size_t at = 0; at < own.pair->query.size(); ++at) {
    const WeighedWord& word = own.pair->query[at];
    query.add(word,
              word.shared > 0 ? holders([&](const WeighedPair& other) { return other.query[at].shared > 0; }) : 0);
  }
  Sums offer;
  for (const WeighedWord& word : own.pair->offer) {
    offer.add(word, holders([&](const WeighedPair& other) { return has_word(other, word.key); }));
  }
  Evidence& evidence = *own.evidence;
  evidence.put(Feature::kLocalQueryShare, query.share());
  evidence.put(Feature::kLocalOfferShare, offer.share());
  evidence.put(Feature::kLocalShared, query.shared);
  evidence.put(Feature::kLocalExtra, offer.rarest_alone);
  evidence.put(Feature::kLocalSwapped, std::min(offer.alone, query.alone));
}

void weigh_against(const Rival& own, std::span<const Rival> rivals) {
  const WeighedPair& pair = *own.pair;
  Evidence& evidence = *own.evidence;
  double best_similarity = 0;
  double best_share = 0;
  double closer = 0;
  double peers = 0;
  double code_holders = 0;
  double least_ahead = evidence[Feature::kSharedWeight];
  for (const Rival& rival : rivals) {
    if (rival.pair == own.pair) continue;
    const Contrast contrast(pair, *rival.pair);
    if (contrast.common > kTwinShare && rival.pair->offer.size() == pair.offer.size()) continue;
    best_similarity = std::max(best_similarity, rival.pair->similarity);
    best_share = std::max(best_share, rival.pair->query_share);
    closer += rival.pair->similarity > pair.similarity ? 1 : 0;
    least_ahead = std::min(least_ahead, contrast.ahead);
    const double code_lead = evidence[Feature::kCodeAgreement] - (*rival.evidence)[Feature::kCodeAgreement];
    evidence.raise(Feature::kRivalHasCode, -code_lead);
    code_holders += code_lead <= 0 && evidence.shows(Feature::kCodeAgreement) ? 1 : 0;
    if (contrast.ahead == 0) {
      ++peers;
      evidence.raise(Feature::kRivalHasMore, contrast.behind);
      evidence.raise(Feature::kRivalHasLessExtra,
                     evidence[Feature::kExtraWeight] - (*rival.evidence)[Feature::kExtraWeight]);
    }
    if (contrast.common < kSiblingShare) continue;
    evidence.raise(Feature::kRivalHasMissing, contrast.rarest_behind);
    if (contrast.own_shared == 0) evidence.raise(Feature::kExtraTellsApart, contrast.own_extra);
    if (contrast.behind == 0) evidence.raise(Feature::kSharedTellsApart, contrast.own_shared);
  }
  evidence.put(Feature::kLead, pair.similarity - best_similarity);
  evidence.put(Feature::kShareLead, pair.query_share - best_share);
  evidence.put(Feature::kCloserRivals, closer);
  evidence.put(Feature::kCodeHolders, code_holders);
  evidence.put(Feature::kPeers, peers);
  evidence.put(Feature::kOnlyItHas, least_ahead);
}

}  // namespace

void weigh_rivals(std::span<const Rival> rivals) {
  const auto closest = rivals.first(std::min(rivals.size(), kRivalsCompared));
  for (const Rival& own : rivals) {
    weigh_locally(own, closest);
    weigh_against(own, closest);
  }
}

}  // namespace pb::matching
