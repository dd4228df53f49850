// Bulk data, sent in chunks ahead of the request that uses it.
#include <inttypes.h>

#include "server/requests/handlers.h"
#include "server/session/permissions.h"

static Bytes *find_upload(Call *call, uint32_t number) {
  return status_check_range(&call->status, "upload", number, 1, SESSION_MAX_UPLOADS)
             ? &call->session->uploads[number - 1]
             : NULL;
}

uint64_t session_uploaded_bytes(const Session *session) {
  uint64_t total = 0;
  for (size_t i = 0; i < SESSION_MAX_UPLOADS; i++) {
    total += session->uploads[i].size;
  }
  return total;
}

Progress handle_upload(ServerState *server, Call *call) {
  const Pb(Upload) *request = call->request->upload;
  Bytes *upload = find_upload(call, request->upload);
  if (upload == NULL) {
    return PROGRESS_FAILED;
  }
  if (request->offset != 0 && request->offset != upload->size) {
    status_fail(&call->status, STATUS_INVALID, "offset",
                "%" PRIu64 " is neither 0 nor the %zu bytes sent so far", request->offset,
                upload->size);
    return PROGRESS_FAILED;
  }
  uint64_t own = session_uploaded_bytes(call->session) - upload->size + request->offset;
  if (request->data.len > 0 && !permission_check_upload(call, own + request->data.len)) {
    return PROGRESS_FAILED;
  }
  uint64_t total = server->upload_bytes - upload->size + request->offset + request->data.len;
  if (total > MAX_UPLOAD_BYTES) {
    status_fail(&call->status, STATUS_FULL, "data",
                "unused uploads would take %" PRIu64 " bytes, over the limit of %llu", total,
                MAX_UPLOAD_BYTES);
    return PROGRESS_FAILED;
  }
  server->upload_bytes = total;
  if (request->offset == 0) {
    bytes_free(upload);
  }
  bytes_append(upload, request->data.data, request->data.len);
  return call_reply_done(call);
}

Bytes *call_read_blob(Call *call, const Pb(Blob) * blob, const char *field, Bytes *spare) {
  Bytes *bytes = spare;
  if (blob != NULL && blob->source_case == PB(BLOB__SOURCE_UPLOAD)) {
    bytes = find_upload(call, blob->upload);
  } else if (blob != NULL && blob->source_case == PB(BLOB__SOURCE_DATA)) {
    bytes_append(spare, blob->data.data, blob->data.len);
  }
  if (bytes == NULL) {
    status_nest(&call->status, "%s", field);
  }
  return bytes;
}

void session_drop_uploads(ServerState *server, Session *session) {
  server->upload_bytes -= session_uploaded_bytes(session);
  for (size_t i = 0; i < SESSION_MAX_UPLOADS; i++) {
    bytes_free(&session->uploads[i]);
  }
}
