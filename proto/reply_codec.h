#pragma once

#include <string>
#include <string_view>

#include "common/domain/offer/retailer_reply.h"
#include "common/infra/base/result.h"

// The body of a successful reply.
namespace pb::wire {

// Offers that would not fit into a frame are left out, and the reply marked as truncated.
std::string encode_reply(const RetailerReply& reply);

// `now` stands in for a missing `observed_at`. One bad offer makes the whole body malformed.
Result<RetailerReply> decode_reply(std::string_view body, UtcTime now);

// One offer alone, in the same form.
std::string encode_offer(const Offer& offer);
Result<Offer> decode_offer(std::string_view text);

}  // namespace pb::wire
