#pragma once

#include <optional>
#include <string>
#include <vector>

#include "common/config/mapping.h"
#include "common/domain/offer/retailer_reply.h"
#include "services/worker/reading/column.h"

namespace pb::worker {

struct ColumnOptions {
  std::optional<Currency> currency;
  // As the retailer's settings say.
  bool prices_are_net = false;
  // A price list often has no name but its "Description". In a product feed that is a long text.
  bool description_may_be_title = false;
  // A known format has said all that its columns mean, apart from those with usual names.
  bool is_known_format = false;

  static ColumnOptions of(const Terms& terms) {
    return {terms.currency, terms.prices_are_net || terms.add_tax_percent};
  }
};

// A mapping, completed with the columns that it left out.
struct ColumnChoice {
  config::Mapping mapping;
  // These may hold a rate or a threshold for each country.
  std::vector<Column> shipping;
  std::vector<Column> free_shipping_from;
  std::vector<UnreadColumn> unread;
  // Where several columns could be the price, a message that asks the user to choose.
  std::string doubt;
};

ColumnChoice choose_columns(config::Mapping mapping, const std::vector<Column>& columns, const ColumnOptions& options);

// "\"Name\", \"Price\"", for a message.
std::string list_names(const std::vector<Column>& columns);

}  // namespace pb::worker
