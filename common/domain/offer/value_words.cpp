#include "common/domain/offer/value_words.h"

#include "common/domain/offer/data.h"
#include "common/infra/base/enum_names.h"

namespace pb {

const Phrases& value_words(ValueWord section) {
  static constexpr auto kSections = enum_names<ValueWord>(
      "yes", "no", "preorder", "backorder", "sold out", "in stock", "from stock", "nothing left", "negation", "later",
      "time", "long time", "fewer than", "more than", "preorder in title", "new", "used", "refurbished", "free",
      "shipping", "threshold", "collection", "only", "no delivery", "container", "pack filler", "count", "total");
  static const WordLists lists(kSections.all, offer_data(), "values-");
  return lists[section];
}

}  // namespace pb
