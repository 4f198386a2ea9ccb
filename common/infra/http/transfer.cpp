#include "common/infra/http/transfer.h"

#include <curl/curl.h>
#include <netdb.h>

#include <algorithm>
#include <array>
#include <utility>

#include "common/infra/base/text.h"
#include "common/infra/http/address.h"

namespace pb::http {
namespace {

constexpr std::size_t kHeadersMax = 200;

}  // namespace

struct TransferCallbacks {
  static std::size_t on_body(char* data, std::size_t /*one*/, std::size_t size, Transfer* transfer) {
    return transfer->add_body({data, size}) ? size : 0;
  }

  static std::size_t on_header(char* data, std::size_t /*one*/, std::size_t size, Transfer* transfer) {
    return transfer->add_header({data, size}) ? size : 0;
  }

  // Judges the address that the name resolved to, so no DNS trick gets past.
  static curl_socket_t on_open(Transfer* transfer, curlsocktype /*purpose*/, curl_sockaddr* target) {
    std::array<char, NI_MAXHOST> address{};
    getnameinfo(&target->addr, target->addrlen, address.data(), address.size(), nullptr, 0, NI_NUMERICHOST);
    if (!transfer->may_reach(address.data())) return CURL_SOCKET_BAD;
    return socket(target->family, target->socktype | SOCK_CLOEXEC, target->protocol);
  }

  // Also runs for a reused connection, which on_open never sees.
  static int on_connected(Transfer* transfer, char* address, char* /*local*/, int /*port*/, int /*local_port*/) {
    transfer->fetched_.address = address;
    return transfer->may_reach(transfer->fetched_.address) ? CURL_PREREQFUNC_OK : CURL_PREREQFUNC_ABORT;
  }
};

Transfer::Transfer() : easy_(curl_easy_init()) {
  curl_easy_setopt(easy_, CURLOPT_PROTOCOLS_STR, "http,https");
  // A proxy would hide the address that the rule on private addresses has to judge.
  curl_easy_setopt(easy_, CURLOPT_PROXY, "");
  curl_easy_setopt(easy_, CURLOPT_NOSIGNAL, 1L);
  // Otherwise a timeout waits for a stuck name lookup, and the loop with it.
  curl_easy_setopt(easy_, CURLOPT_QUICK_EXIT, 1L);
  curl_easy_setopt(easy_, CURLOPT_ACCEPT_ENCODING, "");
  curl_easy_setopt(easy_, CURLOPT_USERAGENT, std::string(user_agent()).c_str());
  curl_easy_setopt(easy_, CURLOPT_WRITEFUNCTION, &TransferCallbacks::on_body);
  curl_easy_setopt(easy_, CURLOPT_HEADERFUNCTION, &TransferCallbacks::on_header);
  curl_easy_setopt(easy_, CURLOPT_OPENSOCKETFUNCTION, &TransferCallbacks::on_open);
  curl_easy_setopt(easy_, CURLOPT_PREREQFUNCTION, &TransferCallbacks::on_connected);
  for (const CURLoption data :
       {CURLOPT_PRIVATE, CURLOPT_WRITEDATA, CURLOPT_HEADERDATA, CURLOPT_OPENSOCKETDATA, CURLOPT_PREREQDATA}) {
    curl_easy_setopt(easy_, data, this);
  }
  // NOLINTNEXTLINE(concurrency-mt-unsafe): nothing changes the environment.
  if (const char* authorities = std::getenv("SSL_CERT_FILE")) curl_easy_setopt(easy_, CURLOPT_CAINFO, authorities);
}

Transfer::~Transfer() {
  curl_easy_cleanup(easy_);
  curl_slist_free_all(header_list_);
}

void Transfer::prepare(Fetch fetch) {
  fetch_ = std::move(fetch);
  body_bytes_ = 0;
  curl_easy_setopt(easy_, CURLOPT_URL, fetch_.url.c_str());
  const auto time_left = std::chrono::ceil<Millis>(fetch_.deadline - Clock::now());
  curl_easy_setopt(easy_, CURLOPT_TIMEOUT_MS, std::max<long>(time_left.count(), 1));
  curl_easy_setopt(easy_, CURLOPT_MAXFILESIZE_LARGE, static_cast<curl_off_t>(fetch_.bytes_max));
  if (fetch_.method == "POST") {
    curl_easy_setopt(easy_, CURLOPT_POSTFIELDSIZE_LARGE, static_cast<curl_off_t>(fetch_.body.size()));
    curl_easy_setopt(easy_, CURLOPT_POSTFIELDS, fetch_.body.data());
  } else {
    curl_easy_setopt(easy_, CURLOPT_HTTPGET, 1L);
  }
  curl_easy_setopt(easy_, CURLOPT_USERPWD, fetch_.basic_auth.empty() ? nullptr : fetch_.basic_auth.c_str());
  set_headers();
}

void Transfer::set_headers() {
  curl_slist_free_all(std::exchange(header_list_, nullptr));
  for (const auto& [name, value] : fetch_.headers) {
    // Tidying removes the line breaks with which a value could start another header.
    header_list_ = curl_slist_append(header_list_, tidy(cat(name, ": ", value)).c_str());
  }
  curl_easy_setopt(easy_, CURLOPT_HTTPHEADER, header_list_);
}

Fetched Transfer::finish(int code) {
  if (code == CURLE_OK) {
    fetched_.outcome = Fetched::Outcome::kAnswered;
  } else if (code == CURLE_OPERATION_TIMEDOUT) {
    fetched_.outcome = Fetched::Outcome::kTimedOut;
  } else if (code == CURLE_FILESIZE_EXCEEDED) {
    refuse(cat("the reply is larger than the limit of ", fetch_.bytes_max / kMiB, " MiB"));
  }
  if (code != CURLE_OK && fetched_.error.empty()) fetched_.error = curl_easy_strerror(static_cast<CURLcode>(code));
  fetch_ = {};
  return std::exchange(fetched_, {});
}

bool Transfer::add_body(std::string_view piece) {
  body_bytes_ += piece.size();
  const bool to_sink = fetch_.sink && fetched_.status == 200;
  const std::size_t limit = to_sink ? fetch_.bytes_max : std::min(fetch_.bytes_max, kReplyBytesMax);
  if (body_bytes_ > limit) return refuse(cat("the reply is larger than the limit of ", limit / kMiB, " MiB"));
  if (to_sink) return fetch_.sink(piece);
  fetched_.body += piece;
  return true;
}

bool Transfer::add_header(std::string_view line) {
  if (line.starts_with("HTTP/")) {
    fetched_.headers.clear();  // They were those of an interim reply.
    fetched_.status = static_cast<int>(parse_integer(line.substr(line.find(' ') + 1, 3)).value_or(0));
  } else if (const std::size_t colon = line.find(':'); colon != std::string::npos) {
    if (fetched_.headers.size() == kHeadersMax) return refuse(cat("the reply has more than ", kHeadersMax, " headers"));
    if (fetched_.headers.empty()) fetched_.headers.reserve(16);
    fetched_.headers.emplace_back(line.substr(0, colon), trim(line.substr(colon + 1)));
  }
  return true;
}

bool Transfer::may_reach(const std::string& address) {
  return !fetch_.public_only || !is_private_address(address) || refuse("a redirect or link leads to a private address");
}

bool Transfer::refuse(std::string why) {
  fetched_.error = std::move(why);
  return false;
}

}  // namespace pb::http
