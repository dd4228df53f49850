#include "server/auth/keyring.h"

#include <pthread.h>
#include <stdlib.h>

#include "platform/file.h"

enum { MAX_KEY_FILE_BYTES = 4096 };

typedef struct SigningKeys {
  Bytes current;
  Bytes previous; // empty for none
} SigningKeys;

struct Keyring {
  KeySources sources;
  pthread_mutex_t lock;
  SigningKeys keys;
};

static void keys_free(SigningKeys *keys) {
  bytes_free(&keys->current);
  bytes_free(&keys->previous);
}

Keyring *keyring_create(KeySources sources) {
  if (sources.text == NULL && sources.file == NULL && sources.previous_file == NULL) {
    return NULL;
  }
  Keyring *ring = memory_zeroed(1, sizeof *ring);
  ring->sources = sources;
  pthread_mutex_init(&ring->lock, NULL);
  return ring;
}

void keyring_destroy(Keyring *ring) {
  if (ring != NULL) {
    keys_free(&ring->keys);
    pthread_mutex_destroy(&ring->lock);
    free(ring);
  }
}

static bool read_file(const char *path, bool is_needed, Bytes *key, Status *status) {
  Bytes text = {0};
  bool ok = file_read(path, MAX_KEY_FILE_BYTES, &text, status) &&
            token_read_key(text.data, text.size, is_needed, key, status);
  bytes_free(&text);
  return ok;
}

static bool read_current(const KeySources *sources, Bytes *key, Status *status) {
  if (sources->text != NULL) {
    return ((sources->file == NULL ||
             status_fail(status, STATUS_INVALID, "", "it cannot go together with --key-file")) &&
            token_read_key((const uint8_t *)sources->text, strlen(sources->text), true, key,
                           status)) ||
           status_nest(status, "--key");
  }
  if (sources->file == NULL) {
    return status_fail(status, STATUS_INVALID, "--previous-key-file",
                       "it needs a --key-file or a --key beside it");
  }
  return read_file(sources->file, true, key, status) || status_nest(status, "--key-file");
}

bool keyring_load(Keyring *ring, Status *status) {
  const char *previous_file = ring->sources.previous_file;
  SigningKeys keys = {0};
  bool ok = read_current(&ring->sources, &keys.current, status) &&
            (previous_file == NULL || read_file(previous_file, false, &keys.previous, status) ||
             status_nest(status, "--previous-key-file"));
  if (ok) {
    pthread_mutex_lock(&ring->lock);
    SigningKeys old = ring->keys;
    ring->keys = keys;
    pthread_mutex_unlock(&ring->lock);
    keys = old;
  }
  keys_free(&keys);
  return ok;
}

bool keyring_read_token(Keyring *ring, const char *text, const char *audience, double now,
                        Token *token, Status *status) {
  pthread_mutex_lock(&ring->lock);
  const SigningKeys *keys = &ring->keys;
  bool uses_previous = keys->previous.size > 0 && token_is_signed(text, &keys->previous);
  bool ok = token_read(text, uses_previous ? &keys->previous : &keys->current, audience, now, token,
                       status);
  pthread_mutex_unlock(&ring->lock);
  return ok;
}
