// Tokens, the decoding and validation of requests, every handler, and what they stream.
#include "tests/fuzz/embedded_server.h"

void fuzz_requests(const ProtobufCMessage *script) {
  EmbeddedServer *embedded = embedded_server_create_with_world();
  embedded_server_play(embedded, (const Fuzz__Script *)script);
  embedded_server_destroy(embedded);
}
