#pragma once

// FreeXL allocates every cell that a sheet claims to have, and leaks on damaged files. So it runs in a helper process.
namespace pb::tables {

// The command under which the program must call serve_xls().
inline constexpr const char* kXlsCommand = "read-xls";

// The helper's side. It reads a workbook on standard input, and returns the exit status. Its output is a fault, which
// is empty if there is none, and then each sheet's name and cells. A cell is its row, column, text and whether it is a
// number. Empty cells are left out.
int serve_xls();

}  // namespace pb::tables
