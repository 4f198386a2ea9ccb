#pragma once

#include "common/domain/ranking/rank.h"

// Views of a ranking for browsing. They point into it.
namespace pb::ranking {

struct Product {
  // The first of its offers in the ranking's order.
  const Entry* first = nullptr;
  // The one with the lowest total, counting what is assumed.
  const Entry* lowest = nullptr;
  // The offer that lends the product its title and handle. Prices play no part in choosing it.
  const Entry* described_by = nullptr;
  std::string_view image;
  std::size_t offer_count = 0;
};

// In the order of the ranking's offers.
std::vector<Product> products_of(const Ranking& ranking);

// The parameters of a search for just this product.
std::vector<std::pair<std::string_view, std::string>> handle_of(const Product& product);

// How many of the ranking's offers have each value of a field, the commonest first. Letter case makes no difference.
std::vector<std::pair<std::string_view, std::size_t>> count_by(const Ranking& ranking, std::string Offer::* field);

}  // namespace pb::ranking
