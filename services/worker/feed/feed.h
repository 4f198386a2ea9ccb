#pragma once

#include <string>

#include "common/config/retailer.h"
#include "services/worker/reading/offer_reader.h"

namespace pb::worker {

// Reads the file at `path` as the retailer's feed, whatever its format and packing.
// Throws SourceError for a fault of the whole file.
Notes read_feed(const std::string& path, const config::Retailer& retailer, const OfferSink& sink);

}  // namespace pb::worker
