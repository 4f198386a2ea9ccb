#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "common/domain/offer/query.h"

namespace pb::fitting {

// One shop's titles, another shop's catalogue, and labels that say which of them are one product.
struct Benchmark {
  struct Question {
    Query query;
    // The labelled pairs, by the offer's id.
    std::map<std::string, bool> labels;
    // The ids of all offers that are known to match.
    std::set<std::string> matches;
  };
  std::string name;
  std::vector<Question> questions;
  std::vector<Offer> catalogue;
};

// Reads queries.csv and catalogue.csv (id, title, brand, mpn, price) and pairs.csv (query, offer, match) from `folder`.
// An optional more-matches.csv has further pairs that match. Throws std::runtime_error.
Benchmark read_benchmark(const std::string& folder);

// Reads a file of the form of catalogue.csv, with an optional category as its sixth column. A row without a price costs
// 100. Throws std::runtime_error.
std::vector<Offer> read_catalogue(const std::string& path);

}  // namespace pb::fitting
