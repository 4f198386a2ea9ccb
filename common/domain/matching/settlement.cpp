// The last step of matching, in which the best titles of all retailers put poorer ones in doubt.

#include <map>

#include "common/domain/matching/judgement.h"

namespace pb::matching {
namespace {

// An offer that adds words and costs less than this share of every plain one is taken for a part or an extra.
constexpr double kPriceShareMin = 0.6;
// Offers with an unreliable barcode are compared with so many others at most.
constexpr std::size_t kWitnessesMax = 64;

// What the matches of all retailers have, taken together.
class Field {
 public:
  explicit Field(std::span<const Judgement* const> judgements) {
    for (const Judgement* each : judgements) has_as_typed_ |= is_plain_match(*each) && !each->match.corrected_spelling;
    for (const Judgement* each : judgements) {
      if (each->match.is_same_product() && !is_overruled_correction(*each)) add(*each);
    }
  }

  std::optional<Ground> doubt_about(const Judgement& offer) const {
    const Relation& relation = offer.relation;
    if (relation.has_unreliable_barcode && !is_borne_out(offer)) return Ground::kBarcodeUnreliable;
    if (offer.match.verdict != Verdict::kTitle || offer.match.ground == Ground::kPartNumberInTitle) return std::nullopt;
    if (is_overruled_correction(offer)) return Ground::kFoundAsTyped;
    if (offer.match.ground == Ground::kQualifiedKind && has_unqualified_) return Ground::kPlainerTitle;
    if (relation.has_every_word && is_far_cheaper(offer)) return Ground::kCheapAddition;
    if (offer.match.ground == Ground::kSameCode) return std::nullopt;
    if (relation.lacks_size && has_size_) return Ground::kSizeUnstated;
    if (relation.lacks_first_word && has_every_word_) return Ground::kBrandUnstated;
    if ((relation.swaps_a_word && has_every_word_) || (relation.adds_variety && has_bare_title_))
      return Ground::kSibling;
    return std::nullopt;
  }

 private:
  static bool is_plain_match(const Judgement& offer) {
    return offer.match.is_same_product() && offer.relation.has_every_word && !offer.relation.swaps_a_word;
  }

  bool is_overruled_correction(const Judgement& offer) const {
    return has_as_typed_ && offer.match.corrected_spelling && offer.match.verdict == Verdict::kTitle;
  }

  void add(const Judgement& offer) {
    const Relation& relation = offer.relation;
    has_bare_title_ |= relation.is_exact || relation.is_bare;
    has_every_word_ |= is_plain_match(offer);
    has_size_ |= !relation.lacks_size;
    has_unqualified_ |= offer.match.ground != Ground::kQualifiedKind && offer.piece_price;
    if (offer.match.verdict == Verdict::kIdentifier) {
      (relation.has_unreliable_barcode ? unreliable_ : reliable_).push_back(&offer);
    }
    if (!is_plain_match(offer) || !relation.starts_as_asked || !offer.piece_price || offer.condition != Condition::kNew)
      return;
    const auto [amount, currency] = *offer.piece_price;
    double& lowest = lowest_price_.try_emplace({std::string(currency.code()), relation.addition}, amount).first->second;
    lowest = std::min(lowest, amount);
  }

  // Than the offers whose titles add less.
  bool is_far_cheaper(const Judgement& offer) const {
    const Addition addition = offer.relation.addition;
    if (addition == Addition::kNone || !offer.piece_price || offer.condition != Condition::kNew || offer.pack_size > 1)
      return false;
    const std::string currency(offer.piece_price->currency.code());
    const auto plainest = lowest_price_.lower_bound({currency, Addition::kNone});
    return plainest != lowest_price_.end() && plainest->first.first == currency && plainest->first.second < addition &&
           offer.piece_price->amount < kPriceShareMin * plainest->second;
  }

  // Its title must agree with that of an offer whose barcode can be trusted. With none, the offers of a barcode for
  // shops' own use must all agree, or nobody can tell which was meant.
  bool is_borne_out(const Judgement& offer) const {
    if (offer.relation.has_every_word) return true;
    const auto agrees = [&](const Judgement* other) { return offer.wording->same_product(*other->wording); };
    const auto first_of = [](const auto& all) { return std::span(all).first(std::min(all.size(), kWitnessesMax)); };
    if (!reliable_.empty()) return std::ranges::any_of(first_of(reliable_), agrees);
    return std::ranges::all_of(first_of(unreliable_), agrees);
  }

  bool has_as_typed_ = false;
  bool has_bare_title_ = false;
  bool has_every_word_ = false;
  bool has_size_ = false;
  bool has_unqualified_ = false;
  // Of a piece, by currency.
  std::map<std::pair<std::string, Addition>, double> lowest_price_;
  std::vector<const Judgement*> reliable_;
  std::vector<const Judgement*> unreliable_;
};

}  // namespace

std::vector<Match> settle_matches(std::span<const Judgement* const> judgements) {
  const Field field(judgements);
  std::vector<Match> matches;
  matches.reserve(judgements.size());
  for (const Judgement* judgement : judgements) {
    Match& match = matches.emplace_back(judgement->match);
    if (!match.is_same_product()) continue;
    if (const auto doubt = field.doubt_about(*judgement)) match.rest_on(*doubt);
  }
  return matches;
}

}  // namespace pb::matching
