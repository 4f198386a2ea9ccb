#include "common/infra/http/transfer.h"

#include <curl/curl.h>
#include <netdb.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <utility>

#include "common/infra/base/text.h"
#include "common/infra/http/authorities.h"

namespace pb::http {
namespace {

constexpr std::size_t kHeadersMax = 200;
// A reply up to this size is never refused for the sake of others.
constexpr std::size_t kUncountedBytes = 256 * kKiB;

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
    const int opened = socket(target->family, target->socktype | SOCK_CLOEXEC, target->protocol);
    if (opened < 0 && (errno == EMFILE || errno == ENFILE)) transfer->lack_descriptors();
    return opened;
  }

  // Also runs for a reused connection, which on_open never sees.
  static int on_connected(Transfer* transfer, char* address, char* /*local*/, int /*port*/, int /*local_port*/) {
    transfer->fetched_.address = address;
    return transfer->may_reach(transfer->fetched_.address) ? CURL_PREREQFUNC_OK : CURL_PREREQFUNC_ABORT;
  }
};

Transfer::Transfer() : easy_(curl_easy_init()) {
  curl_easy_setopt(easy_, CURLOPT_PROTOCOLS_STR, "http,https");
  // The environment names no proxy and no exception, as a proxy hides the address that Reach has to judge.
  curl_easy_setopt(easy_, CURLOPT_NOPROXY, "");
  curl_easy_setopt(easy_, CURLOPT_SUPPRESS_CONNECT_HEADERS, 1L);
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
  curl_easy_setopt(easy_, CURLOPT_COOKIEFILE, "");
}

Transfer::~Transfer() {
  curl_easy_cleanup(easy_);
  curl_slist_free_all(header_list_);
}

void Transfer::prepare(Fetch fetch) {
  fetch_ = std::move(fetch);
  body_bytes_ = 0;
  curl_easy_setopt(easy_, CURLOPT_URL, fetch_.url.c_str());
  if (!has_authorities_ && to_lower(std::string_view(fetch_.url).substr(0, 5)) != "http:") {
    has_authorities_ = true;
    curl_easy_setopt(easy_, CURLOPT_CAINFO, authorities_file().c_str());
    curl_easy_setopt(easy_, CURLOPT_CAPATH, nullptr);
  }
  curl_easy_setopt(easy_, CURLOPT_PROXY, fetch_.proxy.c_str());
  if (fetch_.proxy.starts_with("https:")) {
    curl_easy_setopt(easy_, CURLOPT_PROXY_CAINFO, authorities_file().c_str());
    curl_easy_setopt(easy_, CURLOPT_PROXY_CAPATH, nullptr);
  }
  for (const std::string& cookie : fetch_.cookies) curl_easy_setopt(easy_, CURLOPT_COOKIELIST, cookie.c_str());
  const auto time_left = std::chrono::ceil<Millis>(fetch_.deadline - Clock::now());
  curl_easy_setopt(easy_, CURLOPT_TIMEOUT_MS, std::max<long>(time_left.count(), 1));
  curl_easy_setopt(easy_, CURLOPT_MAXFILESIZE_LARGE, static_cast<curl_off_t>(fetch_.bytes_max));
  curl_easy_setopt(easy_, CURLOPT_CUSTOMREQUEST, fetch_.method == "DELETE" ? "DELETE" : nullptr);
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
  curl_easy_setopt(easy_, CURLOPT_COOKIE, nullptr);
  for (const auto& [name, value] : fetch_.headers) {
    if (!fetch_.cookies.empty() && to_lower(name) == "cookie") {
      // libcurl joins these with the other cookies, as a request may have only one such header.
      curl_easy_setopt(easy_, CURLOPT_COOKIE, tidy(value).c_str());
      continue;
    }
    // Tidying removes the line breaks with which a value could start another header.
    header_list_ = curl_slist_append(header_list_, tidy(cat(name, ": ", value)).c_str());
  }
  curl_easy_setopt(easy_, CURLOPT_HTTPHEADER, header_list_);
}

// The handle's next request may be another caller's, so no cookie stays with it.
void Transfer::take_cookies() {
  curl_slist* list = nullptr;
  curl_easy_getinfo(easy_, CURLINFO_COOKIELIST, &list);
  if (list == nullptr) return;
  for (const curl_slist* each = list; each != nullptr; each = each->next) fetched_.cookies.emplace_back(each->data);
  curl_slist_free_all(list);
  curl_easy_setopt(easy_, CURLOPT_COOKIELIST, "ALL");
}

Fetched Transfer::finish(int code) {
  take_cookies();
  if (code == CURLE_OK) {
    fetched_.outcome = Fetched::Outcome::kAnswered;
    // One of a name's addresses may have been refused before another answered.
    fetched_.error.clear();
  } else if (code == CURLE_COULDNT_RESOLVE_HOST || code == CURLE_OUT_OF_MEMORY) {
    // A name lookup needs descriptors too, and libcurl does not say that it lacked them.
    std::array<int, 2> probe{};
    if (socketpair(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC, 0, probe.data()) != 0) {
      lack_descriptors();
    } else {
      for (const int end : probe) close(end);
    }
  } else if (code == CURLE_OPERATION_TIMEDOUT) {
    fetched_.outcome = Fetched::Outcome::kTimedOut;
  } else if (code == CURLE_FILESIZE_EXCEEDED) {
    refuse(cat("the reply is larger than the limit of ", fetch_.bytes_max / kMiB, " MiB"));
  }
  if (code != CURLE_OK && fetched_.error.empty()) fetched_.error = curl_easy_strerror(static_cast<CURLcode>(code));
  if (code != CURLE_OK && !fetch_.proxy.empty()) fetched_.error += " (through its proxy)";
  fetch_ = {};
  return std::exchange(fetched_, {});
}

bool Transfer::add_body(std::string_view piece) {
  body_bytes_ += piece.size();
  const bool to_sink = fetch_.sink && fetched_.status == 200;
  const std::size_t limit = to_sink ? fetch_.bytes_max : std::min(fetch_.bytes_max, kReplyBytesMax);
  if (body_bytes_ > limit) return refuse(cat("the reply is larger than the limit of ", limit / kMiB, " MiB"));
  if (to_sink) return fetch_.sink(piece);
  if (!make_room(body_bytes_)) return false;
  fetched_.body += piece;
  return true;
}

bool Transfer::make_room(std::size_t bytes) {
  if (fetch_.memory == nullptr || bytes <= kUncountedBytes) return true;
  if (!fetched_.memory) {
    fetched_.memory = std::make_shared<ReplyMemory::Share>(*fetch_.memory);
    // Growing step by step would copy the body and leave the earlier blocks behind. Untouched pages cost nothing.
    fetched_.body.reserve(std::min(fetch_.bytes_max, kReplyBytesMax));
  }
  return fetched_.memory->grow_to(bytes) ||
         refuse("too many of its large replies are being read at once", Fetched::Outcome::kOutOfResources);
}

void Transfer::lack_descriptors() { refuse("this process has too many open files", Fetched::Outcome::kOutOfResources); }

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
  const std::string_view objection = fetch_.reach.objection_to(address);
  return objection.empty() || refuse(std::string(objection));
}

bool Transfer::refuse(std::string why, Fetched::Outcome outcome) {
  fetched_.outcome = outcome;
  fetched_.error = std::move(why);
  return false;
}

}  // namespace pb::http
