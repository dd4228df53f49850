// The client's side of TLS, which verifies the server's certificate. net/tls.h moves the bytes.
#ifndef JOUNCE_TRUST_H
#define JOUNCE_TRUST_H

#include "net/tls.h"

// With no file, the system's certificates are trusted. The caller frees the result with
// SSL_CTX_free.
SSL_CTX *trust_load(const char *ca_file, Status *status);
// Begins a handshake with a host, by name or address. The caller frees it with SSL_free.
SSL *trust_connect(SSL_CTX *context, const char *host);
// Says why tls_receive has just failed.
void trust_explain(const SSL *tls, const char *address, Status *status);

#endif
