// The runtime is compiled for the processor that first used it. On an older one it says so, before it can crash.
#include <unistd.h>

#include <cstring>

#ifdef __x86_64__

namespace {

__attribute__((unused, target("arch=x86-64"))) void require(bool supported, const char* feature) {
  if (supported) return;
  const char* parts[] = {
      "error: this program was built on a processor with ", feature, ", which this one lacks\n",
      "help: build it again here, or with KERNSCOPE_RUNTIME_FLAGS=-march=x86-64 for any processor\n"};
  for (const char* part : parts) (void)!write(STDERR_FILENO, part, strlen(part));
  _exit(2);
}

__attribute__((constructor(101), target("arch=x86-64"))) void check_processor() {
  __builtin_cpu_init();
#ifdef __SSE4_2__
  require(__builtin_cpu_supports("sse4.2"), "SSE4.2");
#endif
#ifdef __AVX2__
  require(__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") && __builtin_cpu_supports("bmi2"), "AVX2");
#endif
#ifdef __AVX512F__
  require(__builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vl"), "AVX-512");
#endif
}

}  // namespace

#endif
