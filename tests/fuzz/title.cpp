#include "common/domain/matching/judgement.h"
#include "common/domain/measure/contents.h"
#include "common/infra/base/limits.h"
#include "common/infra/base/text.h"
#include "common/infra/base/unicode.h"
#include "tests/fuzz/fuzz.h"

// The first line is a query. Each further line is an offer: its title, brand, part number and contents, with "|"
// between them.
void pb::fuzz(std::string_view input) {
  static const auto lexicon = matching::Lexicon::load();
  const auto lines = split_any(input, "\n");
  if (!is_valid_utf8(input) || lines.empty()) return;
  RetailerReply reply;
  for (const std::string_view line : std::span(lines).subspan(1)) {
    auto cells = split(clip(line, kTitleBytesMax), '|');
    cells.resize(4);
    if (cells[0].empty() || reply.offers.size() == kOffersPerReplyMax) continue;
    Offer& offer = reply.offers.emplace_back();
    offer.title = cells[0];
    offer.brand = cells[1];
    offer.mpn = cells[2];
    offer.contents = cells[3];
    offer.price = Decimal(std::ssize(reply.offers));
    for (const auto& measure : {read_contents(line), measure_of(offer)})
      require(!measure || measure->amount.is_positive());
  }
  const matching::Matcher matcher(*lexicon, {std::string(clip(lines.front(), kTitleBytesMax))});
  const std::vector<matching::Judgement> judgements = matching::judge_reply(matcher, reply);
  std::vector<const matching::Judgement*> all;
  all.reserve(judgements.size());
  for (const matching::Judgement& judgement : judgements) all.push_back(&judgement);
  require(matching::settle_matches(all).size() == reply.offers.size());
}
