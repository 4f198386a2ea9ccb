#include "services/worker/feed/overrides.h"

#include <filesystem>

#include "common/domain/offer/column_words.h"
#include "common/domain/offer/vocabulary.h"
#include "common/infra/base/encoding.h"
#include "common/infra/base/unicode.h"
#include "common/infra/tables/csv.h"
#include "common/infra/tables/workbook.h"
#include "services/worker/feed/override_fields.h"
#include "services/worker/reading/source_error.h"

namespace pb::worker {
namespace {

// Punctuation stays, since "1.5 l" is not "15 l".
std::string title_key(std::string_view title) { return tidy(fold(title)); }

std::string without_number(std::string_view id) { return std::string(id.substr(0, id.rfind('#'))); }

std::optional<Field> override_column(std::string_view heading) {
  const std::string key = name_key(heading);
  if (key == "size") return Field::kContents;
  std::vector<Field> fields{Field::kId, Field::kSkip};
  std::ranges::copy(replaceable_fields(), std::back_inserter(fields));
  auto found = std::ranges::find(fields, key, [](Field field) { return name_key(kFieldNames[field]); });
  if (found == fields.end())
    found = std::ranges::find_if(fields, [&](Field field) { return built_in_column_words()[field].hold(key); });
  return found == fields.end() ? std::nullopt : std::optional(*found);
}

// It has a column that names offers, and one more.
bool is_overrides_header(const tables::Row& row) {
  std::vector<Field> fields;
  for (const Cell& cell : row.cells) {
    if (const auto field = override_column(cell.text)) fields.push_back(*field);
  }
  return fields.size() >= 2 && (has(fields, Field::kId) || has(fields, Field::kTitle));
}

}  // namespace

class Overrides::TableVisitor {
 public:
  TableVisitor(Overrides& overrides, std::string file_name) : overrides_(overrides), file_name_(std::move(file_name)) {}

  bool has_header() const { return !columns_.empty(); }

  void visit(const tables::Row& row, bool may_have_notes_beside) {
    if (row.is_blank()) return;
    const std::string where = cat(file_name_, ", row ", row.number);
    if (!has_header()) {
      if (row.number <= tables::kRowsAboveHeaderMax && is_overrides_header(row)) read_header(row, where);
      return;
    }
    const auto beyond = std::span(row.cells).subspan(std::min(columns_.size(), row.cells.size()));
    if (!may_have_notes_beside &&
        std::ranges::any_of(beyond, [](const Cell& cell) { return !trim(cell.text).empty(); })) {
      overrides_.warnings_.add(where, "it has more cells than the header; put a value with a separator in quotes");
    } else {
      read_row(row, where);
    }
  }

 private:
  void read_header(const tables::Row& row, const std::string& where) {
    for (const Cell& cell : row.cells) {
      const auto field = override_column(cell.text);
      if (field && has(columns_, field)) throw ReadError(cat("two columns give the ", kFieldNames[*field]));
      if (!field && !is_one_of(name_key(cell.text), {"", "note", "notes", "comment", "comments", "remark", "remarks"}))
        overrides_.warnings_.add(where, cat("the column ", quote(cell.text), " names no field that can be replaced"));
      columns_.push_back(field);
    }
  }

  std::string text_in(const tables::Row& row, Field field) const {
    const auto at = static_cast<std::size_t>(std::ranges::find(columns_, field) - columns_.begin());
    return at < std::min(columns_.size(), row.cells.size()) ? tidy(row.cells[at].text) : "";
  }

  void read_row(const tables::Row& row, const std::string& where) {
    const std::string id = text_in(row, Field::kId);
    const std::string title = text_in(row, Field::kTitle);
    if (id.empty() && title.empty()) return overrides_.warnings_.add(where, "it has neither an id nor a title");
    const std::size_t position = overrides_.rows_.size();
    if (position == kOverrideRowsMax) throw ReadError(cat("it has more than the limit of ", kOverrideRowsMax, " rows"));
    Row& kept = overrides_.rows_.emplace_back(Row{.where = where});
    for (std::size_t at = 0; at < std::min(columns_.size(), row.cells.size()); ++at) {
      const std::optional<Field> field = columns_[at];
      const bool names_offer = field == Field::kId || (field == Field::kTitle && id.empty());
      if (field && !names_offer && !tidy(row.cells[at].text).empty()) kept.changes.emplace_back(*field, row.cells[at]);
    }
    if (id.empty()) return overrides_.by_title_[title_key(title)].push_back(position);
    overrides_.by_id_[id].push_back(position);
    overrides_.ids_without_number_.insert(without_number(id));
  }

  Overrides& overrides_;
  const std::string file_name_;
  std::vector<std::optional<Field>> columns_;
};

Overrides Overrides::read(const std::string& path) {
  Overrides overrides;
  const std::string name = std::filesystem::path(path).filename();
  TableVisitor table(overrides, name);
  try {
    const tables::Package package(path);
    if (const auto workbook = tables::open_workbook(package)) {
      for (const std::size_t sheet : workbook->find_sheets("")) {
        if (!table.has_header()) workbook->for_each_row(sheet, [&](const tables::Row& row) { table.visit(row, true); });
      }
    } else {
      Stream text = decode_stream(package.open_content(), "");
      tables::for_each_csv_row(text, tables::find_separator(text, is_overrides_header),
                               [&](const tables::Row& row, tables::RowEnd end) {
                                 if (end == tables::RowEnd::kEndOfFileInQuotation)
                                   throw ReadError(cat("the quotation in row ", row.number, " is never closed"));
                                 table.visit(row, false);
                               });
    }
    if (!table.has_header())
      throw ReadError("it needs a header with id or title, and a field to replace, such as contents, gtin or skip");
  } catch (const ReadError& error) {
    // The retailer's `encoding` is that of its source, and does not apply here.
    const std::string_view what = error.what();
    const std::size_t advice = what.find("set `encoding`");
    throw SourceError(
        cat("the overrides file ", name, ": ", what.substr(0, advice), advice < what.size() ? "save it as UTF-8" : ""));
  }
  return overrides;
}

std::vector<std::size_t> Overrides::rows_for(const Offer& offer) const {
  std::vector<std::size_t> positions;
  const auto add = [&](const Index& index, const std::string& key) {
    if (const auto found = index.find(key); found != index.end())
      positions.insert(positions.end(), found->second.begin(), found->second.end());
  };
  if (!by_title_.empty()) add(by_title_, title_key(offer.title));
  add(by_id_, offer.id);
  return positions;
}

bool Overrides::names_id_like(std::string_view id) const {
  return !ids_without_number_.empty() && ids_without_number_.contains(without_number(id));
}

bool apply_override(const Overrides::Row& row, Offer& offer, Notes::List& warnings) {
  for (const auto& [field, cell] : row.changes) {
    if (field == Field::kSkip) {
      if (read_yes_or_no(cell.text).value_or(true)) return false;
    } else if (const auto replaced = replace_field(offer, field, cell); !replaced) {
      warnings.add(row.where, "not replaced: " + replaced.error().message);
    }
  }
  return true;
}

}  // namespace pb::worker
