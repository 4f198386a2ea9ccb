#include <array>
#include <cstdio>
#include <utility>

#include "common/infra/base/handle.h"
#include "common/infra/base/limits.h"
#include "common/infra/runtime/helper_process.h"
#include "common/infra/tables/workbook_formats.h"
#include "common/infra/tables/xls_helper.h"

namespace pb::tables {
namespace {

constexpr Seconds kXlsTimeMax = 60s;

void close_file(std::FILE* file) { std::fclose(file); }

// Gives what serve_xls() makes of the workbook.
std::string run_xls_helper(const Read& bytes) {
  // FreeXL reads only from a path, and the workbook may have come out of an archive.
  const Handle<std::FILE, close_file> file(std::tmpfile());
  std::array<char, 16 * kKiB> block{};
  bool is_written = file != nullptr;
  for (std::size_t size = bytes(block); size > 0 && is_written; size = bytes(block))
    is_written = std::fwrite(block.data(), 1, size, file.get()) == size;
  if (!is_written || std::fflush(file.get()) != 0) throw ReadError("cannot write a temporary copy of it");

  std::string output;
  std::string failure = cat("it took more than the limit of ", kXlsTimeMax.count(), " s");
  try {
    const HelperJob job{kXlsCommand, cat("/proc/self/fd/", fileno(file.get())), Clock::now() + kXlsTimeMax};
    if (run_helper(job, [&](std::string_view more) { output += more; })) return output;
  } catch (const std::runtime_error& error) {
    failure = error.what();
  }
  throw ReadError(cat("the reader of xls files failed on it (", failure, "); save it as xlsx or CSV"));
}

class Xls final : public Workbook {
 public:
  explicit Xls(const Read& bytes) {
    const std::string output = run_xls_helper(bytes);
    std::string_view rest = output;
    if (std::string fault; take_bytes(rest, fault) && !fault.empty()) throw ReadError(fault);
    for (std::string name, cells; take_bytes(rest, name) && take_bytes(rest, cells);) {
      sheets_.push_back({std::exchange(name, {})});
      encoded_cells_.push_back(std::exchange(cells, {}));
    }
  }

  std::string_view format() const override { return "xls"; }
  const std::vector<Sheet>& sheets() const override { return sheets_; }

  void for_each_row(std::size_t sheet, const std::function<void(Row&)>& visit) const override {
    std::string_view rest = encoded_cells_.at(sheet);
    Row row;
    unsigned index = 0;
    unsigned short column = 0;
    for (Cell cell; take_bytes(rest, index) && take_bytes(rest, column) && take_bytes(rest, cell.text) &&
                    take_bytes(rest, cell.numeric);) {
      if (row.number != index + 1) {
        if (row.number > 0) visit(row);
        row = {.number = index + 1};
      }
      row.cells.resize(column);
      row.cells.push_back(std::exchange(cell, {}));
    }
    if (row.number > 0) visit(row);
  }

 private:
  std::vector<Sheet> sheets_;
  std::vector<std::string> encoded_cells_;
};

}  // namespace

std::unique_ptr<Workbook> open_xls(const Read& bytes) { return std::make_unique<Xls>(bytes); }

}  // namespace pb::tables
