#include "services/lib/compare/decisions.h"

#include "common/infra/base/encoding.h"
#include "common/infra/base/unicode.h"
#include "common/infra/http/url.h"
#include "common/infra/tables/csv.h"
#include "common/infra/tables/workbook.h"

namespace pb::compare {
namespace {

using tables::Row;

// An ID as it stays after a trip through a spreadsheet, which may keep the apostrophe that guarded it, and drops the
// leading zeros of a number.
std::string lasting_form(std::string_view id) {
  std::string form = replace_all(tidy(id), ";'", ";");
  if (form.starts_with('\'')) form.erase(0, 1);
  if (all_digits(form)) form.erase(0, std::min(form.find_first_not_of('0'), form.size() - 1));
  return form;
}

std::optional<std::size_t> column_of(const Row& header, std::string_view name) {
  const auto found =
      std::ranges::find(header.cells, name_key(name), [](const auto& cell) { return name_key(cell.text); });
  if (found == header.cells.end()) return std::nullopt;
  return static_cast<std::size_t>(found - header.cells.begin());
}

bool is_report_header(const Row& row) {
  return std::ranges::all_of(std::array{"id", "retailer", "offer_id", "decision"},
                             [&](const char* name) { return column_of(row, name).has_value(); });
}

}  // namespace

bool Decision::is_about(std::string_view other_retailer, std::string_view other_id) const {
  return lasting_form(retailer) == lasting_form(other_retailer) && lasting_form(offer_id) == lasting_form(other_id);
}

// Takes a report's rows in turn. Throws ReadError.
class Decisions::Reader {
 public:
  void take(const Row& row) {
    if (!columns_) {
      if (is_report_header(row)) {
        columns_ = {column_of(row, "id"), column_of(row, "retailer"), column_of(row, "offer_id"),
                    column_of(row, "decision"), column_of(row, "earlier_decisions")};
      }
      return;
    }
    const auto cell = [&](const std::optional<std::size_t>& column) {
      return column && *column < row.cells.size() ? trim(row.cells[*column].text) : std::string_view{};
    };
    const auto [id, retailer, offer_id, decision, earlier] = *columns_;
    for (const std::string_view entry : split_any(cell(earlier), ";")) {
      const auto words = split_any(entry, " ");
      if (words.size() != 3) throw ReadError(cat("row ", row.number, ": `earlier_decisions` has ", quote(entry)));
      add(row, cell(id), words[0], words[1], http::percent_decode(words[2]));
    }
    if (!cell(decision).empty()) add(row, cell(id), cell(decision), cell(retailer), cell(offer_id));
  }

  Decisions finish() {
    if (!columns_) throw ReadError("it is no report: no row has the headers id, retailer, offer_id and decision");
    return std::move(decisions_);
  }

 private:
  void add(const Row& row, std::string_view id, std::string_view word, std::string_view retailer,
           std::string_view offer_id) {
    const auto ruling = kRulingNames.find(to_lower(word));
    if (!ruling) throw ReadError(cat("row ", row.number, ": the decision ", quote(word), " must be accept or reject"));
    if (id.empty() || retailer.empty() || offer_id.empty())
      throw ReadError(cat("row ", row.number, " has a decision, but lacks its id, retailer or offer_id"));
    std::vector<Decision>& all = decisions_.by_product_[lasting_form(id)];
    std::erase_if(all, [&](const Decision& old) { return old.is_about(retailer, offer_id); });
    all.push_back({*ruling, std::string(retailer), std::string(offer_id)});
  }

  std::optional<std::array<std::optional<std::size_t>, 5>> columns_;
  Decisions decisions_;
};

Result<Decisions> Decisions::read(const std::string& path) {
  try {
    Reader reader;
    const tables::Package package(path);
    if (const auto workbook = tables::open_workbook(package)) {
      for (const std::size_t sheet : workbook->find_sheets("1"))
        workbook->for_each_row(sheet, [&](const Row& row) { reader.take(row); });
    } else {
      Stream text = decode_stream(package.open_content(), "");
      tables::for_each_csv_row(text, tables::find_separator(text, is_report_header),
                               [&](const Row& row, tables::RowEnd /*end*/) { reader.take(row); });
    }
    return reader.finish();
  } catch (const ReadError& error) {
    return Error{cat(path, ": ", error.what())};
  }
}

const std::vector<Decision>& Decisions::about(std::string_view product_id) const {
  static const std::vector<Decision> none;
  const auto found = by_product_.find(lasting_form(product_id));
  return found == by_product_.end() ? none : found->second;
}

std::string Decisions::to_cell(const std::vector<Decision>& decisions) {
  std::vector<std::string> entries;
  entries.reserve(decisions.size());
  for (const Decision& each : decisions)
    entries.push_back(cat(kRulingNames[each.ruling], ' ', each.retailer, ' ', http::percent_encode(each.offer_id)));
  return join(entries, "; ");
}

}  // namespace pb::compare
