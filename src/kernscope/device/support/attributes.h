// User code is instrumented, and so is all of ours that it inlines. These opt out.
#pragma once

// For front-end code on hot paths. It touches no device memory itself, so it needs no raw-pointer callbacks.
#define KERNSCOPE_FAST __attribute__((no_sanitize_thread, always_inline)) inline
// For front-end calls that only pass their arguments on.
#define KERNSCOPE_THIN __attribute__((no_sanitize_thread))
