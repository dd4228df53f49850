#include "clients/c/native/tls_client.h"

#include <openssl/err.h>
#include <openssl/x509v3.h>
#include <string.h>

#include "jounce.h"

// Clears OpenSSL's error queue, so that nothing is left for the game's own use of OpenSSL.
static const char *take_reason(const char *otherwise) {
  unsigned long error = ERR_peek_error();
  const char *reason =
      ERR_SYSTEM_ERROR(error) ? strerror(ERR_GET_REASON(error)) : ERR_reason_error_string(error);
  ERR_clear_error();
  return reason != NULL ? reason : otherwise;
}

SSL_CTX *tls_client_create_context(const char *ca_file, Status *status) {
  ERR_clear_error();
  SSL_CTX *context = SSL_CTX_new(TLS_client_method());
  if (context == NULL || (ca_file != NULL ? SSL_CTX_load_verify_file(context, ca_file)
                                          : SSL_CTX_set_default_verify_paths(context)) != 1) {
    status_fail(status, STATUS_INVALID, "ca_file",
                "ca_file: cannot read PEM certificates from %s: %s",
                ca_file != NULL ? ca_file : "the system", take_reason("unreadable"));
    SSL_CTX_free(context);
    return NULL;
  }
  SSL_CTX_set_min_proto_version(context, TLS1_2_VERSION);
  SSL_CTX_set_options(context, SSL_OP_NO_RENEGOTIATION);
  SSL_CTX_set_verify(context, SSL_VERIFY_PEER, NULL);
  return context;
}

SSL *tls_client_connect(SSL_CTX *context, const char *host) {
  SSL *tls = tls_accept(context);
  SSL_set_connect_state(tls);
  SSL_set_hostflags(tls, X509_CHECK_FLAG_NO_PARTIAL_WILDCARDS);
  if (X509_VERIFY_PARAM_set1_ip_asc(SSL_get0_param(tls), host) != 1) {
    if (SSL_set1_host(tls, host) != 1) {
      SSL_free(tls);
      return NULL;
    }
    SSL_set_tlsext_host_name(tls, host);
  }
  SSL_do_handshake(tls);
  ERR_clear_error();
  return tls;
}

void tls_client_explain_failure(const SSL *tls, const char *address, Status *status) {
  long verdict = SSL_get_verify_result(tls);
  const char *reason = take_reason("the server has closed the connection");
  if (verdict != X509_V_OK) {
    status_fail(status, (StatusCode)JOUNCE_UNTRUSTED, "", "the certificate of %s is refused: %s",
                address, X509_verify_cert_error_string(verdict));
  } else {
    status_fail(status, STATUS_UNAVAILABLE, "", "TLS with %s has ended: %s", address, reason);
  }
}
