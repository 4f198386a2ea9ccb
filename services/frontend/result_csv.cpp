#include "common/infra/base/text.h"
#include "services/frontend/result_writer.h"
#include "services/lib/search/csv_row.h"
#include "services/lib/search/offer_json.h"

namespace pb::frontend {
namespace {

constexpr auto kColumns = std::to_array<std::string_view>(
    {"rank",           "retailer",   "status",       "title",          "total",
     "currency",       "unit_price", "price",        "offer_currency", "pack_size",
     "order_quantity", "goods",      "tax",          "shipping",       "availability",
     "condition",      "caveats",    "reason",       "product",        "id",
     "seller",         "url",        "observed_at",  "detail",         "assumed_shipping",
     "assumed_tax",    "measure",    "measure_unit", "measure_price",  "match_score"});
constexpr auto kDetailColumn = static_cast<std::size_t>(std::ranges::find(kColumns, "detail") - kColumns.begin());
using Row = std::array<std::string, kColumns.size()>;

std::string amount_text(const std::optional<Decimal>& amount, Currency currency) {
  return amount ? Money{*amount, currency}.amount_text() : "";
}

Row row_of(const ranking::Entry& entry, std::string rank, const ranking::Ranking& ranking) {
  const Offer& offer = *entry.offer;
  const Currency currency = ranking.currency;
  const auto& cost = entry.cost;
  const auto line = cost ? cost->line : ranking::least_line(offer, entry.source->reply.terms, ranking.basis);
  return {std::move(rank),
          entry.source->retailer,
          "ok",
          offer.title,
          amount_text(entry.total, currency),
          std::string(currency.code()),
          amount_text(unit_price(entry, currency), currency),
          line ? amount_text(line->price, offer.currency) : "",
          std::string(offer.currency.code()),
          cat(entry.judgement->pack_size),
          cost ? cat(cost->line.quantity) : "",
          cost ? amount_text(cost->order.goods, offer.currency) : "",
          cost ? amount_text(cost->order.tax, offer.currency) : "",
          cost ? amount_text(cost->order.shipping, offer.currency) : "",
          std::string(kAvailabilityNames[offer.availability]),
          std::string(kConditionNames[entry.judgement->condition]),
          join(search::caveat_names(entry), " "),
          std::string(entry.reason ? ranking::kReasonNames[*entry.reason] : ""),
          cat('p', entry.product),
          offer.id,
          offer.seller,
          offer.url,
          format_utc(entry.observed_at()),
          std::string(entry.match.why),
          amount_text(entry.assumed_shipping, currency),
          amount_text(entry.assumed_tax, currency),
          entry.measure == nullptr ? "" : entry.measure->amount.to_string(),
          std::string(entry.measure == nullptr ? "" : kMeasureUnitNames[entry.measure->unit]),
          amount_text(measure_price(entry, currency), currency),
          search::match_score(entry.match)};
}

}  // namespace

std::string result_csv(const search::SearchResult& result, const Page& page) {
  const ranking::Ranking& ranking = result.ranking;
  std::string table = cat(join(kColumns, ","), "\r\n");
  std::size_t rank = page.offset;
  for (const ranking::Entry* entry : page.of(ranking.offers))
    table += search::csv_row(row_of(*entry, cat(++rank), ranking));
  for (const ranking::Entry* entry : page.of(ranking.others)) table += search::csv_row(row_of(*entry, "", ranking));
  for (std::size_t i = 0; i < result.reports.size(); ++i) {
    const search::RetailerReport& report = result.reports[i];
    if (report.status == Status::kOk && !report.partial) continue;
    Row row = {"", result.options.retailers()[i],
               std::string(report.partial ? "partial" : kStatusNames[report.status])};
    row[kDetailColumn] = report.detail;
    table += search::csv_row(row);
  }
  return table;
}

}  // namespace pb::frontend
