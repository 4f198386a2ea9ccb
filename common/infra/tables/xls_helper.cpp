#include "common/infra/tables/xls_helper.h"

#include <freexl.h>
#include <unistd.h>

#include <cerrno>
#include <filesystem>

#include "common/infra/base/handle.h"
#include "common/infra/base/limits.h"
#include "common/infra/runtime/helper_process.h"
#include "common/infra/runtime/memory_file.h"
#include "common/infra/tables/workbook_formats.h"

namespace pb::tables {
namespace {

constexpr const char* kXlsInputPath = "/proc/self/fd/0";
constexpr std::size_t kXlsBaseBytes = 64 * kMiB;
constexpr std::size_t kXlsBytesPerFileByte = 50;

void check_xls(int status) {
  if (status == FREEXL_OK) return;
  // FreeXL reports a sheet that it could not allocate as a damaged one.
  if (status == FREEXL_INSUFFICIENT_MEMORY || errno == ENOMEM) throw std::bad_alloc();
  throw ReadError(cat("it is a damaged or encrypted Excel file, or another Office document (FreeXL error ", status,
                      "); save it as xlsx or CSV"));
}

unsigned xls_info(const void* book, unsigned short what) {
  unsigned value = 0;
  check_xls(freexl_get_info(book, what, &value));
  return value;
}

Cell xls_cell(const void* book, unsigned row, unsigned short column) {
  FreeXL_CellValue cell{};
  if (freexl_get_cell_value(book, row, column, &cell) != FREEXL_OK || cell.type == FREEXL_CELL_NULL) return {};
  if (cell.type == FREEXL_CELL_INT) return {cat(cell.value.int_value), true};
  if (cell.type == FREEXL_CELL_DOUBLE) return number_cell(cell.value.double_value);
  return {cell.value.text_value == nullptr ? "" : cell.value.text_value};
}

std::string encode_cells(const void* book, unsigned short sheet) {
  unsigned rows = 0;
  unsigned short columns = 0;
  check_xls(freexl_select_active_worksheet(book, sheet));
  check_xls(freexl_worksheet_dimensions(book, &rows, &columns));
  std::string bytes;
  for (unsigned row = 0; row < rows; ++row) {
    for (unsigned short column = 0; column < columns && column < kColumnsMax; ++column) {
      const Cell cell = xls_cell(book, row, column);
      if (cell.text.empty()) continue;
      append_bytes(bytes, row);
      append_bytes(bytes, column);
      append_bytes(bytes, cell.text);
      append_bytes(bytes, cell.numeric);
    }
  }
  return bytes;
}

std::string encode_sheets() {
  const void* opened = nullptr;
  const int status = freexl_open(kXlsInputPath, &opened);
  const Handle<const void, freexl_close> book(opened);
  check_xls(status);
  if (xls_info(opened, FREEXL_BIFF_PASSWORD) == FREEXL_BIFF_OBFUSCATED)
    throw ReadError("it is protected by a password; save it without one");
  std::string bytes;
  for (unsigned sheet = 0; sheet < xls_info(opened, FREEXL_BIFF_SHEET_COUNT); ++sheet) {
    const char* name = nullptr;
    check_xls(freexl_get_worksheet_name(opened, static_cast<unsigned short>(sheet), &name));
    append_bytes(bytes, std::string(name == nullptr ? "" : name));
    append_bytes(bytes, encode_cells(opened, static_cast<unsigned short>(sheet)));
  }
  return bytes;
}

}  // namespace

int serve_xls() {
  limit_this_helper(kXlsBaseBytes + (kXlsBytesPerFileByte * std::filesystem::file_size(kXlsInputPath)));
  std::string fault;
  std::string sheets;
  try {
    sheets = encode_sheets();
  } catch (const ReadError& error) {
    fault = error.what();
  } catch (const std::bad_alloc&) {
    fault = cat("its sheets need more than the limit of ", kXlsBaseBytes / kMiB, " MiB plus ", kXlsBytesPerFileByte,
                " times its size; delete their empty rows and columns, or save it as xlsx or CSV");
  }
  std::string head;
  append_bytes(head, fault);
  return write_all(STDOUT_FILENO, head) && write_all(STDOUT_FILENO, sheets) ? 0 : 1;
}

}  // namespace pb::tables
