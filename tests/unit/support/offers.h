#pragma once

#include <ostream>

#include "common/domain/matching/lexicon.h"
#include "common/domain/offer/retailer_reply.h"
#include "proto/messages.h"
#include "proto/reply_codec.h"

namespace pb {

inline void PrintTo(const Decimal& value, std::ostream* out) { *out << value.to_string(); }
inline void PrintTo(Status status, std::ostream* out) { *out << kStatusNames[status]; }

inline Decimal dec(std::string_view text) { return Decimal::parse(text).value(); }

inline const matching::Lexicon& lexicon() {
  static const auto loaded = matching::Lexicon::load();
  return *loaded;
}

inline Offer offer_of(const std::string& title, std::string_view price = "10") {
  return {.id = title, .title = title, .currency = kEuro, .price = dec(price)};
}

inline wire::Outcome outcome_of(std::vector<Offer> offers, Terms terms = {}) {
  return {.body = std::make_shared<const std::string>(wire::encode_reply({std::move(offers), std::move(terms)}))};
}

}  // namespace pb
