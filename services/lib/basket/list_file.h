#pragma once

#include "common/domain/basket/list.h"
#include "common/infra/base/result.h"

namespace pb::basket {

// Reads a list from the bytes of a workbook, a CSV file or plain text. The bytes tell which it is. The content type
// only gives the character set, and says whether commas part the cells of a list that has no header.
Result<List> read_list_file(std::string_view bytes, std::string_view content_type);

}  // namespace pb::basket
