#pragma once

#include <functional>
#include <string>

#include "common/infra/http/client.h"

struct curl_slist;  // NOLINT(readability-identifier-naming): libcurl's name.

namespace pb::http {

// One libcurl easy handle, reused from request to request. Private to the client.
class Transfer {
 public:
  Transfer();
  Transfer(const Transfer&) = delete;
  Transfer& operator=(const Transfer&) = delete;
  ~Transfer();

  void* handle() const { return easy_; }
  void prepare(Fetch fetch);
  // Takes libcurl's result code.
  Fetched finish(int code);

  std::function<void(Fetched)> done;

 private:
  friend struct TransferCallbacks;

  void set_headers();
  void take_cookies();
  bool make_room(std::size_t bytes);
  void lack_descriptors();
  bool add_body(std::string_view piece);
  bool add_header(std::string_view line);
  bool may_reach(const std::string& address);
  bool refuse(std::string why, Fetched::Outcome outcome = Fetched::Outcome::kFailed);

  void* easy_;
  curl_slist* header_list_ = nullptr;
  Fetch fetch_;
  Fetched fetched_;
  std::size_t body_bytes_ = 0;
  bool has_authorities_ = false;
};

}  // namespace pb::http
