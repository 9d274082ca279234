#include "support/channel.h"

#include <sys/socket.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>

#include "support/text.h"

namespace kernscope {
namespace {

int channel = -1;

std::string quoted(std::string_view value) {
  std::string result = "\"";
  for (const unsigned char letter : value) {
    if (letter < ' ' || letter == '"' || letter == '\\') {
      result += text("\\u%04x", letter);
    } else {
      result += letter;
    }
  }
  return result + '"';
}

template <class T, class Encode>
std::string listed(const std::vector<T>& values, Encode encode) {
  std::string result;
  for (const T& value : values) result += (result.empty() ? "" : ",") + encode(value);
  return "[" + result + "]";
}

void send_all(std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t sent = send(channel, bytes.data(), bytes.size(), MSG_NOSIGNAL);
    if (sent < 0 && errno != EINTR) _exit(2);  // nobody is left to report to
    if (sent > 0) bytes.remove_prefix(sent);
  }
}

}  // namespace

Json& Json::member(std::string_view key, const std::string& encoded) {
  members_ += (members_.empty() ? "" : ",") + quoted(key) + ":" + encoded;
  return *this;
}

Json& Json::number(std::string_view key, int64_t value) { return member(key, std::to_string(value)); }
Json& Json::string(std::string_view key, std::string_view value) { return member(key, quoted(value)); }
Json& Json::object(std::string_view key, const Json& value) { return member(key, value.str()); }

Json& Json::objects(std::string_view key, const std::vector<Json>& values) {
  return member(key, listed(values, [](const Json& value) { return value.str(); }));
}

Json& Json::strings(std::string_view key, const std::vector<std::string>& values) {
  return member(key, listed(values, quoted));
}

bool open_channel() {
  const char* descriptor = getenv("KERNSCOPE_CHANNEL");
  if (!descriptor) return false;
  channel = atoi(descriptor);
  int type;
  socklen_t size = sizeof type;
  return getsockopt(channel, SOL_SOCKET, SO_TYPE, &type, &size) == 0;  // a wrapper may have closed it
}

void disconnect_channel() { channel = -1; }

void send_record(const char* type, Json record, std::string_view payload) {
  if (channel < 0) return;
  record.string("record", type).number("process", getpid());
  if (!payload.empty()) record.number("payload", payload.size());
  send_all(record.str() + "\n");
  send_all(payload);
}

// The Python side sends one line and then waits, so nothing is ever read past its end.
std::string receive_line() {
  std::string line;
  while (channel >= 0 && !line.ends_with('\n')) {
    char piece[4096];
    const ssize_t got = read(channel, piece, sizeof piece);
    if (got == 0 || (got < 0 && errno != EINTR)) _exit(2);
    if (got > 0) line.append(piece, got);
  }
  if (!line.empty()) line.pop_back();
  return line;
}

}  // namespace kernscope
