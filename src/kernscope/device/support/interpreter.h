// What the runtime asks of an interpreter that it has been loaded into.
#pragma once

#include <pthread.h>

#include <string>
#include <vector>

namespace kernscope {

struct ScriptFrame {
  std::string file;
  int line;
  std::string function;
};
using Script = std::vector<ScriptFrame>;  // innermost first

struct Interpreter {
  // Of the calling thread. It takes the interpreter's lock, and is called while the machine's is held.
  Script (*frames)() = nullptr;
  // So a thread gives up the interpreter's lock while it waits for the machine's.
  int (*lock)(pthread_mutex_t*) = pthread_mutex_lock;
};

extern constinit Interpreter interpreter;

}  // namespace kernscope
