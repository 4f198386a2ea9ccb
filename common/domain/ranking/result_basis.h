#pragma once

#include <span>

#include "common/domain/ranking/entry.h"

// Chooses the one country and currency of a result, where the buyer named none.
namespace pb::ranking {

// The country that most matching retailers name in their rates or `ships_to`; empty if none does.
std::string commonest_country(std::span<const Entry> entries);

struct CurrencyChoice {
  Currency currency = kUsDollar;
  // As many retailers use another currency, which cannot be converted. Then no offer may win.
  bool is_tied = false;
};

// The entries must be costed.
CurrencyChoice choose_currency(std::span<const Entry> entries, const BuyerOptions& buyer, const Rates& rates);

}  // namespace pb::ranking
