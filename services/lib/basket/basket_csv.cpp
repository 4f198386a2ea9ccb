#include "services/lib/basket/basket_csv.h"

#include "common/infra/base/text.h"
#include "services/lib/search/csv_row.h"

namespace pb::basket {
namespace {

constexpr auto kItemColumns =
    std::to_array<std::string_view>({"retailer", "id", "title", "mpn", "order_quantity", "price", "goods", "currency",
                                     "extra_for", "url", "line", "ref", "wanted", "status", "detail"});
using ItemRow = std::array<std::string_view, kItemColumns.size()>;

std::vector<json::Value> elements_of(json::Value array) {
  std::vector<json::Value> elements;
  for (const json::Value element : array) elements.push_back(element);
  return elements;
}

std::string item_rows(const std::vector<json::Value>& listed, json::Value order) {
  std::string rows;
  for (const json::Value item : order["items"]) {
    const json::Value line = listed.at(static_cast<std::size_t>(item["line"].integer().value_or(0)));
    rows += search::csv_row(ItemRow{order["retailer"].text(), item["id"].text(), item["title"].text(),
                                    item["mpn"].text(), item["order_quantity"].text(), item["price"]["amount"].text(),
                                    item["goods"]["amount"].text(), item["goods"]["currency"].text(),
                                    item["extra_for"].text(), item["url"].text(), item["line"].text(),
                                    line["ref"].text(), line_label(line), "priced"});
  }
  return rows;
}

std::string row_without_item(std::string_view line, std::string_view ref, std::string_view wanted,
                             std::string_view status, std::string_view detail) {
  ItemRow row;
  const std::array last = {line, ref, wanted, status, detail};
  std::ranges::copy(last, row.end() - last.size());
  return search::csv_row(row);
}

}  // namespace

std::string line_label(json::Value line) {
  const std::string_view code = line["mpn"].present() || line["q"].present() ? line["mpn"].text() : line["gtin"].text();
  const std::string product = tidy(cat(line["brand"].text(), ' ', line["q"].text(), ' ', code));
  const std::string_view quantity = line["quantity"].text();
  return cat(quantity == "1" ? "" : cat(quantity, " x "), product, line["amount"].present() ? ", " : "",
             line["amount"].text());
}

std::string order_csv(json::Value result, json::Value order) {
  return search::csv_row(kItemColumns) + item_rows(elements_of(result["list"]["lines"]), order);
}

std::string basket_csv(json::Value result) {
  const std::vector<json::Value> listed = elements_of(result["list"]["lines"]);
  std::string table = search::csv_row(kItemColumns);
  for (const json::Value order : result["orders"]) table += item_rows(listed, order);
  std::size_t index = 0;
  for (const json::Value line : result["lines"]) {
    if (line["status"].text() != "priced") {
      table += row_without_item(cat(index), line["ref"].text(), line_label(listed.at(index)), line["status"].text(),
                                line["detail"].text());
    }
    ++index;
  }
  for (const json::Value row : result["skipped"]) {
    const std::string place = row["row"].present() ? cat("row ", row["row"].text(), ": ") : "";
    if (row["fault"].is_true())
      table += row_without_item("", "", row["text"].text(), "skipped", cat(place, row["reason"].text()));
  }
  return table;
}

}  // namespace pb::basket
