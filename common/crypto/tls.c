#include "common/crypto/tls.h"

#include <openssl/err.h>
#include <string.h>

enum { RECORD_BYTES = 16384 };

static bool check_pem(int result, const char *flag, const char *file, Status *status) {
  unsigned long error = ERR_peek_error();
  const char *reason =
      ERR_SYSTEM_ERROR(error) ? strerror(ERR_GET_REASON(error)) : ERR_reason_error_string(error);
  return result == 1 || status_fail(status, STATUS_INVALID, "",
                                    "%s: cannot use %s, which must be PEM with no password: %s",
                                    flag, file, reason != NULL ? reason : "unreadable");
}

SSL_CTX *tls_load(const char *certificate_file, const char *key_file, Status *status) {
  ERR_clear_error();
  SSL_CTX *context = SSL_CTX_new(TLS_server_method());
  SSL_CTX_set_min_proto_version(context, TLS1_2_VERSION);
  SSL_CTX_set_options(context, SSL_OP_NO_RENEGOTIATION);
  SSL_CTX_set_mode(context, SSL_MODE_RELEASE_BUFFERS);
  SSL_CTX_set_session_cache_mode(context, SSL_SESS_CACHE_OFF);
  SSL_CTX_set_default_passwd_cb_userdata(context, ""); // or OpenSSL would prompt for a password
  if (check_pem(SSL_CTX_use_certificate_chain_file(context, certificate_file), "--tls-cert",
                certificate_file, status) &&
      check_pem(SSL_CTX_use_PrivateKey_file(context, key_file, SSL_FILETYPE_PEM), "--tls-key",
                key_file, status) &&
      check_pem(SSL_CTX_check_private_key(context), "--tls-key", key_file, status)) {
    return context;
  }
  SSL_CTX_free(context);
  return NULL;
}

double tls_expiry(const SSL_CTX *context) {
  int days = 0;
  int seconds = 0;
  ASN1_TIME *epoch = ASN1_TIME_set(NULL, 0);
  ASN1_TIME_diff(&days, &seconds, epoch, X509_get0_notAfter(SSL_CTX_get0_certificate(context)));
  ASN1_TIME_free(epoch);
  return days * 86400.0 + seconds;
}

SSL *tls_accept(SSL_CTX *context) {
  SSL *tls = SSL_new(context);
  SSL_set_bio(tls, BIO_new(BIO_s_mem()), BIO_new(BIO_s_mem()));
  SSL_set_accept_state(tls);
  return tls;
}

bool tls_receive(SSL *tls, const uint8_t *data, size_t size, Bytes *plain) {
  BIO_write(SSL_get_rbio(tls), data, (int)size);
  ERR_clear_error();
  uint8_t record[RECORD_BYTES];
  int count = 0;
  while ((count = SSL_read(tls, record, sizeof record)) > 0) {
    bytes_append(plain, record, (size_t)count);
  }
  return SSL_get_error(tls, count) == SSL_ERROR_WANT_READ;
}

static void drain(SSL *tls, Bytes *wire) {
  size_t size = BIO_ctrl_pending(SSL_get_wbio(tls));
  if (size > 0) {
    BIO_read(SSL_get_wbio(tls), bytes_extend(wire, size), (int)size);
  }
}

void tls_send(SSL *tls, Bytes *plain, bool is_last, Bytes *wire) {
  if (SSL_is_init_finished(tls)) {
    // Writes one record at a time, since a memory BIO never shrinks.
    for (size_t at = 0; at < plain->size; at += RECORD_BYTES) {
      size_t left = plain->size - at;
      SSL_write(tls, plain->data + at, (int)(left < RECORD_BYTES ? left : RECORD_BYTES));
      drain(tls, wire);
    }
    plain->size = 0;
    if (is_last && (SSL_get_shutdown(tls) & SSL_SENT_SHUTDOWN) == 0) {
      SSL_shutdown(tls);
    }
  }
  drain(tls, wire);
}
