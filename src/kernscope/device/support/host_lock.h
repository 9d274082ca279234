// The machine serves one host thread at a time.
#pragma once

#include <pthread.h>

#include "support/interpreter.h"

namespace kernscope {

class HostLock {
 public:
  HostLock() {
    if (pthread_mutex_trylock(&mutex_) != 0) interpreter.lock(&mutex_);
  }
  HostLock(const HostLock&) = delete;
  ~HostLock() { pthread_mutex_unlock(&mutex_); }

 private:
  static inline pthread_mutex_t mutex_ = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
};

}  // namespace kernscope
