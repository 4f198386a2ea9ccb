#pragma once

#include "common/domain/ranking/rank.h"

namespace pb::ranking {

// Puts the ranking's offers and others in order, chooses its unit of measure, and numbers the products in that order.
void sort_ranking(Ranking& ranking, std::vector<Entry*> offers, std::vector<Entry*> others, const Filter& filter);

}  // namespace pb::ranking
