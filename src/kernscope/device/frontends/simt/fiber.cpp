#include "frontends/simt/fiber.h"

#include <sys/mman.h>

#include <cerrno>
#include <utility>

#include "abi/core.h"

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>
#endif

// Saves the registers that a call must keep, and takes them from the other stack.
extern "C" __attribute__((visibility("hidden"))) void kernscope_switch_stacks(void** from, void* to);
// What a new stack returns to. It calls the function in one saved register with the argument in another.
extern "C" __attribute__((visibility("hidden"))) void kernscope_enter_stack();

#ifdef __aarch64__
asm(R"(
  .pushsection .text
  .p2align 4
  .globl kernscope_switch_stacks
  .hidden kernscope_switch_stacks
  .type kernscope_switch_stacks, %function
kernscope_switch_stacks:
  sub sp, sp, #160
  stp x19, x20, [sp]
  stp x21, x22, [sp, #16]
  stp x23, x24, [sp, #32]
  stp x25, x26, [sp, #48]
  stp x27, x28, [sp, #64]
  stp d8, d9, [sp, #80]
  stp d10, d11, [sp, #96]
  stp d12, d13, [sp, #112]
  stp d14, d15, [sp, #128]
  stp x29, x30, [sp, #144]
  mov x2, sp
  str x2, [x0]
  mov sp, x1
  ldp x19, x20, [sp]
  ldp x21, x22, [sp, #16]
  ldp x23, x24, [sp, #32]
  ldp x25, x26, [sp, #48]
  ldp x27, x28, [sp, #64]
  ldp d8, d9, [sp, #80]
  ldp d10, d11, [sp, #96]
  ldp d12, d13, [sp, #112]
  ldp d14, d15, [sp, #128]
  ldp x29, x30, [sp, #144]
  add sp, sp, #160
  ret
  .size kernscope_switch_stacks, .-kernscope_switch_stacks
  .globl kernscope_enter_stack
  .hidden kernscope_enter_stack
  .type kernscope_enter_stack, %function
kernscope_enter_stack:
  .cfi_startproc
  .cfi_undefined x30
  mov x0, x19
  blr x20
  brk #0
  .cfi_endproc
  .size kernscope_enter_stack, .-kernscope_enter_stack
  .popsection
)");
constexpr int kSavedWords = 20;
#else
asm(R"(
  .pushsection .text
  .p2align 4
  .globl kernscope_switch_stacks
  .hidden kernscope_switch_stacks
  .type kernscope_switch_stacks, @function
kernscope_switch_stacks:
  push %rbp
  push %rbx
  push %r15
  push %r14
  push %r13
  push %r12
  mov %rsp, (%rdi)
  mov %rsi, %rsp
  pop %r12
  pop %r13
  pop %r14
  pop %r15
  pop %rbx
  pop %rbp
  ret
  .size kernscope_switch_stacks, .-kernscope_switch_stacks
  .globl kernscope_enter_stack
  .hidden kernscope_enter_stack
  .type kernscope_enter_stack, @function
kernscope_enter_stack:
  .cfi_startproc
  .cfi_undefined %rip
  mov %r12, %rdi
  call *%r13
  ud2
  .cfi_endproc
  .size kernscope_enter_stack, .-kernscope_enter_stack
  .popsection
)");
constexpr int kSavedWords = 7;
#endif

namespace kernscope::simt {
namespace {

constexpr size_t kStackBytes = 512 << 10;
constexpr size_t kGuardBytes = 128 << 10;
// A guard costs two of the 65,530 mappings that a process may have.
constexpr size_t kMostGuarded = 8192;

std::vector<Fiber*>& spare = *new std::vector<Fiber*>;
size_t made = 0;

#ifdef __SANITIZE_ADDRESS__
Context* last_left = nullptr;

void before_switch(void** fake_stack, Context* from, const Context& to) {
  last_left = from;
  __sanitizer_start_switch_fiber(fake_stack, to.bottom, to.bytes);
}
void after_switch(void* fake_stack) {
  __sanitizer_finish_switch_fiber(fake_stack, &last_left->bottom, &last_left->bytes);
}
void forget_frames(const Context& context) {
  const auto lowest = reinterpret_cast<uintptr_t>(context.stack_pointer);
  if (lowest) __asan_unpoison_memory_region(context.stack_pointer, context.top - lowest);
}
#else
void before_switch(void**, Context*, const Context&) {}
void after_switch(void*) {}
void forget_frames(const Context&) {}
#endif

}  // namespace

Fiber::Fiber() {
  constexpr int kFlags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK;
  void* stack = mmap(nullptr, kStackBytes, PROT_READ | PROT_WRITE, kFlags, -1, 0);
  if (stack == MAP_FAILED) unsupported("a host that has no room for each thread's stack (%s)", strerror(errno));
  madvise(stack, kStackBytes, MADV_NOHUGEPAGE);
  if (made < kMostGuarded) mprotect(stack, kGuardBytes, PROT_NONE);
  const size_t stagger = made++ % 32 * 64;  // or all their tops would share a few sets of the processor's cache
  context = {nullptr, reinterpret_cast<uintptr_t>(stack) + kStackBytes - stagger, &unset_, stack, kStackBytes};
  base_ = context.top;
}

// As a chain of frame records, which is all that `here` looks at.
void Fiber::write_caller(Site caller) {
  caller_ = caller;
  const std::vector<uintptr_t>& returns = all_stacks()[caller].returns;
  base_ = context.top - returns.size() * 2 * sizeof(uintptr_t);
  auto* record = reinterpret_cast<uintptr_t*>(base_);
  for (const uintptr_t address : returns) {
    record[0] = reinterpret_cast<uintptr_t>(record + 2);
    record[1] = address;
    record += 2;
  }
}

Fiber& Fiber::take(void (*entry)(), Site caller) {
  if (spare.empty()) spare.push_back(new Fiber);
  Fiber& fiber = *spare.back();
  spare.pop_back();
  forget_frames(fiber.context);
  if (fiber.caller_ != caller) fiber.write_caller(caller);
  fiber.entry_ = entry;
  uintptr_t* saved = reinterpret_cast<uintptr_t*>(fiber.base_) - kSavedWords;
  saved[0] = reinterpret_cast<uintptr_t>(&fiber);
  saved[1] = reinterpret_cast<uintptr_t>(start);
  saved[kSavedWords - 2] = fiber.base_;  // the frame pointer
  saved[kSavedWords - 1] = reinterpret_cast<uintptr_t>(kernscope_enter_stack);
  fiber.context.stack_pointer = saved;
  return fiber;
}

void Fiber::start(Fiber* fiber) {
  after_switch(nullptr);
  fiber->entry_();
}

void Fiber::leave(Context& to) {
  spare.push_back(this);
  stack_top = to.top;
  unset_scalars = to.unset;
  before_switch(nullptr, &context, to);
  kernscope_switch_stacks(&context.stack_pointer, to.stack_pointer);
  __builtin_unreachable();
}

void switch_stacks(Context& from, Context& to) {
  from.top = std::exchange(stack_top, to.top);
  from.unset = std::exchange(unset_scalars, to.unset);
  void* fake_stack = nullptr;
  before_switch(&fake_stack, &from, to);
  kernscope_switch_stacks(&from.stack_pointer, to.stack_pointer);
  after_switch(fake_stack);
}

}  // namespace kernscope::simt
