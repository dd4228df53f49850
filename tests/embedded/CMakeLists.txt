# What the fuzzers and the netcode tests need to run a whole server on the caller's thread.
add_library(embedded STATIC EXCLUDE_FROM_ALL manual_loop.c tokens.c)
target_link_libraries(embedded PUBLIC server)
