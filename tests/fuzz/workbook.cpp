#include "common/infra/tables/workbook.h"

#include <archive.h>
#include <archive_entry.h>

#include "common/infra/base/stream.h"
#include "common/infra/base/text.h"
#include "common/infra/base/unicode.h"
#include "common/infra/runtime/memory_file.h"
#include "common/infra/xml/mend.h"
#include "tests/fuzz/fuzz.h"

namespace pb {
namespace {

// A changed byte of a zip only breaks its checksum, so the input holds the members unpacked: each is a line with its
// name and then its content, and a form feed parts it from the next.
std::string zip_members(std::string_view input) {
  std::string bytes;
  const auto append = [](archive*, void* out, const void* more, std::size_t size) {
    static_cast<std::string*>(out)->append(static_cast<const char*>(more), size);
    return static_cast<la_ssize_t>(size);
  };
  archive* const zip = archive_write_new();
  archive_write_set_format_zip(zip);
  archive_write_set_bytes_in_last_block(zip, 1);
  archive_write_open(zip, &bytes, nullptr, append, nullptr);
  for (const std::string_view member : split_any(input, "\f")) {
    const std::string name(member.substr(0, member.find('\n')));
    const std::string_view content = member.substr(std::min(name.size() + 1, member.size()));
    archive_entry* const entry = archive_entry_new();
    archive_entry_set_pathname(entry, name.c_str());
    archive_entry_set_mode(entry, AE_IFREG | 0644U);
    archive_entry_set_size(entry, std::ssize(content));
    if (archive_write_header(zip, entry) == ARCHIVE_OK) archive_write_data(zip, content.data(), content.size());
    archive_entry_free(entry);
  }
  // After a member that it refuses, freeing alone would leak its buffer.
  archive_write_close(zip);
  archive_write_free(zip);
  return bytes;
}

void read_every_sheet(std::string_view bytes) {
  const MemoryFile file(bytes);
  const tables::Package package(file.path());
  if (Stream(package.open("")).peek(2) == "\xD0\xCF") return;
  const auto workbook = tables::open_workbook(package);
  for (std::size_t sheet = 0; workbook && sheet < workbook->sheets().size(); ++sheet)
    workbook->for_each_row(sheet, [](const tables::Row& row) { require(row.number > 0); });
}

}  // namespace

// The input is an XML document, or the members of an xlsx or ods file. An xls file is read in a helper process.
void fuzz(std::string_view input) {
  try {
    if (input.starts_with('<')) {
      require(is_valid_utf8(Stream(xml::mend(read_from(input), "")).rest()));
    } else {
      read_every_sheet(zip_members(input));
    }
  } catch (const ReadError&) {
    return;
  }
}

}  // namespace pb
