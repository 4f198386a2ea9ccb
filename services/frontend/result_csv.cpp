#include "common/infra/base/text.h"
#include "services/frontend/result_writer.h"
#include "services/lib/search/offer_json.h"

namespace pb::frontend {
namespace {

constexpr std::array<std::string_view, 24> kColumns = {
    "rank",           "retailer",  "status",         "title", "total",  "currency", "unit_price",   "price",
    "offer_currency", "pack_size", "order_quantity", "goods", "tax",    "shipping", "availability", "condition",
    "caveats",        "reason",    "product",        "id",    "seller", "url",      "observed_at",  "detail"};
using Row = std::array<std::string, kColumns.size()>;

// A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first.
std::string cell(std::string_view text) {
  std::string safe = tidy(text);
  if (!safe.empty() && contains("=+-@", safe.substr(0, 1))) safe.insert(0, 1, '\'');
  // Where lists are separated by semicolons, a spreadsheet starts a new cell at one.
  for (const char* start : {"=", "+", "-", "@"}) safe = replace_all(safe, cat(';', start), cat(";'", start));
  return safe.find_first_of(",;\"") == std::string::npos ? safe : cat('"', replace_all(safe, "\"", "\"\""), '"');
}

void append(std::string& table, Row row) {
  for (std::string& text : row) text = cell(text);
  table += cat(join(row, ","), "\r\n");
}

Row row_of(const ranking::Entry& entry, std::string rank, Currency currency) {
  const ranking::Appraisal& appraisal = *entry.appraisal;
  const Offer& offer = appraisal.offer;
  const auto& cost = appraisal.cost;
  const auto amount = [&](const std::optional<Decimal>& value) {
    return value ? Money{*value, offer.currency}.amount_text() : "";
  };
  std::vector<std::string_view> caveats;
  for (const Caveat caveat : entry.caveats()) caveats.push_back(kCaveatNames[caveat]);
  return {std::move(rank),
          appraisal.retailer,
          "ok",
          offer.title,
          entry.total ? Money{*entry.total, currency}.amount_text() : "",
          std::string(currency.code()),
          entry.total ? search::unit_price(entry, currency).amount_text() : "",
          amount(cost ? cost->price : offer.price),
          std::string(offer.currency.code()),
          cat(appraisal.pack_size),
          cost ? cat(cost->order_quantity) : "",
          cost ? amount(cost->goods) : "",
          cost ? amount(cost->tax) : "",
          cost ? amount(cost->shipping) : "",
          std::string(kAvailabilityNames[offer.availability]),
          std::string(kConditionNames[appraisal.condition]),
          join(caveats, " "),
          std::string(entry.reason ? ranking::kReasonNames[*entry.reason] : ""),
          cat('p', entry.product),
          offer.id,
          offer.seller,
          offer.url,
          format_utc(appraisal.observed_at),
          std::string(appraisal.match.why)};
}

}  // namespace

std::string result_csv(const search::Gather& gather) {
  const ranking::Ranking ranking = gather.rank();
  std::string table = cat(join(kColumns, ","), "\r\n");
  for (std::size_t i = 0; i < ranking.offers.size(); ++i)
    append(table, row_of(ranking.offers[i], cat(i + 1), ranking.currency));
  for (const ranking::Entry& entry : ranking.others) append(table, row_of(entry, "", ranking.currency));
  for (std::size_t i = 0; i < gather.reports().size(); ++i) {
    const search::Gather::Report& report = gather.reports()[i];
    if (report.status == Status::kOk) continue;
    Row row = {"", gather.request().retailers[i], std::string(kStatusNames[report.status])};
    row.back() = report.detail;
    append(table, std::move(row));
  }
  return table;
}

}  // namespace pb::frontend
