// TLS as a filter between byte buffers. It touches no socket.
#ifndef JOUNCE_COMMON_CRYPTO_TLS_H
#define JOUNCE_COMMON_CRYPTO_TLS_H

#include <openssl/ssl.h>

#include "common/base/memory.h"
#include "common/base/status.h"

// Loads a context from PEM files. The caller frees it with SSL_CTX_free.
SSL_CTX *tls_load(const char *certificate_file, const char *key_file, Status *status);

// When the context's certificate expires, in seconds since 1970.
double tls_expiry(const SSL_CTX *context);

// Starts the server side of a connection. The caller frees it with SSL_free.
SSL *tls_accept(SSL_CTX *context);

// Appends to `plain` what can be decrypted. Returns false once the client has closed, or has broken
// the protocol.
bool tls_receive(SSL *tls, const uint8_t *data, size_t size, Bytes *plain);

// Consumes `plain` once the handshake is done, and appends all pending output to `wire`.
void tls_send(SSL *tls, Bytes *plain, bool is_last, Bytes *wire);

#endif
