// The machine serves one host thread at a time.
#pragma once

#include <pthread.h>

namespace kernscope {

class HostLock {
 public:
  HostLock() { pthread_mutex_lock(&mutex_); }
  HostLock(const HostLock&) = delete;
  ~HostLock() { pthread_mutex_unlock(&mutex_); }

 private:
  static inline pthread_mutex_t mutex_ = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
};

}  // namespace kernscope
