#pragma once

#include "common/domain/offer/offer.h"
#include "common/infra/json/json.h"
#include "common/infra/json/writer.h"
#include "services/lib/compare/decisions.h"

// Compares one of a shop's own products with the result of a search for it.
namespace pb::compare {

// In the order of the report.
enum class Standing : std::uint8_t { kUndercut, kLevel, kCheapest, kUncertain, kNotFound, kUnanswered };
inline constexpr auto kStandingNames =
    enum_names<Standing>("undercut", "level", "cheapest", "uncertain", "not_found", "unanswered");

struct Rival {
  std::string retailer;
  std::string id;
  std::string title;
  std::string url;
  std::string match_score;
  // In the own product's currency. Nothing if it could not be worked out.
  std::optional<Decimal> price;
};

// One row of the report. The own offer must outlive it.
struct Comparison {
  const Offer* own = nullptr;
  // With shipping where the catalogue states it.
  Money price;
  Standing standing = Standing::kUnanswered;
  std::optional<Rival> rival;
  std::vector<Decision> decisions;

  // The own price less the rival's.
  std::optional<Decimal> gap() const;
};

// Writes the product's search as an object for POST /v1/searches. The offer must have a price.
void write_search(json::Writer& out, const Offer& own, const std::vector<Decision>& decisions);

// `result` may be missing, or an error. `all_answered` is false if a retailer failed or was left out for failing.
Comparison compare(const Offer& own, json::Value result, bool all_answered, std::vector<Decision> decisions,
                   UtcTime now);

}  // namespace pb::compare
