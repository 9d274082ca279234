// An instruction is a value. A front end builds one, and machine/issue.h takes it from there:
//
//   Instruction abs(Opcode::Elementwise, Pipe::V);
//   abs.read("src", src, span(count, 4), DType::F32);
//   abs.write("dst", dst, span(count, 4), DType::F32);
//   abs.formula = {Op::Abs};
//   issue("Abs", std::move(abs));
//
// The machine carries out the first three opcodes from these fields alone. The others vary too much from one API to
// the next, and bring a routine that puts the functions of compute/ together.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "isa/access.h"
#include "isa/formula.h"

namespace kernscope {

enum class Opcode : uint8_t {
  Copy,         // its source to its target, bytes and definedness alike; `atomic` may combine them
  Elementwise,  // `formula` of its sources, if any, to its target
  Clobber,      // leaves what it writes undefined, as scratch space is
  Compare,
  Select,
  Reduce,
  Rearrange,
  Sort,
  Product,
  Library,  // a step of a call that is many instructions on a device
};

// One of an instruction's accesses.
enum class Operand : int8_t { None = -1 };

class Execution;

struct Instruction {
  using Routine = std::function<void(Execution&)>;

  Instruction(Opcode opcode, Pipe pipe) : opcode(opcode), pipe(pipe) { accesses.reserve(3); }

  // An operand that is read and then written is named once, as a write. One with an empty region is left alone.
  Operand add(Access&& access);
  Operand add(const Access& access) { return add(Access(access)); }
  Operand read(const char* role, const Place& place, const Region& region, DType type = DType::Opaque) {
    return add({role, Mode::Read, place, region, type});
  }
  Operand write(const char* role, const Place& place, const Region& region, DType type = DType::Opaque) {
    return add({role, Mode::Write, place, region, type});
  }
  // A target in GM is combined with the result, as elements of `type`, unless `how` is None.
  Operand add_target(Access&& target, Atomic how, DType type);
  Access& operator[](Operand operand) { return accesses[static_cast<int>(operand)]; }

  // Makes it a `bad-argument`, for the first reason that is given. It is then not carried out, but what it would have
  // written counts as written, so that nothing follows from the one mistake. Always false.
  bool reject(const char* format, ...) __attribute__((format(printf, 2, 3)));

  Opcode opcode;
  Pipe pipe;
  Site site = 0;
  std::vector<Access> accesses;
  Formula formula = {Op::Fill};
  Atomic atomic = Atomic::None;  // on elements of the target's type
  Routine routine;               // it may run later, behind a wait, so it captures by value
  std::string rejection;
};

}  // namespace kernscope
