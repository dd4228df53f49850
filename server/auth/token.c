#include "server/auth/token.h"

#include <ctype.h>
#include <jansson.h>
#include <openssl/hmac.h>
#include <openssl/sha.h>

#include "server/auth/quota.h"
#include "server/protocol/validate.h"

// Seconds by which the clock of a token's issuer may be ahead.
static const double leeway_seconds = 60;

#define REFUSE(...) status_fail(status, STATUS_UNAUTHENTICATED, "token", __VA_ARGS__)

bool token_read_key(const uint8_t *text, size_t size, bool is_needed, Bytes *key, Status *status) {
  static const char byte_order_mark[] = "\xef\xbb\xbf";
  size_t first = size >= 3 && memcmp(text, byte_order_mark, 3) == 0 ? 3 : 0;
  while (size > first && isspace(text[size - 1])) {
    size--;
  }
  while (first < size && isspace(text[first])) {
    first++;
  }
  for (size_t offset = first; offset < size; offset++) {
    if (text[offset] < ' ' || text[offset] > '~') {
      return status_fail(status, STATUS_INVALID, "",
                         "a key is one line of printable ASCII, not UTF-16 or binary, and byte %zu "
                         "is 0x%02x",
                         offset, text[offset]);
    }
  }
  if (size == first && !is_needed) {
    return true;
  }
  if (size - first < KEY_MIN_BYTES) {
    return status_fail(
        status, STATUS_INVALID, "",
        "a key has at least %d characters, not %zu; `openssl rand -hex 32` makes one",
        KEY_MIN_BYTES, size - first);
  }
  bytes_append(key, text + first, size - first);
  return true;
}

// Decodes base64url with no padding. Returns the size, or -1. `to` has room for MAX_TEXT_BYTES.
static int decode_base64url(const char *text, size_t size, uint8_t *to) {
  uint8_t padded[MAX_TEXT_BYTES + 4];
  size_t length = 0;
  for (; length < size; length++) {
    uint8_t digit = (uint8_t)text[length];
    if (!isalnum(digit) && digit != '-' && digit != '_') {
      return -1;
    }
    padded[length] = digit == '-' ? '+' : digit == '_' ? '/' : digit;
  }
  while (length % 4 != 0) {
    padded[length++] = '=';
  }
  return EVP_DecodeBlock(to, padded, (int)length) < 0 ? -1 : (int)(size * 3 / 4);
}

// Returns NULL if the text is not JSON. The caller frees the result. The flags allow integers of
// any size and NULs, which claims that Jounce does not read may have.
static json_t *decode_json(const char *start, const char *end) {
  uint8_t json[MAX_TEXT_BYTES];
  int size = decode_base64url(start, (size_t)(end - start), json);
  const size_t flags = JSON_REJECT_DUPLICATES | JSON_DECODE_INT_AS_REAL | JSON_ALLOW_NUL;
  return size < 0 ? NULL : json_loadb((char *)json, (size_t)size, flags, NULL);
}

// Returns NULL if the member is absent or null. Many libraries write null for a member that was not
// set.
static const json_t *get_member(const json_t *object, const char *name) {
  const json_t *value = json_object_get(object, name);
  return json_is_null(value) ? NULL : value;
}

static bool is_text(const json_t *value, const char *text) {
  return json_is_string(value) && json_string_length(value) == strlen(text) &&
         strcmp(json_string_value(value), text) == 0;
}

static bool is_blank(const json_t *value) {
  return value == NULL || is_text(value, "") ||
         (json_is_array(value) && json_array_size(value) == 0);
}

bool token_is_signed(const char *text, const Bytes *key) {
  const char *last_dot = strrchr(text, '.');
  if (last_dot == NULL || strlen(text) > MAX_TEXT_BYTES) {
    return false;
  }
  uint8_t given[MAX_TEXT_BYTES];
  uint8_t expected[SHA256_DIGEST_LENGTH];
  HMAC(EVP_sha256(), key->data, (int)key->size, (const uint8_t *)text, (size_t)(last_dot - text),
       expected, NULL);
  return decode_base64url(last_dot + 1, strlen(last_dot + 1), given) == sizeof expected &&
         CRYPTO_memcmp(given, expected, sizeof expected) == 0;
}

static bool check_audience(const json_t *claim, const char *audience, Status *status) {
  bool named = audience == NULL ? is_blank(claim) : is_text(claim, audience);
  for (size_t i = 0; audience != NULL && i < json_array_size(claim); i++) {
    named = named || is_text(json_array_get(claim, i), audience);
  }
  return named || REFUSE("its `aud` does not match this server's --audience");
}

static bool read_times(const json_t *claims, double now, Token *token, Status *status) {
  const json_t *expires = json_object_get(claims, "exp");
  const json_t *starts = get_member(claims, "nbf");
  token->expires = json_number_value(expires);
  if (!json_is_number(expires) || (starts != NULL && !json_is_number(starts))) {
    return REFUSE("it needs `exp`, and that and `nbf` are numbers of seconds since 1970");
  }
  if (token->expires <= now) {
    return REFUSE("it expired %.0f s ago", now - token->expires);
  }
  if (token->expires > now + leeway_seconds + TOKEN_MAX_DAYS * 86400) {
    return REFUSE("its `exp` is over %d days ahead; it is counted in seconds", TOKEN_MAX_DAYS);
  }
  return json_number_value(starts) <= now + leeway_seconds || REFUSE("its `nbf` has not come");
}

static bool read_name(const json_t *claims, const char *claim, char *name, Status *status) {
  const json_t *value = json_object_get(claims, claim);
  size_t size = json_string_length(value);
  if (size == 0 || size > MAX_NAME_BYTES ||
      !validate_text(json_string_value(value), size, status)) {
    return REFUSE("it needs `%s`, as 1 to %d bytes of text with no control character", claim,
                  MAX_NAME_BYTES);
  }
  memcpy(name, json_string_value(value), size + 1);
  return true;
}

static bool read_identity(const json_t *claims, Token *token, Status *status) {
  Grant *grant = &token->grant;
  while (!is_text(json_object_get(claims, "role"), access_name(grant->access))) {
    if (grant->access++ == ACCESS_SPECTATOR) {
      return REFUSE("it needs `role`, as \"logic\", \"player\" or \"spectator\"");
    }
  }
  char id[MAX_NAME_BYTES + 1];
  bool has_name = grant->access == ACCESS_PLAYER || !is_blank(get_member(claims, "sub"));
  // An empty `world` is refused, or a backend's unset variable would admit logic to every world.
  bool has_world = grant->access != ACCESS_LOGIC || get_member(claims, "world") != NULL;
  if (!read_name(claims, "jti", id, status) ||
      (has_name && !read_name(claims, "sub", grant->player, status)) ||
      (has_world && !read_name(claims, "world", grant->world_name, status))) {
    return false;
  }
  uint8_t digest[SHA256_DIGEST_LENGTH];
  memcpy(&token->id, SHA256((const uint8_t *)id, strlen(id), digest), sizeof token->id);
  token->id |= 1U;
  return true;
}

static bool refuse_quota(Status *status) {
  char names[256] = "";
  for (size_t i = 0; i < quota_limit_count; i++) {
    size_t used = strlen(names);
    snprintf(names + used, sizeof names - used, "%s%s", i > 0 ? ", " : "", quota_limits[i].name);
  }
  return REFUSE("its `quota` is not an object of %s", names);
}

// A misspelt limit would silently keep its default, so each key must be known.
static bool read_quota(const json_t *quota, Grant *grant, Status *status) {
  size_t known = 0;
  for (const QuotaLimit *limit = quota_limits; limit < quota_limits + quota_limit_count; limit++) {
    const json_t *value = get_member(quota, limit->name);
    bool is_switch = json_is_boolean(value) && limit->max == 1;
    double number = is_switch               ? json_is_true(value)
                    : json_is_number(value) ? json_number_value(value)
                                            : NAN;
    if (value != NULL && !(number >= limit->min && number <= limit->max)) {
      return REFUSE("its `quota.%s` is not a number from %.10g to %.10g", limit->name, limit->min,
                    limit->max);
    }
    *quota_member(grant, limit) = value != NULL ? number : limit->default_value;
    known += json_object_get(quota, limit->name) != NULL;
  }
  quota_finish(grant);
  return quota == NULL || (json_is_object(quota) && known == json_object_size(quota)) ||
         refuse_quota(status);
}

bool token_read(const char *text, const Bytes *key, const char *audience, double now, Token *token,
                Status *status) {
  *token = (Token){0};
  const char *first_dot = strchr(text, '.');
  const char *last_dot = strrchr(text, '.');
  if (first_dot == last_dot || strlen(text) > MAX_TEXT_BYTES) {
    return REFUSE("this server has a key, and needs a JSON Web Token");
  }
  // Nothing is parsed until the signature is verified.
  if (!token_is_signed(text, key)) {
    return REFUSE("its signature is not HS256 with this server's key");
  }
  json_t *header = decode_json(text, first_dot);
  json_t *claims = decode_json(first_dot + 1, last_dot);
  bool ok = ((is_text(json_object_get(header, "alg"), "HS256") &&
              get_member(header, "crit") == NULL && json_is_object(claims)) ||
             REFUSE("it is not a JSON Web Token with the `alg` HS256")) &&
            read_times(claims, now, token, status) &&
            check_audience(get_member(claims, "aud"), audience, status) &&
            read_identity(claims, token, status) &&
            read_quota(get_member(claims, "quota"), &token->grant, status);
  json_decref(header);
  json_decref(claims);
  return ok;
}
