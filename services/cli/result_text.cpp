#include "services/cli/result_text.h"

#include "common/infra/base/text.h"
#include "services/cli/table.h"

namespace pb::cli {
namespace {

using json::Value;

constexpr std::size_t kTitleWidth = 56;
constexpr std::size_t kOthersShown = 5;

std::string money(Value value) {
  return value.present() ? cat(value["amount"].text(), ' ', value["currency"].text()) : "";
}

std::string in_words(Value name) { return replace_all(name.text(), "_", " "); }

std::string notes(Value offer) {
  std::vector<std::string> parts;
  if (offer["order_quantity"].text() != "1") parts.push_back(cat("buy ", offer["order_quantity"].text()));
  if (offer["pack_size"].text() != "1") parts.push_back(cat("pack of ", offer["pack_size"].text()));
  if (offer["condition"].text() != "new") parts.push_back(in_words(offer["condition"]));
  for (const Value caveat : offer["caveats"]) parts.push_back(in_words(caveat));
  return join(parts, ", ");
}

std::string offers_text(Value result) {
  if (!result["best"].present()) return "No offer qualifies.\n";
  Table table(
      {{"Total", true}, {"Price", true}, {"Shipping", true}, {"Retailer"}, {"Title", false, kTitleWidth}, {"Notes"}});
  for (const Value offer : result["offers"]) {
    table.add({money(offer["total"]), money(offer["price"]), money(offer["shipping"]),
               std::string(offer["retailer"].text()), std::string(offer["title"].text()), notes(offer)});
  }
  const Value best = result["best"];
  return cat(
      table.render(), '\n',
      printable(trim(cat("Lowest: ", money(best["total"]), " at ", best["retailer"].text(), "  ", best["url"].text()))),
      '\n');
}

std::string others_text(Value result) {
  Table table({{"Set aside"}, {"Price", true}, {"Retailer"}, {"Title", false, kTitleWidth}});
  std::size_t shown = 0;
  for (const Value offer : result["others"]) {
    if (shown == kOthersShown) break;
    ++shown;
    table.add({in_words(offer["reason"]), money(offer["price"]), std::string(offer["retailer"].text()),
               std::string(offer["title"].text())});
  }
  if (shown == 0) return "";
  const auto more = result["other_count"].integer().value_or(0) - static_cast<std::int64_t>(shown);
  return cat('\n', table.render(), more > 0 ? cat("and ", more, " more\n") : "");
}

std::size_t count_retailers(Value result, std::string_view status) {
  std::size_t count = 0;
  for (const Value retailer : result["retailers"]) count += retailer["status"].text() == status ? 1U : 0U;
  return count;
}

std::string retailers_text(Value result) {
  std::string text =
      cat('\n', result["complete"].is_true() ? "" : "Incomplete: ", count_retailers(result, "ok"), " of ",
          result["retailers"].size(), " retailers answered in ", result["elapsed_ms"].integer().value_or(0), " ms.\n");
  for (const Value retailer : result["retailers"]) {
    const std::string_view detail = retailer["detail"].text();
    std::string state = retailer["status"].text() == "ok" ? "" : in_words(retailer["status"]);
    if (state.empty() && retailer["truncated"].is_true()) state = "had more offers than it sent";
    if (state.empty()) continue;
    text +=
        printable(cat("  ", retailer["name"].text(), ": ", state, detail.empty() ? "" : cat(" (", detail, ')'))) + '\n';
  }
  return text;
}

}  // namespace

std::string result_text(Value result) { return offers_text(result) + others_text(result) + retailers_text(result); }

std::string progress_text(Value update) {
  const std::size_t all = update["retailers"].size();
  const Value best = update["best"];
  return printable(cat(all - count_retailers(update, "pending"), " of ", all, " retailers",
                       best.present() ? cat(", lowest so far ", money(best["total"])) : ""));
}

}  // namespace pb::cli
