#pragma once

#include <optional>
#include <span>

#include "common/domain/offer/offer.h"
#include "common/infra/base/result.h"
#include "services/worker/reading/record.h"

// Replaces one field of an offer by a cell, which is read by the same rules as a feed's.
namespace pb::worker {

// The fields that replace_field() takes.
std::span<const Field> replaceable_fields();

// On failure the offer is unchanged, and the error says what is wrong with the cell.
Result<void> replace_field(Offer& offer, Field field, const Cell& cell);

}  // namespace pb::worker
