#include "platform/log.h"

#include <inttypes.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>
#include <utf8proc.h>

#include "platform/output_queue.h"

enum { MAX_MESSAGE_BYTES = 2048 };

static void write_text(Bytes *line, const char *time, const char *level, const char *message) {
  bytes_print(line, "%s %s: %s\n", time, level, message);
}

static LogWriter *write_entry = write_text;

void log_set_writer(LogWriter *writer) { write_entry = writer; }

static void format_entry(Bytes *line, const char *level, const char *message) {
  char stamp[32];
  time_t now = time(NULL);
  struct tm utc;
  strftime(stamp, sizeof stamp, "%FT%TZ", gmtime_r(&now, &utc));
  write_entry(line, stamp, level, message);
}

static void describe_loss(Bytes *line, uint64_t count) {
  char message[96];
  snprintf(message, sizeof message,
           "%" PRIu64 " log lines were lost, since standard error did not take them", count);
  format_entry(line, "warning", message);
}

static OutputQueue standard_output = OUTPUT_QUEUE_INIT(STDOUT_FILENO, NULL);
static OutputQueue standard_error = OUTPUT_QUEUE_INIT(STDERR_FILENO, describe_loss);

static void flush_queues(void) {
  output_queue_flush(&standard_error);
  output_queue_flush(&standard_output);
}

// The linker sends our calls of _Exit here (--wrap), since that runs no atexit handler.
_Noreturn void log_flush_and_exit(int code) __asm__("__wrap__Exit") __attribute__((used));

void log_flush_and_exit(int code) {
  flush_queues();
  _exit(code);
}

static void on_crash(int number) {
  flush_queues();
  raise(number);
}

static void start_threads(void) {
  output_queue_start(&standard_output, "stdout");
  output_queue_start(&standard_error, "stderr");
  atexit(flush_queues);
  static const int crashes[] = {SIGABRT, SIGBUS, SIGFPE, SIGILL, SIGSEGV};
  for (size_t i = 0; i < COUNT_OF(crashes); i++) {
    // A sanitizer keeps its own handler.
    struct sigaction action;
    if (sigaction(crashes[i], NULL, &action) == 0 && action.sa_handler == SIG_DFL) {
      action = (struct sigaction){.sa_handler = on_crash, .sa_flags = (int)SA_RESETHAND};
      sigaction(crashes[i], &action, NULL);
    }
  }
}

void log_start_threads(void) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, start_threads);
}

uint64_t log_count_lost(void) { return atomic_load(&standard_error.lost); }

void log_announce(const char *format, ...) {
  char text[MAX_MESSAGE_BYTES];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(text, sizeof text, format, arguments);
  va_end(arguments);
  Bytes line = {0};
  bytes_print(&line, "%s\n", text);
  output_queue_write(&standard_output, line);
}

static bool breaks_line(utf8proc_category_t category) {
  return category == UTF8PROC_CATEGORY_CC || category == UTF8PROC_CATEGORY_ZL ||
         category == UTF8PROC_CATEGORY_ZP;
}

void log_line(const char *level, const char *format, ...) {
  char text[MAX_MESSAGE_BYTES];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(text, sizeof text, format, arguments);
  va_end(arguments);

  char message[4 * sizeof text];
  size_t length = 0;
  message[0] = '\0';
  const uint8_t *end = (const uint8_t *)text + strlen(text);
  for (const uint8_t *at = (const uint8_t *)text; at < end;) {
    utf8proc_int32_t character = 0;
    utf8proc_ssize_t size = utf8proc_iterate(at, end - at, &character);
    bool is_plain = size > 0 && !breaks_line(utf8proc_category(character));
    for (const uint8_t *next = at + (size > 0 ? size : 1); at < next; at++) {
      length += (size_t)snprintf(message + length, 5, is_plain ? "%c" : "\\x%02x", *at);
    }
  }
  Bytes line = {0};
  format_entry(&line, level, message);
  output_queue_write(&standard_error, line);
}
