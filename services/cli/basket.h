#pragma once

#include "common/infra/http/message.h"

namespace pb::cli {

struct BasketFlags {
  std::string file;
  std::string url = "http://127.0.0.1:8080";
  std::string api_key;
  bool json = false;
  // A folder; empty for none.
  std::string out;
  // As the HTTP API names them.
  http::Pairs parameters;
};

// Returns the exit status, or throws.
int run_basket(const BasketFlags& flags);

}  // namespace pb::cli
