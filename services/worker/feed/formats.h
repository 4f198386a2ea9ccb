#pragma once

#include "common/infra/base/stream.h"
#include "common/infra/tables/workbook.h"
#include "services/worker/reading/offer_reader.h"

// One reader for each format. Each throws SourceError or ReadError for a fault of the whole file.
namespace pb::worker {

// Commas, semicolons, tabs or bars.
void read_csv(Stream& text, OfferReader& offers);
// One document, or one object a line.
void read_json(Stream& text, OfferReader& offers);
void read_xml(Stream& bytes, OfferReader& offers);
// `sheet` is a name or a number from 1; if empty, the first sheet with a header is read.
void read_workbook(const tables::Workbook& workbook, const std::string& sheet, OfferReader& offers);

}  // namespace pb::worker
