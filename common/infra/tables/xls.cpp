#include <freexl.h>

#include <array>
#include <cstdio>

#include "common/infra/base/handle.h"
#include "common/infra/base/limits.h"
#include "common/infra/tables/workbook_formats.h"

namespace pb::tables {
namespace {

void close_file(std::FILE* file) { std::fclose(file); }

void check_xls(int status) {
  if (status == FREEXL_OK) return;
  throw ReadError(cat("it is a damaged or encrypted Excel file, or another Office document (FreeXL error ", status,
                      "); save it as xlsx or CSV"));
}

class Xls final : public Workbook {
 public:
  explicit Xls(const Read& bytes) {
    // FreeXL reads only from a path, and the workbook may have come out of an archive.
    const Handle<std::FILE, close_file> file(std::tmpfile());
    std::array<char, 16 * kKiB> block{};
    bool is_written = file != nullptr;
    for (std::size_t size = bytes(block); size > 0 && is_written; size = bytes(block))
      is_written = std::fwrite(block.data(), 1, size, file.get()) == size;
    if (!is_written || std::fflush(file.get()) != 0) throw ReadError("cannot write a temporary copy of it");

    const void* opened = nullptr;
    const int status = freexl_open(cat("/proc/self/fd/", fileno(file.get())).c_str(), &opened);
    book_.reset(opened);
    check_xls(status);
    if (info(FREEXL_BIFF_PASSWORD) == FREEXL_BIFF_OBFUSCATED)
      throw ReadError("it is protected by a password; save it without one");
    for (unsigned sheet = 0; sheet < info(FREEXL_BIFF_SHEET_COUNT); ++sheet) {
      const char* name = nullptr;
      check_xls(freexl_get_worksheet_name(book_.get(), static_cast<unsigned short>(sheet), &name));
      sheets_.push_back({name == nullptr ? "" : name});
    }
  }

  std::string_view format() const override { return "xls"; }
  const std::vector<Sheet>& sheets() const override { return sheets_; }

  void for_each_row(std::size_t sheet, const std::function<void(Row&)>& visit) const override {
    unsigned rows = 0;
    unsigned short columns = 0;
    check_xls(freexl_select_active_worksheet(book_.get(), static_cast<unsigned short>(sheet)));
    check_xls(freexl_worksheet_dimensions(book_.get(), &rows, &columns));
    for (unsigned number = 0; number < rows; ++number) {
      Row row{.number = number + 1};
      for (unsigned short column = 0; column < columns; ++column) row.cells.push_back(cell_at(number, column));
      visit(row);
    }
  }

 private:
  unsigned info(unsigned short what) const {
    unsigned value = 0;
    check_xls(freexl_get_info(book_.get(), what, &value));
    return value;
  }

  Cell cell_at(unsigned row, unsigned short column) const {
    FreeXL_CellValue cell{};
    if (freexl_get_cell_value(book_.get(), row, column, &cell) != FREEXL_OK || cell.type == FREEXL_CELL_NULL) return {};
    if (cell.type == FREEXL_CELL_INT) return {cat(cell.value.int_value), true};
    if (cell.type == FREEXL_CELL_DOUBLE) return number_cell(cell.value.double_value);
    return {cell.value.text_value == nullptr ? "" : cell.value.text_value};
  }

  Handle<const void, freexl_close> book_;
  std::vector<Sheet> sheets_;
};

}  // namespace

std::unique_ptr<Workbook> open_xls(const Read& bytes) { return std::make_unique<Xls>(bytes); }

}  // namespace pb::tables
