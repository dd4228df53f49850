// Tokens for a server inside the process.
#ifndef JOUNCE_TESTS_EMBEDDED_TOKENS_H
#define JOUNCE_TESTS_EMBEDDED_TOKENS_H

#include "common/base/memory.h"
#include "common/wire/schema.h"

#define TEST_TOKEN_KEY "0123456789abcdef0123456789abcdef"

// Signs a header and claims, which need not be valid JSON, with HS256 and TEST_TOKEN_KEY. The token
// ends with a NUL, and the caller frees it.
Bytes test_token_sign(ProtobufCBinaryData header, ProtobufCBinaryData claims);

#endif
