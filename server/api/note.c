#include "api/note.h"

#include <stdlib.h>

Note *note_create(NoteKind kind, struct Session *session) {
  Note *message = memory_zeroed(1, sizeof *message);
  message->kind = kind;
  message->session = session;
  return message;
}

void note_destroy(Note *message) {
  excerpt_release(message->excerpt);
  letter_release(message->letter);
  bytes_free(&message->message);
  free(message);
}
