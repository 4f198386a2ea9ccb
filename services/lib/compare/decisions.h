#pragma once

#include <map>
#include <string>
#include <vector>

#include "common/infra/base/enum_names.h"
#include "common/infra/base/result.h"

namespace pb::compare {

enum class Ruling : std::uint8_t { kAccept, kReject };
inline constexpr auto kRulingNames = enum_names<Ruling>("accept", "reject");

// A person's word on whether a rival's offer is one of their own products.
struct Decision {
  Ruling ruling = Ruling::kAccept;
  std::string retailer;
  std::string offer_id;

  bool is_about(std::string_view other_retailer, std::string_view other_id) const;
};

// The decisions that were typed into an earlier report, and those that it carried.
class Decisions {
 public:
  // Takes a report as a spreadsheet may have saved it again: CSV with any separator, xlsx, ods or xls.
  static Result<Decisions> read(const std::string& path);

  const std::vector<Decision>& about(std::string_view product_id) const;

  // For a report's cell: "reject bolt 17; accept acme A%201".
  static std::string to_cell(const std::vector<Decision>& decisions);

 private:
  class Reader;

  std::map<std::string, std::vector<Decision>> by_product_;
};

}  // namespace pb::compare
