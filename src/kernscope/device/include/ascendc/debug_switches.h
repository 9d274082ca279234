// The macros that switch printing and asserting. They are the user's, so they cannot be read in the precompiled
// prelude: this file is read after it, and again at each include of a header that the vendor reads them in.

#if defined(ASCENDC_DUMP) && ASCENDC_DUMP + 0 == 0 && !defined(KERNSCOPE_DUMPS_OFF)
#define KERNSCOPE_DUMPS_OFF
[[maybe_unused]] static const bool kernscope_dumps_on = ::kernscope::printing::dumps_on = false;
#endif

#if defined(ASCENDC_TIME_STAMP_ON) && !defined(KERNSCOPE_TIME_STAMPS_ON)
#define KERNSCOPE_TIME_STAMPS_ON
[[maybe_unused]] static const bool kernscope_time_stamps_on = ::kernscope::printing::time_stamps_on = true;
#endif

#undef assert
#undef ascendc_assert
#ifdef NDEBUG
#define assert(...) static_cast<void>(0)
#define ascendc_assert(...) static_cast<void>(0)
#else
#define assert(condition, ...) KERNSCOPE_ASSERT("assert", #condition, condition, __VA_ARGS__)
#define ascendc_assert(condition, ...) KERNSCOPE_ASSERT("ascendc_assert", #condition, condition, __VA_ARGS__)
#endif
