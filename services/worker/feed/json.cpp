#include "services/worker/feed/formats.h"
#include "services/worker/reading/json_item.h"
#include "services/worker/reading/source_error.h"

namespace pb::worker {
namespace {

constexpr std::size_t kLinesSampleBytes = 512 * kKiB;

bool is_one_product(std::string_view line, const config::Retailer& retailer) {
  const auto document = json::parse(line);
  if (!document || retailer.items) return false;
  const JsonItem item(document->root());
  const Layout layout(retailer.mapping, item.columns(), {});
  Record record;
  layout.fill(item, record);
  return !record[Field::kTitle].text.empty() && !record[Field::kPrice].text.empty();
}

bool is_json_lines(std::string_view sample, const config::Retailer& retailer) {
  const auto lines = split_any(sample, "\r\n");
  if (lines.empty() || !lines[0].starts_with('{')) return false;
  if (lines.size() == 1) return is_one_product(lines[0], retailer);
  return lines[0].ends_with('}') ? !lines[1].starts_with(',') && !lines[1].starts_with(']')
                                 : lines[1].starts_with('{') && !lines[0].ends_with('[') && !lines[0].ends_with(',');
}

}  // namespace

void read_json(Stream& text, OfferReader& offers) {
  const config::Retailer& retailer = offers.retailer();
  TreeReader tree(retailer);
  Record record;
  const auto add = [&](json::Value value, std::string where) {
    tree.fill(JsonItem(value), record);
    record.where = std::move(where);
    offers.add(record);
  };
  std::size_t number = 0;
  if (is_json_lines(text.peek(kLinesSampleBytes), retailer)) {
    offers.notes().format = "JSON Lines";
    for (std::string_view line = text.line(); !line.empty(); line = text.line()) {
      ++number;
      if (trim(line).empty()) continue;
      if (const auto document = json::parse(line)) {
        add(document->root(), cat("line ", number));
      } else {
        offers.notes().rejected.add(cat("line ", number), document.error().message);
        offers.notes().cut_off = !is_space(line.back());
      }
    }
  } else {
    offers.notes().format = "JSON";
    std::optional<std::string> pointer = retailer.items;
    if (pointer && !pointer->empty() && !pointer->starts_with('/')) pointer->insert(0, 1, '/');
    or_throw(
        json::for_each_element(text.rest(), pointer, [&](json::Value value) { add(value, cat("item ", ++number)); }));
  }
  tree.finish();
  offers.notes().mapping = tree.description();
  offers.notes().unread = tree.unread();
}

}  // namespace pb::worker
