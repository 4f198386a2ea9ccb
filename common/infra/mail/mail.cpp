#include "common/infra/mail/mail.h"

#include <curl/curl.h>
#include <netdb.h>

#include <array>
#include <ctime>

#include "common/infra/base/handle.h"
#include "common/infra/base/text.h"
#include "common/infra/crypto/crypto.h"
#include "common/infra/http/address.h"
#include "common/infra/http/authorities.h"

namespace pb::mail {
namespace {

// Once encoded, so many bytes fill a line of a header (RFC 2047) and of a body (RFC 2045).
constexpr std::size_t kWordBytes = 39;
constexpr std::size_t kLineBytes = 57;

std::string encoded_words(std::string_view text) {
  std::vector<std::string> words;
  while (!text.empty()) {
    const std::string_view piece = text.substr(0, std::max<std::size_t>(clip(text, kWordBytes).size(), 1));
    words.push_back(cat("=?UTF-8?B?", crypto::to_base64(piece), "?="));
    text.remove_prefix(piece.size());
  }
  return join(words, "\r\n ");
}

std::string date_text(UtcTime time) {
  const std::time_t seconds = time.time_since_epoch().count();
  std::tm fields{};
  std::array<char, 40> text{};
  return {text.data(), std::strftime(text.data(), text.size(), "%a, %d %b %Y %T +0000", gmtime_r(&seconds, &fields))};
}

// Encoding the subject and the body keeps any text in them from being read as a header or a command.
std::string render(const Message& message) {
  std::string text =
      cat("Date: ", date_text(message.date), "\r\nFrom: Price Buster <", message.from,
          ">\r\nTo: ", join(message.to, ",\r\n "), "\r\nMessage-ID: <", message.id,
          message.from.substr(message.from.find('@')), ">\r\nSubject: ", encoded_words(tidy(message.subject)),
          "\r\nAuto-Submitted: auto-generated\r\nMIME-Version: 1.0\r\n"
          "Content-Type: text/plain; charset=UTF-8\r\nContent-Transfer-Encoding: base64\r\n\r\n");
  const std::string body = replace_all(message.body, "\n", "\r\n");
  for (std::size_t at = 0; at < body.size(); at += kLineBytes)
    text += crypto::to_base64(std::string_view(body).substr(at, kLineBytes)) + "\r\n";
  return text;
}

// One conversation with the server.
class Submission {
 public:
  Submission(const Server& server, const Message& message) : server_(server), text_(render(message)) {
    for (const std::string& address : message.to)
      recipients_.reset(curl_slist_append(recipients_.release(), address.c_str()));
    set(CURLOPT_URL, server.url.c_str());
    set(CURLOPT_PROTOCOLS_STR, "smtp,smtps");
    set(CURLOPT_PROXY, "");
    set(CURLOPT_NOSIGNAL, 1L);
    set(CURLOPT_QUICK_EXIT, 1L);
    set(CURLOPT_CAINFO, http::authorities_file().c_str());
    set(CURLOPT_MAIL_FROM, message.from.c_str());
    set(CURLOPT_MAIL_RCPT, recipients_.get());
    set(CURLOPT_UPLOAD, 1L);
    set(CURLOPT_READFUNCTION, &Submission::on_read);
    set(CURLOPT_READDATA, this);
    set(CURLOPT_OPENSOCKETFUNCTION, &Submission::on_open);
    set(CURLOPT_OPENSOCKETDATA, this);
    if (server.user.empty()) return;
    set(CURLOPT_USERNAME, server.user.c_str());
    set(CURLOPT_PASSWORD, server.password.c_str());
  }

  // Whether TLS is needed depends on the address, which is known only on connecting. So the first attempt may reach
  // private addresses alone. A relay there that wants no password is spoken to plainly, as it rarely has a certificate
  // that can be verified.
  Result<void> run(TimePoint deadline) {
    private_only_ = true;
    CURLcode code = attempt(server_.user.empty() ? CURLUSESSL_NONE : CURLUSESSL_TRY, deadline);
    if (code == CURLE_COULDNT_CONNECT && met_public_address_) {
      private_only_ = false;
      code = attempt(server_.allow_plain_text ? CURLUSESSL_TRY : CURLUSESSL_ALL, deadline);
    }
    if (code == CURLE_OK) return {};
    if (code == CURLE_USE_SSL_FAILED)
      return Error{"the mail server has a public address and offers no TLS; use smtps://, or set `allow_plain_text`"};
    long reply = 0;
    curl_easy_getinfo(easy_.get(), CURLINFO_RESPONSE_CODE, &reply);
    return Error{cat(curl_easy_strerror(code), reply >= 400 ? cat(" (SMTP ", reply, ')') : "")};
  }

 private:
  template <typename Value>
  void set(CURLoption option, Value value) {
    curl_easy_setopt(easy_.get(), option, value);
  }

  CURLcode attempt(long use_tls, TimePoint deadline) {
    set(CURLOPT_USE_SSL, use_tls);
    set(CURLOPT_TIMEOUT_MS, std::max<long>(to_millis(deadline - Clock::now()).count(), 1));
    return curl_easy_perform(easy_.get());
  }

  static std::size_t on_read(char* into, std::size_t /*one*/, std::size_t size, Submission* self) {
    const std::size_t copied = self->text_.copy(into, size, self->sent_);
    self->sent_ += copied;
    return copied;
  }

  static curl_socket_t on_open(Submission* self, curlsocktype /*purpose*/, curl_sockaddr* target) {
    std::array<char, NI_MAXHOST> address{};
    getnameinfo(&target->addr, target->addrlen, address.data(), address.size(), nullptr, 0, NI_NUMERICHOST);
    if (self->private_only_ && !http::is_private_address(address.data())) {
      self->met_public_address_ = true;
      return CURL_SOCKET_BAD;
    }
    return socket(target->family, target->socktype | SOCK_CLOEXEC, target->protocol);
  }

  const Server& server_;
  const std::string text_;
  std::size_t sent_ = 0;
  bool private_only_ = false;
  bool met_public_address_ = false;
  Handle<curl_slist, curl_slist_free_all> recipients_;
  Handle<CURL, curl_easy_cleanup> easy_{curl_easy_init()};
};

}  // namespace

Result<void> send(const Server& server, const Message& message, TimePoint deadline) {
  return Submission(server, message).run(deadline);
}

}  // namespace pb::mail
