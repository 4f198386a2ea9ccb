#include "common/domain/basket/limits.h"
#include "services/lib/basket/list_file.h"
#include "services/lib/basket/list_json.h"
#include "tests/fuzz/fuzz.h"

// The input is taken for a shopping list as text, as CSV and as JSON. A list that is given back as JSON must be
// accepted again, since users save it and send it anew.
void pb::fuzz(std::string_view input) {
  for (const char* type : {"text/plain", "text/csv"}) {
    const auto list = basket::read_list_file(input, type);
    if (!list) continue;
    require(list->lines.size() <= basket::kBasketLinesMax);
    for (const basket::ListLine& line : list->lines) require(line.quantity > 0);
  }
  const auto request = basket::read_list_json(input);
  if (!request) return;
  json::Writer out;
  basket::write_list_json(out, request->list, {});
  const auto again = basket::read_list_json(out.take());
  require(again && again->list.lines.size() == request->list.lines.size());
}
