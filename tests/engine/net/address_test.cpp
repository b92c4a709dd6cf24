#include "engine/net/address.hpp"

#include <gmock/gmock.h>

#include <escpipe/pipeline.hpp>

namespace escpipe::net {
namespace {

TEST(Address, ReadsEachForm) {
  EXPECT_EQ(parse_address("localhost:80"), Address(TcpAddress{"localhost", 80}));
  EXPECT_EQ(parse_address("0.0.0.0:65535"), Address(TcpAddress{"0.0.0.0", 65535}));
  EXPECT_EQ(parse_address("[::1]:0"), Address(TcpAddress{"::1", 0}));
  EXPECT_EQ(parse_address("[fe80::1%lo]:1"), Address(TcpAddress{"fe80::1%lo", 1}));
  EXPECT_EQ(parse_address("unix:/run/a:80"), Address(UnixAddress{"/run/a:80"}));
}

TEST(Address, PortAloneIsLoopback) { EXPECT_EQ(to_string(parse_address(":80")), "127.0.0.1:80"); }

TEST(Address, PrintsAsWritten) {
  for (const char* text : {"localhost:80", "[::1]:8080", "unix:a.sock"}) {
    EXPECT_EQ(to_string(parse_address(text)), text);
  }
}

TEST(Address, RefusalNamesTheCause) {
  const std::pair<std::string, const char*> cases[] = {
      {"", "HOST:PORT"},
      {"8080", ":PORT"},
      {"[::1]", "[IPV6]:PORT"},
      {"localhost:", "0 to 65535"},
      {":65536", "0 to 65535"},
      {":-1", "0 to 65535"},
      {":80 ", "0 to 65535"},
      {":http", "0 to 65535"},
      {"::1:80", "brackets"},
      {"[localhost]:80", "not an IPv6 address"},
      {"http://localhost:80", "not a host name"},
      {"unix:", "1 to 107 bytes"},
      {"unix:" + std::string(108, 'a'), "1 to 107 bytes"},
  };
  for (const auto& test : cases) {
    EXPECT_THAT([&] { parse_address(test.first); },
                testing::ThrowsMessage<UsageError>(testing::HasSubstr(test.second)))
        << test.first;
  }
}

}  // namespace
}  // namespace escpipe::net
