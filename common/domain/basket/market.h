#pragma once

#include "common/domain/basket/list.h"
#include "common/domain/ranking/rank.h"

namespace pb::basket {

// What one search for a line found.
struct Found {
  // 0 for the line's own product, and from 1 for its alternates.
  std::size_t product = 0;
  ranking::BuyerOptions buyer;
  ranking::Ranking ranking;
};

// An offer for a line. Its entry is costed as if nothing else were bought, or for its least order where the line alone
// is too small for the retailer's minimum or too large for the stock.
struct Choice {
  ranking::Entry entry;
  // How many of the line's units one sales unit gives; 0 if its contents are needed and not known.
  std::int64_t units = 0;
  bool accepted = false;
  // The line is pinned to other offers.
  bool passed_over = false;

  bool is_usable() const { return !entry.reason && units > 0 && !passed_over; }
};

struct MarketLine {
  // Pieces, or millionths of the unit of the line's amount.
  std::int64_t units = 1;
  // The usable ones first, and the cheapest of those first.
  std::vector<Choice> choices;
};

// The offers for all lines, with the buyer's decisions applied, costed for one country and one currency.
struct Market {
  Currency currency = kUsDollar;
  ranking::CostBasis basis;
  std::vector<MarketLine> lines;
  // The currencies of matches that could not be converted.
  std::vector<Currency> unconverted;
};

// `found` has the searches of each line. They and the rates must outlive the result.
Market open_market(std::span<const ListLine> lines, std::span<const std::vector<Found>> found,
                   const ranking::BuyerOptions& buyer, const Rates& rates);

// The units of MarketLine. Nothing if the line asks for more than a billion of anything, or for less than a millionth.
std::optional<std::int64_t> units_wanted(const ListLine& line);

// Cuts a reply to at most `most` offers, and keeps those that are likeliest to be bought or asked about. Returns
// whether it removed a match that can be bought.
bool cut_reply(ranking::JudgedReply& reply, const ListLine& line, std::size_t most);

// Equal for one offer in the replies to different searches.
std::string identity_of(const ranking::Entry& entry);

}  // namespace pb::basket
