#include "services/cli/basket_text.h"

#include "common/domain/money/money.h"
#include "common/infra/base/text.h"
#include "services/cli/table.h"
#include "services/lib/basket/basket_csv.h"

namespace pb::cli {
namespace {

using json::Value;

constexpr std::int64_t kProgressBarWidth = 30;
constexpr std::size_t kCandidatesShownMax = 3;

std::string amount_of(Value money) {
  return money.present() ? printable(cat(money["amount"].text(), ' ', money["currency"].text())) : "";
}

Decimal number_of(Value money) { return Decimal::parse(money["amount"].text()).value_or(Decimal()); }

std::string in_words(Value code) { return printable(replace_all(code.text(), "_", " ")); }

class BasketPrinter {
 public:
  explicit BasketPrinter(Value result)
      : result_(result),
        currency_(Currency::parse(result["currency"].text()).value_or(kUsDollar)),
        cost_(number_of(result["total"]) + number_of(result["assumed"])) {
    for (const Value line : result["list"]["lines"]) listed_.push_back(line);
    for (const Value line : result["lines"]) unpriced_ += line["status"].text() == "priced" ? 0U : 1U;
  }

  std::string print() {
    for (const Value order : result_["orders"]) print_order(order);
    print_unpriced();
    print_skipped();
    print_total();
    print_savings();
    print_failures();
    return std::move(text_);
  }

 private:
  std::string money(const Decimal& amount) const { return Money{amount, currency_}.to_string(); }

  std::string wanted(std::size_t line) const {
    const Value listed = listed_.at(line);
    return cat(listed["ref"].text(), listed["ref"].present() ? ": " : "", basket::line_label(listed));
  }

  void print_order(Value order) {
    Table table(
        {{"For", false, 36}, {"Buy", true}, {"Offer", false, 50}, {"Price", true}, {"Goods", true}, {"More for"}});
    for (const Value item : order["items"]) {
      table.add({wanted(static_cast<std::size_t>(item["line"].integer().value_or(0))),
                 std::string(item["order_quantity"].text()), std::string(item["title"].text()),
                 amount_of(item["price"]), amount_of(item["goods"]), in_words(item["extra_for"])});
    }
    text_ += cat(printable(order["retailer"].text()), ": ", amount_of(order["total"]), '\n', table.render(), "Goods ",
                 amount_of(order["goods"]));
    if (order["tax"].present()) text_ += ", tax " + amount_of(order["tax"]);
    text_ += order["shipping"].present() ? ", shipping " + amount_of(order["shipping"]) : ", shipping not stated";
    if (order["assumed_shipping"].present()) text_ += cat(" (", amount_of(order["assumed_shipping"]), " assumed)");
    if (order["assumed_tax"].present())
      text_ += cat(", tax not stated (", amount_of(order["assumed_tax"]), " assumed)");
    if (order["to_free_shipping"].present())
      text_ += cat("; ", amount_of(order["to_free_shipping"]), " more ships free");
    for (const Value caveat : order["caveats"]) {
      if (!is_one_of(caveat.text(), {"shipping_unknown", "tax_unknown"})) text_ += "; " + in_words(caveat);
    }
    text_ += ".\n\n";
  }

  void print_unpriced() {
    Table table({{"Not bought", false, 36}, {"Status"}, {"Detail", false, 100}});
    std::size_t index = 0;
    for (const Value line : result_["lines"]) {
      const std::string label = wanted(index++);
      if (line["status"].text() == "priced") continue;
      table.add({label, in_words(line["status"]), std::string(line["detail"].text())});
      std::size_t shown = 0;
      for (const Value choice : line["choices"]) {
        if (choice["reason"].text() != "uncertain_match" || ++shown > kCandidatesShownMax) continue;
        table.add({"", "",
                   cat("perhaps ", choice["title"].text(), " (", choice["retailer"].text(), ", id ",
                       choice["id"].text(), ')')});
      }
    }
    if (unpriced_ > 0) text_ += table.render() + '\n';
  }

  void print_skipped() {
    Table table({{"Row", true}, {"Left out", false, 40}, {"Because"}});
    for (const Value row : result_["skipped"])
      table.add({std::string(row["row"].text()), std::string(row["text"].text()), std::string(row["reason"].text())});
    if (!result_["skipped"].empty()) text_ += table.render() + '\n';
  }

  void print_total() {
    const std::size_t orders = result_["orders"].size();
    text_ += cat("Total ", amount_of(result_["total"]), " for ", listed_.size() - unpriced_, " of ", listed_.size(),
                 listed_.size() == 1 ? " line" : " lines", ", in ", orders, orders == 1 ? " order" : " orders");
    if (result_["assumed"].present())
      text_ += cat(", and perhaps ", amount_of(result_["assumed"]), " that is not stated");
    text_ += ".\n";
    if (orders == 0) return;
    if (result_["proven"].is_true()) {
      text_ += "No cheaper plan exists among these offers.\n";
    } else if (result_["lower_bound"].present()) {
      text_ += cat("No plan saves more than a further ", money(cost_ - number_of(result_["lower_bound"])), ".\n");
    }
  }

  void print_savings() {
    if (result_["orders"].empty()) return;
    const Value compared = result_["compared"];
    const Decimal each = number_of(compared["cheapest_each"]) + number_of(compared["cheapest_each_assumed"]);
    if (each > cost_) text_ += cat("It saves ", money(each - cost_), " over the cheapest offer for each line.\n");
    for (const Value single : compared["single"]) {
      const Decimal alone = number_of(single["total"]) + number_of(single["assumed"]);
      if (single["missing"].size() == unpriced_ && alone > cost_)
        text_ += cat("It saves ", money(alone - cost_), " over ", printable(single["retailer"].text()), " alone.\n");
    }
  }

  void print_failures() {
    for (const Value retailer : result_["retailers"]) {
      if (retailer["answered"].text() == retailer["asked"].text()) continue;
      text_ += printable(cat(retailer["name"].text(), " answered ", retailer["answered"].text(), " of ",
                             retailer["asked"].text(), " searches: ", retailer["detail"].text())) +
               '\n';
    }
    if (result_["detail"].present()) text_ += printable(result_["detail"].text()) + '\n';
  }

  const Value result_;
  const Currency currency_;
  // With what is assumed.
  const Decimal cost_;
  std::vector<Value> listed_;
  std::size_t unpriced_ = 0;
  std::string text_;
};

}  // namespace

std::string basket_text(Value result) { return BasketPrinter(result).print(); }

std::string basket_progress_text(Value progress) {
  const std::int64_t count = std::clamp<std::int64_t>(progress["count"].integer().value_or(1), 1, INT32_MAX);
  const std::int64_t done = std::clamp<std::int64_t>(progress["done"].integer().value_or(0), 0, count);
  const auto filled = static_cast<std::size_t>(kProgressBarWidth * done / count);
  return cat('[', std::string(filled, '#'), std::string(kProgressBarWidth - filled, '.'), "] ",
             progress["stage"].text() == "planning" ? "planning the orders" : cat(done, " of ", count, " searched"));
}

}  // namespace pb::cli
