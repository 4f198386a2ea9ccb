#pragma once

#include <map>
#include <optional>
#include <string_view>
#include <vector>

#include "common/infra/base/limits.h"
#include "common/infra/json/json.h"
#include "services/worker/reading/record.h"

namespace pb::worker {

// References let a small page describe any number of offers.
inline constexpr std::size_t kPageRecordsMax = 4 * kOffersPerReplyMax;

// Reads the properties of schema.org's objects in the many shapes that pages give them, and follows references by
// "@id". It lives while one page is read, on one thread. The documents must outlive it.
class SchemaGraph {
 public:
  explicit SchemaGraph(const std::vector<json::Document>& documents);

  // Every value of a property, whether it is repeated, a list or a reference.
  std::vector<json::Value> all(json::Value object, std::string_view key) const;
  json::Value first(json::Value object, std::string_view key) const;
  // Of an object such as a Brand, its name or address.
  Cell text(json::Value object, std::string_view key) const;
  // The member of an enumeration in lower case: "https://schema.org/SalePrice" gives "saleprice".
  std::string term(json::Value object, std::string_view key) const;
  std::optional<bool> flag(json::Value object, std::string_view key) const;
  bool is_a(json::Value object, std::string_view type) const;

 private:
  void note_ids(json::Value value);

  std::map<std::string_view, json::Value> ids_;
};

}  // namespace pb::worker
