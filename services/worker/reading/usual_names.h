#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "common/domain/money/money.h"
#include "common/domain/offer/field.h"

namespace pb::worker {

// What people call each field, as name_key() writes it, the surest name first.
std::span<const std::string> usual_names(Field field);

// "deliveryCosts_dhl", "shipping(country:price)"
bool names_shipping(std::string_view name);

// What the name of a column says about the prices in it.
struct PriceHeading {
  // As name_key() writes it, without the currency.
  std::string key;
  // "Price (EUR)", "Preis €"
  std::string currency_sign;
  // "Price per 100"
  std::string per;
  // "RRP", "Old price": not what a buyer pays, if there is a plain price beside it.
  bool is_reference = false;
};

// Nothing if the column does not seem to hold prices.
std::optional<PriceHeading> read_price_heading(std::string_view name, std::optional<Currency> expected);

}  // namespace pb::worker
