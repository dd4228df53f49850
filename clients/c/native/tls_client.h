// The client's side of TLS, which verifies the server's certificate. common/crypto/tls.h moves the
// bytes.
#ifndef JOUNCE_CLIENTS_C_NATIVE_TLS_CLIENT_H
#define JOUNCE_CLIENTS_C_NATIVE_TLS_CLIENT_H

#include "common/crypto/tls.h"

// With no file, the system's certificates are trusted. The caller frees the result with
// SSL_CTX_free.
SSL_CTX *tls_client_create_context(const char *ca_file, Status *status);
// Begins a handshake with a host, by name or address. The caller frees it with SSL_free.
SSL *tls_client_connect(SSL_CTX *context, const char *host);
// Says why tls_receive has just failed.
void tls_client_explain_failure(const SSL *tls, const char *address, Status *status);

#endif
