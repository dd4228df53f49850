// One line on standard error for each call, from any thread. Control characters, line separators
// and bytes that are not UTF-8 are escaped, so text from a client cannot forge a line.
#ifndef JOUNCE_PLATFORM_LOG_H
#define JOUNCE_PLATFORM_LOG_H

#include "common/base/memory.h"

// Appends one entry to `line`, with its newline.
typedef void LogWriter(Bytes *line, const char *time, const char *level, const char *message);

// Replaces the plain text format. Call it before a second thread starts.
void log_set_writer(LogWriter *writer);

// From here on no call waits for standard output or standard error: each gets an OutputQueue, and
// the log says how many of its lines were lost. An exit, an _Exit or a crash first waits for the
// queues to be flushed. Further calls do nothing.
void log_start_threads(void);

// Counts the lines of standard error that have been lost since log_start_threads.
uint64_t log_count_lost(void);

// One line on standard output, for whoever started the process.
void log_announce(const char *format, ...) __attribute__((format(printf, 1, 2)));

void log_line(const char *level, const char *format, ...) __attribute__((format(printf, 2, 3)));

#define log_info(...) log_line("info", __VA_ARGS__)
#define log_warning(...) log_line("warning", __VA_ARGS__)
#define log_error(...) log_line("error", __VA_ARGS__)

#endif
