#include "common/domain/offer/column_words.h"

#include <vector>

#include "common/domain/offer/data.h"

namespace pb {

const WordLists& built_in_column_words() {
  static const auto sections = [] {
    std::vector<std::string_view> names(kFieldNames.all.begin(), kFieldNames.all.end());
    names.insert(names.end(), {"perhaps title", "description", "perhaps pack", "perhaps condition", "perhaps shipping",
                               "active",        "price word",  "price name",   "about price",       "final",
                               "selling",       "regular",     "reference",    "internal",          "sale",
                               "measure word",  "start",       "end",          "discount word",     "surcharge word",
                               "stock word",    "not stock"});
    return names;
  }();
  static const WordLists lists(sections, offer_data(), "columns-");
  return lists;
}

}  // namespace pb
