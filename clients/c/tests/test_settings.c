#include <criterion/criterion.h>
#include <math.h>

#include "clients/c/core/settings.h"
#include "clients/c/core/sized_struct.h"

Test(settings, addresses_are_read_as_people_write_them) {
  const struct {
    const char *text, *host, *port;
    ClientTransport transport;
  } cases[] = {
      {NULL, "127.0.0.1", "7400", CLIENT_TRANSPORT_TCP},
      {" game.test:080\r\n", "game.test", "80", CLIENT_TRANSPORT_TCP},
      {"tcp://10.0.0.1:65535/", "10.0.0.1", "65535", CLIENT_TRANSPORT_TCP},
      {"tls://[::1]:7400", "::1", "7400", CLIENT_TRANSPORT_TLS},
      {"unix:/run/a b.sock", "/run/a b.sock", "", CLIENT_TRANSPORT_UNIX},
  };
  for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
    ClientSettings settings;
    Status status;
    cr_assert(settings_read(&(JounceOptions){.address = cases[i].text}, &settings, &status));
    cr_assert_str_eq(settings.host, cases[i].host);
    cr_assert_str_eq(settings.port, cases[i].port);
    cr_assert_eq(settings.transport, cases[i].transport);
    settings_free(&settings);
  }
}

Test(settings, a_bad_option_is_refused_by_name) {
  const struct {
    JounceOptions options;
    const char *field;
  } cases[] = {
      {{.address = "host"}, "address"},  {{.address = ":1"}, "address"},
      {{.address = "a:0"}, "address"},   {{.address = "a:65536"}, "address"},
      {{.address = "a:-1"}, "address"},  {{.address = "::1:7400"}, "address"},
      {{.address = "[::1"}, "address"},  {{.address = "ws://a:1"}, "address"},
      {{.address = "unix:"}, "address"}, {{.ca_file = "ca.pem"}, "ca_file"},
      {{.delay = NAN}, "delay"},         {{.timeout = -1}, "timeout"},
      {{.flags = 1U << 20U}, "flags"},   {{.asset_bits_per_second = 1}, "asset_bits_per_second"},
  };
  for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
    ClientSettings settings;
    Status status;
    cr_assert_not(settings_read(&cases[i].options, &settings, &status));
    cr_assert_str_eq(status.field, cases[i].field);
    settings_free(&settings);
  }
}

Test(settings, a_struct_of_an_earlier_or_a_later_release_is_understood) {
  uint32_t known[2];
  Status status;
  cr_assert(sized_read(known, sizeof known, (uint32_t[]){7}, 4, &status));
  cr_assert(known[0] == 7 && known[1] == 0);
  cr_assert(sized_read(known, sizeof known, (uint32_t[]){7, 8, 0}, 12, &status));
  cr_assert_not(sized_read(known, sizeof known, (uint32_t[]){7, 8, 9}, 12, &status));
  cr_assert_eq(status.code, STATUS_UNSUPPORTED);

  uint32_t items[] = {1, 1, 1, 1, 1, 1, 1};
  sized_write(items, 0, 4, (uint32_t[]){7, 8}, 8);
  sized_write(items, 1, 12, (uint32_t[]){7, 8}, 8);
  cr_assert_arr_eq(items, ((uint32_t[]){7, 1, 1, 7, 8, 0, 1}), sizeof items);
}
