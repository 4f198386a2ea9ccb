#include "services/worker/rejected_rows.h"

#include <algorithm>

#include "common/domain/matching/match.h"
#include "common/infra/base/unicode.h"

namespace pb::worker {

RejectedRows::RejectedRows(const matching::Lexicon& lexicon, const Notes::List& rejected) : titles_(lexicon) {
  for (const Notes::Note& note : rejected.kept) {
    if (note.title.empty() || !is_valid_utf8(note.title)) continue;
    titles_.add({.id = cat(reasons_.size()), .title = note.title, .price = Decimal(1)});
    reasons_.push_back(cat(note.where, ": ", note.reason));
  }
  titles_.seal();
}

std::string RejectedRows::remark_for(const Query& query) const {
  if (reasons_.empty()) return {};
  RetailerReply reply;
  titles_.search({query.q, query.gtin, query.mpn, query.brand}, reply);
  std::vector<std::size_t> rows;
  for (const Offer& offer : reply.offers) {
    const auto ground = offer.finding ? matching::ground_named(offer.finding->ground) : std::nullopt;
    if (ground && matching::Match::on(*ground).is_same_product())
      rows.push_back(static_cast<std::size_t>(parse_integer(offer.id).value()));
  }
  if (rows.empty()) return {};
  return cat(rows.size() == 1 ? "a matching row was" : cat(rows.size(), " matching rows were"), " rejected; ",
             reasons_.at(std::ranges::min(rows)));
}

}  // namespace pb::worker
