# Threads, files and the log: what gpu/ and server/ need of the operating system.
jounce_layer(platform platform USES base LINKS Threads::Threads PkgConfig::libutf8proc)
target_link_options(platform INTERFACE LINKER:--wrap=_Exit) # see log.c
