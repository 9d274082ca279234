// Included before every source file, precompiled. It must not depend on the user's macros or on the kind of core.
#ifndef KERNSCOPE_PRELUDE_H
#define KERNSCOPE_PRELUDE_H

// Nearly every host program includes these, and parsing them is most of its compile time.
#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <iomanip>
#include <iostream>
#include <iterator>
#include <limits>
#include <string>
#include <tuple>
#include <vector>

#ifdef __clang__  // marking the libraries' locals as unset would only cost time
#pragma clang attribute push(__attribute__((uninitialized)), apply_to = variable(is_local))
#endif

#include "abi/core.h"
#ifdef __clang__  // what starts a kernel touches no device memory, and runs once for each thread
#pragma clang attribute push(__attribute__((no_sanitize("thread"))), apply_to = function)
#endif
#include "abi/launch.h"
#ifdef __clang__
#pragma clang attribute pop
#endif
#include "abi/locals.h"
#include "kernscope/launch_stub.h"
#include "kernscope/pointers.h"
#ifdef KERNSCOPE_TOOLKIT
#include "toolkit/library.h"
#else
#include "kernel_operator.h"
#endif
#ifdef KERNSCOPE_TOOLKIT_PTO
#include "toolkit/tiles.h"
#endif

#ifdef __clang__
#pragma clang attribute pop
#endif

#endif
