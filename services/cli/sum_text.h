#pragma once

#include <string>

#include "services/cli/shown_result.h"

namespace pb::cli {

// "12.50 EUR", with every decimal that it has. Empty for no amount.
std::string money_text(const std::optional<Money>& money);

// How an offer's total comes about, in lines that add up exactly as printed, and sentences on what they leave open.
// The page's sum.js shows the same. Empty for an offer without a total.
std::string sum_text(const ShownOffer& offer, const ShownResult& result);

}  // namespace pb::cli
