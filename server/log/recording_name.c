#include "server/log/recording_name.h"

#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

#include "common/crypto/secret.h"

enum { MAX_STEM_BYTES = 64 };
static const char suffix[] = ".jrec";

static bool is_plain(char c, bool is_first) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_' ||
         (c == '-' && !is_first);
}

// The name is needed before the disk can be checked for it, so a random part makes it unique.
RecordingName recording_name_make(const char *world_name) {
  char stem[MAX_STEM_BYTES + 1] = "";
  for (size_t i = 0; i < MAX_STEM_BYTES && world_name[i] != '\0'; i++) {
    stem[i] = (char)(is_plain(world_name[i], i == 0) ? world_name[i] : '_');
  }
  char timestamp[32];
  time_t now = time(NULL);
  struct tm utc;
  strftime(timestamp, sizeof timestamp, "%Y%m%dT%H%M%SZ", gmtime_r(&now, &utc));
  uint32_t nonce = 0;
  secret_fill(&nonce, sizeof nonce);
  RecordingName name;
  snprintf(name.text, sizeof name.text, "%s-%s-%08x%s", stem, timestamp, nonce, suffix);
  return name;
}

bool recording_name_read(const char *text, RecordingName *name, Status *status) {
  size_t stem = 0;
  while (is_plain(text[stem], stem == 0)) {
    stem++;
  }
  if (stem == 0 || strcmp(text + stem, suffix) != 0 || stem + sizeof suffix > sizeof name->text) {
    return status_fail(status, STATUS_INVALID, "file", "\"%.200s\" is no recording's name", text);
  }
  memcpy(name->text, text, stem + sizeof suffix);
  return true;
}
