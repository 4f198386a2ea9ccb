#include "common/infra/tables/xlsx_writer.h"

#include <archive.h>
#include <archive_entry.h>

#include "common/infra/base/handle.h"

namespace pb::tables {
namespace {

constexpr std::string_view kDeclaration = R"(<?xml version="1.0" encoding="UTF-8" standalone="yes"?>)";
constexpr std::string_view kSchemas = "http://schemas.openxmlformats.org/";

std::string column_letters(std::size_t column) {
  std::string letters;
  for (++column; column > 0; column = (column - 1) / 26)
    letters.insert(0, 1, static_cast<char>('A' + (column - 1) % 26));
  return letters;
}

// XML cannot hold control characters, and a spreadsheet reads "_x0041_" as an escape.
std::string as_xml_text(std::string_view text) {
  std::string safe = tidy(text);
  for (const auto& [from, to] :
       {std::pair("&", "&amp;"), {"<", "&lt;"}, {">", "&gt;"}, {"\xEF\xBF\xBE", ""}, {"\xEF\xBF\xBF", ""}})
    safe = replace_all(safe, from, to);
  for (std::size_t at = safe.find("_x"); at != std::string::npos; at = safe.find("_x", at + 7)) {
    if (at + 6 < safe.size() && safe[at + 6] == '_') safe.replace(at, 1, "_x005F_");
  }
  return safe;
}

std::string sheet_xml(std::span<const Row> rows) {
  std::string xml =
      cat(R"(<worksheet xmlns=")", kSchemas, R"(spreadsheetml/2006/main"><sheetViews>)",
          R"(<sheetView workbookViewId="0"><pane ySplit="1" topLeftCell="A2" state="frozen"/></sheetView>)",
          "</sheetViews><sheetData>");
  for (std::size_t row = 1; row <= rows.size(); ++row) {
    xml += cat(R"(<row r=")", row, R"(">)");
    const std::vector<Cell>& cells = rows[row - 1].cells;
    for (std::size_t column = 0; column < cells.size(); ++column) {
      const Cell& cell = cells[column];
      if (cell.text.empty()) continue;
      xml += cat(R"(<c r=")", column_letters(column), row, '"');
      xml += cell.numeric ? cat("><v>", cell.text, "</v></c>")
                          : cat(R"( t="inlineStr"><is><t>)", as_xml_text(cell.text), "</t></is></c>");
    }
    xml += "</row>";
  }
  return xml + "</sheetData></worksheet>";
}

std::string relationship_xml(std::string_view type, std::string_view target) {
  return cat(R"(<Relationships xmlns=")", kSchemas, R"(package/2006/relationships"><Relationship Id="rId1" Type=")",
             kSchemas, "officeDocument/2006/relationships/", type, R"(" Target=")", target, R"("/></Relationships>)");
}

std::vector<std::pair<const char*, std::string>> parts_of(std::span<const Row> rows) {
  constexpr std::string_view kType = "application/vnd.openxmlformats-";
  return {
      {"[Content_Types].xml",
       cat(R"(<Types xmlns=")", kSchemas, R"(package/2006/content-types"><Default Extension="rels" ContentType=")",
           kType, R"(package.relationships+xml"/><Override PartName="/xl/workbook.xml" ContentType=")", kType,
           R"(officedocument.spreadsheetml.sheet.main+xml"/><Override PartName="/xl/worksheets/sheet1.xml" ContentType=")",
           kType, R"(officedocument.spreadsheetml.worksheet+xml"/></Types>)")},
      {"_rels/.rels", relationship_xml("officeDocument", "xl/workbook.xml")},
      {"xl/workbook.xml", cat(R"(<workbook xmlns=")", kSchemas, R"(spreadsheetml/2006/main" xmlns:r=")", kSchemas,
                              R"(officeDocument/2006/relationships"><sheets>)",
                              R"(<sheet name="Sheet1" sheetId="1" r:id="rId1"/></sheets></workbook>)")},
      {"xl/_rels/workbook.xml.rels", relationship_xml("worksheet", "worksheets/sheet1.xml")},
      {"xl/worksheets/sheet1.xml", sheet_xml(rows)},
  };
}

la_ssize_t append_bytes(archive* /*zip*/, void* bytes, const void* more, std::size_t size) {
  static_cast<std::string*>(bytes)->append(static_cast<const char*>(more), size);
  return static_cast<la_ssize_t>(size);
}

}  // namespace

Result<std::string> write_xlsx(std::span<const Row> rows) {
  std::string bytes;
  const Handle<archive, archive_write_free> zip(archive_write_new());
  archive_write_set_format_zip(zip.get());
  archive_write_set_bytes_in_last_block(zip.get(), 1);
  bool is_good = archive_write_open(zip.get(), &bytes, nullptr, append_bytes, nullptr) == ARCHIVE_OK;
  for (const auto& [name, xml] : parts_of(rows)) {
    const std::string content = cat(kDeclaration, xml);
    const Handle<archive_entry, archive_entry_free> entry(archive_entry_new());
    archive_entry_set_pathname(entry.get(), name);
    archive_entry_set_mode(entry.get(), AE_IFREG | 0644U);
    archive_entry_set_size(entry.get(), std::ssize(content));
    is_good = is_good && archive_write_header(zip.get(), entry.get()) == ARCHIVE_OK &&
              archive_write_data(zip.get(), content.data(), content.size()) == std::ssize(content);
  }
  if (!is_good || archive_write_close(zip.get()) != ARCHIVE_OK) return Error{"the workbook could not be packed"};
  return bytes;
}

}  // namespace pb::tables
