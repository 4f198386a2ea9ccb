#include "services/lib/compare/report.h"

#include "common/infra/tables/xlsx_writer.h"
#include "services/lib/search/csv_row.h"

namespace pb::compare {
namespace {

using tables::Cell;
using tables::Row;

constexpr auto kReportColumns = std::to_array<std::string_view>(
    {"id", "title", "price", "status", "gap", "gap_percent", "retailer", "offer_id", "offer_title", "offer_price",
     "url", "match_score", "decision", "earlier_decisions"});

Row row_of(const Comparison& comparison) {
  const auto amount = [&](const std::optional<Decimal>& value) {
    return Cell{value ? Money{*value, comparison.price.currency}.amount_text() : "", true};
  };
  const Rival rival = comparison.rival.value_or(Rival{});
  const auto gap = comparison.gap();
  const Decimal& price = comparison.price.amount;
  std::vector<Decision> earlier;
  std::string_view decision;
  for (const Decision& each : comparison.decisions) {
    if (each.is_about(rival.retailer, rival.id)) {
      decision = kRulingNames[each.ruling];
    } else {
      earlier.push_back(each);
    }
  }
  return {{{comparison.own->id},
           {comparison.own->title},
           amount(price),
           {std::string(kStandingNames[comparison.standing])},
           amount(gap),
           {gap && price.is_positive() ? (*gap * Decimal(100)).divided_by(price, 1).to_string(1) : "", true},
           {rival.retailer},
           {rival.id},
           {rival.title},
           amount(rival.price),
           {rival.url},
           {rival.match_score, true},
           {std::string(decision)},
           {Decisions::to_cell(earlier)}}};
}

std::string as_csv(std::span<const Row> rows) {
  std::string text;
  for (const Row& row : rows) {
    for (const Cell& cell : row.cells)
      text.append(cell.numeric ? cell.text : search::csv_cell(cell.text)).push_back(',');
    text.pop_back();
    text += "\r\n";
  }
  return text;
}

}  // namespace

Result<std::string> write_report(std::vector<Comparison> comparisons, ReportFormat format) {
  std::ranges::stable_sort(comparisons, [](const Comparison& a, const Comparison& b) {
    return a.standing == b.standing ? a.gap() > b.gap() : a.standing < b.standing;
  });
  std::vector<Row> rows(1);
  for (const std::string_view name : kReportColumns) rows.front().cells.push_back({std::string(name)});
  std::ranges::transform(comparisons, std::back_inserter(rows), row_of);
  const bool has_earlier =
      std::any_of(rows.begin() + 1, rows.end(), [](const Row& row) { return !row.cells.back().text.empty(); });
  for (Row& row : rows) row.cells.resize(kReportColumns.size() - (has_earlier ? 0 : 1));
  return format == ReportFormat::kXlsx ? tables::write_xlsx(rows) : as_csv(rows);
}

}  // namespace pb::compare
