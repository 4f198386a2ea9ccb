#pragma once

#include "common/domain/alerting/rules.h"
#include "common/infra/json/json.h"
#include "common/infra/json/writer.h"

namespace pb::store {

inline constexpr std::size_t kUrlsPerWatchMax = 20;
inline constexpr std::size_t kDecisionsPerWatchMax = 200;
inline constexpr Seconds kEveryMax = std::chrono::days(30);

struct OfferRef {
  std::string retailer;
  std::string id;
  bool operator==(const OfferRef&) const = default;
};

// A watch as its user wrote it. The HTTP API and the store hold it as the same JSON.
struct Definition {
  std::string name;
  // The parameters of GET /v1/search, and the object that they were given as.
  std::vector<std::pair<std::string, std::string>> search;
  std::string search_json = "{}";
  std::vector<std::string> urls;
  std::vector<OfferRef> accept;
  std::vector<OfferRef> reject;
  Seconds every = 6h;
  std::vector<std::string> channels;
  alerting::Rules alert;
  bool paused = false;

  // Whether `search` names a product, and not only how the pages' offers are costed.
  bool has_query() const;
};

struct BadField {
  std::string name;
  std::string detail;
};

// Replaces the fields of `base` that the object has. Null gives a field its default. The rules of `alert` are
// replaced one by one. Only the form is checked, not whether retailers and channels exist.
Result<Definition, BadField> read_definition(json::Value object, Definition base = {});

// Writes the members into an object that the caller has begun.
void write_definition(json::Writer& out, const Definition& definition);

}  // namespace pb::store
