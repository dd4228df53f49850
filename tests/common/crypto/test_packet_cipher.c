#include <criterion/criterion.h>

#include "common/crypto/packet_cipher.h"
#include "tests/support/random.h"

enum { COUNT = 600, SIZE = PACKET_OVERHEAD + sizeof(uint32_t) };

static PacketCipher out, in;
static uint8_t datagrams[COUNT][SIZE];

static void set_up(void) {
  const uint8_t key[32] = {7};
  packet_cipher_init(&out, 5, key, true);
  packet_cipher_init(&in, 5, key, false);
  for (uint32_t i = 0; i < COUNT; i++) {
    cr_assert(packet_cipher_encrypt(&out, (const uint8_t *)&i, sizeof i, datagrams[i]));
  }
}

static void tear_down(void) {
  packet_cipher_deinit(&out);
  packet_cipher_deinit(&in);
}

TestSuite(packet_cipher, .init = set_up, .fini = tear_down);

Test(packet_cipher, in_any_order_a_datagram_is_accepted_once_if_it_is_under_64_behind) {
  bool accepted[COUNT] = {false};
  int newest = -1;
  Random random = random_seeded(2);
  for (int step = 0; step < 3 * COUNT; step++) {
    int number = max_int(step / 3 - (int)random_between(&random, 0, 90), 0);
    uint32_t content = 0;
    DecryptResult result = packet_cipher_decrypt(&in, datagrams[number], SIZE, (uint8_t *)&content);
    bool is_new = !accepted[number] && newest - number < 64;
    cr_assert_eq(result, !is_new           ? DECRYPT_REFUSED
                         : number > newest ? DECRYPT_NEWEST
                                           : DECRYPT_LATE);
    cr_assert(!is_new || content == (uint32_t)number);
    accepted[number] = accepted[number] || is_new;
    newest = max_int(newest, number);
  }
}

Test(packet_cipher, no_bit_can_be_changed_and_a_forgery_does_not_move_the_window) {
  uint8_t content[SIZE];
  for (size_t bit = 0; bit < (size_t)SIZE * 8; bit++) {
    datagrams[0][bit / 8] ^= 1U << bit % 8;
    cr_assert_eq(packet_cipher_decrypt(&in, datagrams[0], SIZE, content), DECRYPT_REFUSED);
    datagrams[0][bit / 8] ^= 1U << bit % 8;
  }
  cr_assert_eq(packet_cipher_decrypt(&in, datagrams[0], SIZE - 1, content), DECRYPT_REFUSED);
  cr_assert_eq(packet_cipher_decrypt(&in, datagrams[0], SIZE, content), DECRYPT_NEWEST);
}

Test(packet_cipher, a_counter_is_never_used_twice) {
  out.counter = UINT32_MAX - 1;
  cr_assert(packet_cipher_encrypt(&out, (const uint8_t *)"last", 4, datagrams[0]));
  cr_assert_not(packet_cipher_encrypt(&out, (const uint8_t *)"more", 4, datagrams[0]));
}
