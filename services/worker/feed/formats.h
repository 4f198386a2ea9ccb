#pragma once

#include "common/infra/base/encoding.h"
#include "services/worker/feed/package.h"
#include "services/worker/reading/offer_reader.h"

namespace pb::worker {

// One reader for each format. Each throws SourceError for a fault of the whole file.

// Commas, semicolons, tabs or bars.
void read_csv(Stream& text, OfferReader& offers);
// One document, or one object a line.
void read_json(Stream& text, OfferReader& offers);
void read_xml(Stream& bytes, OfferReader& offers);
// `sheet` is a name or a number from 1; if empty, the first sheet with a header is read.
void read_xlsx(const Package& workbook, const std::string& sheet, OfferReader& offers);

}  // namespace pb::worker
