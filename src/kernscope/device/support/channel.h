// Records leave for the Python side as lines of JSON, on a socket of their own.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace kernscope {

class Json {
 public:
  Json& number(std::string_view key, int64_t value);
  Json& string(std::string_view key, std::string_view value);
  Json& object(std::string_view key, const Json& value);
  Json& objects(std::string_view key, const std::vector<Json>& values);
  Json& strings(std::string_view key, const std::vector<std::string>& values);
  std::string str() const { return "{" + members_ + "}"; }

 private:
  Json& member(std::string_view key, const std::string& encoded);

  std::string members_;
};

// Takes the socket that KERNSCOPE_CHANNEL names. False if there is none.
bool open_channel();
// From now on nothing is sent, and each reply is empty.
void disconnect_channel();
// `payload` follows the line as it is, and the record states its length.
void send_record(const char* type, Json record, std::string_view payload = {});
// Blocks until the Python side sends a line, and returns it.
std::string receive_line();

}  // namespace kernscope
