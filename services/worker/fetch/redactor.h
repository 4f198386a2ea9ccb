#pragma once

#include <span>
#include <string>
#include <vector>

#include "common/config/secrets.h"
#include "common/domain/offer/offer.h"

namespace pb::worker {

// Removes one retailer's secrets from messages and offers. It finds each as it was configured, as it stands in a URL,
// and in Base64, also where a text was cut in the middle of one. It never changes, so any thread may call it.
class Redactor {
 public:
  // `tokens` are further credentials, which the shop handed out.
  explicit Redactor(const config::Secrets& secrets, std::span<const std::string> tokens = {});

  std::string message(std::string text) const;
  // A link loses its password and the parameters that hold a credential. One with a credential in its path is dropped.
  void clean(Offer& offer) const;
  bool finds_credential_in(std::string_view text) const;

 private:
  void clean_link(std::string& link) const;

  // Each in all its forms.
  std::vector<std::string> credentials_;
  std::vector<std::string> private_values_;
};

}  // namespace pb::worker
