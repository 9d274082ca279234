#include "kernscope/elementwise.h"

#include "machine/arithmetic.h"
#include "machine/operation.h"

namespace kernscope::vector {

void add(const char* api, DType type, const Place& dst, const Place& src0, const Place& src1, int64_t count) {
  issue(api, Pipe::V, [=](Operation& op) {
    const Region region = span(count, size_of(type));
    const Access& left = op.read("src0", src0, region);
    const Access& right = op.read("src1", src1, region);
    const Access& to = op.write("dst", dst, region);
    if (!op.admit()) return;
    const Values a = op.load(left), b = op.load(right);
    Values sum = op.output(to);
    with_type(type, [&]<class T>() {
      for (int64_t i = 0; i < count; ++i) sum.data<T>()[i] = a.data<T>()[i] + b.data<T>()[i];
    });
    op.inherit(sum, {&a, &b});
    op.store(to, sum);
  });
}

}  // namespace kernscope::vector
