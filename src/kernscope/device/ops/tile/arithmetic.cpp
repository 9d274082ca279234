// Element-wise tile instructions, and those that spread a row or a column.
#include <cmath>

#include "checks/definedness.h"
#include "machine/settings.h"
#include "ops/tile/arithmetic.h"
#include "ops/vector/formulas.h"

namespace kernscope::tile {
namespace {

using vector::Op;

// The top 8 KiB of UB, where a column is spread into blocks when no tile is given for that.
constexpr uint64_t kHiddenScratchBytes = 8 << 10;

Op vector_op(Math math) {
  constexpr std::pair<Math, Op> kSame[] = {{Math::Add, Op::Add},
                                           {Math::Sub, Op::Sub},
                                           {Math::Mul, Op::Mul},
                                           {Math::Div, Op::Div},
                                           {Math::Max, Op::Max},
                                           {Math::Min, Op::Min},
                                           {Math::And, Op::And},
                                           {Math::Or, Op::Or},
                                           {Math::ShiftRight, Op::ShiftRight},
                                           {Math::LeakyRelu, Op::LeakyRelu},
                                           {Math::SubRelu, Op::SubRelu},
                                           {Math::MulAddDst, Op::MulAddDst},
                                           {Math::FusedMulAdd, Op::FusedMulAdd},
                                           {Math::FusedMulAddRelu, Op::MulAddRelu},
                                           {Math::Exp, Op::Exp},
                                           {Math::Log, Op::Ln},
                                           {Math::Sqrt, Op::Sqrt},
                                           {Math::Rsqrt, Op::Rsqrt},
                                           {Math::Abs, Op::Abs},
                                           {Math::Not, Op::Not},
                                           {Math::Relu, Op::Relu}};
  for (const auto& [ours, theirs] : kSame) {
    if (ours == math) return theirs;
  }
  return Op::Fill;
}

// What takes several instructions on a device.
template <class T>
T composed(Math math, T a, T b) {
  using Wide = std::conditional_t<std::is_integral_v<T>, int64_t, float>;
  const Wide x = a, y = b;
  Wide rest;
  if constexpr (std::is_integral_v<T>) {
    if (math == Math::Xor) return a ^ b;
    if (math == Math::ShiftLeft) return x << (y & 63);  // into the sign too, unlike Ascend C's
    rest = y == 0 || y == -1 ? 0 : x % y;
  } else {
    rest = std::fmod(x, y);
  }
  switch (math) {
    case Math::Neg: return -x;
    case Math::Fmod: return rest;
    case Math::Rem: return rest != 0 && (rest < 0) != (y < 0) ? rest + y : rest;
    case Math::Pow: return static_cast<Wide>(std::pow(static_cast<double>(x), static_cast<double>(y)));
    default: return static_cast<Wide>(std::exp(static_cast<float>(T(x - y))));
  }
}

bool reads_target(Math math) { return math >= Math::MulAddDst && math <= Math::FusedMulAddRelu; }

Values repeated(Scalar value, const Values& like) {
  Values values(like.count(), like.element());
  fill_values(values, value);
  return values;
}

Operand valid_part(const char* role, const View& tile, const View& shape) {
  return rectangle(role, tile, shape.rows, shape.cols);
}

Plan plan_for(const char* api, Math math, const View& dst, std::vector<Operand> sources, const View& tmp) {
  return {api,
          {valid_part("dst", dst, dst)},
          std::move(sources),
          reads_target(math),
          {},
          some_scratch(api, tmp, dst.rows, dst.cols * dst.format->element)};
}

// `index(row, column)` picks each element of the result from `source`.
template <class Index>
Values spread(const Values& source, const View& shape, Index index) {
  Values values(uint64_t{shape.rows} * shape.cols, source.element());
  for (uint64_t at = 0; at < values.count(); ++at) values.assign(at, source, index(at / shape.cols, at % shape.cols));
  return values;
}

bool same_shape(const View& a, const View& b) { return a.rows == b.rows && a.cols == b.cols; }

vector::Rounding rounding_of(pto::RoundMode mode) {
  using enum pto::RoundMode;
  using vector::Rounding;
  return mode == CAST_ROUND   ? Rounding::Away
         : mode == CAST_FLOOR ? Rounding::Floor
         : mode == CAST_CEIL  ? Rounding::Ceil
         : mode == CAST_TRUNC ? Rounding::Trunc
         : mode == CAST_ODD   ? Rounding::Odd
         : mode == CAST_RINT  ? Rounding::Even
                              : Rounding::None;
}

bool holds(pto::CmpMode mode, double a, double b) {
  using enum pto::CmpMode;
  return mode == EQ   ? a == b
         : mode == NE ? a != b
         : mode == LT ? a < b
         : mode == LE ? a <= b
         : mode == GT ? a > b
                      : a >= b;
}

Operand bits_of_rows(const char* role, const View& mask, const View& shape) {
  return {role, place_of(mask), rows(shape.rows, divide_up(shape.cols, 8), row_pitch(mask))};
}

void compare_rows(const char* api, const View& dst, const View& src0, const View* src1, Scalar scalar,
                  pto::CmpMode mode) {
  if (!ready(api, {{"src0", src0}, {"dst", dst}, {"src1", src1 ? *src1 : src0}})) return;
  Plan plan{api, {bits_of_rows("dst", dst, src0)}, {valid_part("src0", src0, src0)}};
  if (src1) plan.sources.push_back(valid_part("src1", *src1, src0));
  run(plan, [=](Operation& op, auto out, auto in) {
    const Values same = repeated(scalar, in[0]);
    const Values& other = in.size() > 1 ? in[1] : same;
    with_type(src0.format->type, [&]<class T>() {
      for (uint64_t at = 0; at < in[0].count(); ++at) {
        const uint64_t column = at % src0.cols, byte = at / src0.cols * divide_up(src0.cols, 8) + column / 8;
        out[0].template data<uint8_t>()[byte] |= holds(mode, in[0].template data<T>()[at], other.data<T>()[at])
                                                 << column % 8;
        const Origin origin = in.size() > 1 ? op.combine(in[0].origin(at), other.origin(at)) : in[0].origin(at);
        if (origin) out[0].set_origin(byte, in_bits(origin, undefined_bits(out[0].origin(byte)) | 1 << column % 8));
      }
    });
  });
}

void select_rows(const char* api, const View& dst, const View& mask, const View& src0, const View* src1, Scalar scalar,
                 const View& tmp) {
  if (!ready(api, {{"dst", dst}, {"mask", mask}, {"src0", src0}, {"src1", src1 ? *src1 : src0}})) return;
  Plan plan{api, {valid_part("dst", dst, dst)}, {bits_of_rows("mask", mask, dst), valid_part("src0", src0, dst)}};
  if (src1) plan.sources.push_back(valid_part("src1", *src1, dst));
  plan.scratch = some_scratch(api, tmp, 1, kBlockBytes);
  run(plan, [=](Operation& op, auto out, auto in) {
    const Values same = repeated(scalar, in[1]);
    for (uint64_t at = 0; at < out[0].count(); ++at) {
      const uint64_t column = at % dst.cols, byte = at / dst.cols * divide_up(dst.cols, 8) + column / 8;
      out[0].assign(at,
                    in[0].template data<uint8_t>()[byte] >> column % 8 & 1 ? in[1]
                    : in.size() > 2                                        ? in[2]
                                                                           : same,
                    at);
      const Origin unsure = in[0].origin(byte);
      if (undefined_bits(unsure) >> column % 8 & 1) out[0].set_origin(at, op.combine(whole(unsure), in[1].origin(at)));
    }
  });
}

}  // namespace

void calculate(Math math, DType type, Values& out, const Values& a, const Values& b, DType source) {
  if (is_float(type) && (math == Math::And || math == Math::Or || math == Math::Not || math == Math::Xor)) {
    return calculate(math, size_of(type) == 2 ? DType::U16 : DType::U32, out, a, b);
  }
  if (const Op op = vector_op(math); op != Op::Fill) {
    return vector::evaluate({op}, type, out.data(), source == DType::Opaque ? type : source, a.data(), b.data(),
                            out.count());
  }
  with_type(type, [&]<class T>() {
    for (uint64_t at = 0; at < out.count(); ++at) out.data<T>()[at] = composed(math, a.data<T>()[at], b.data<T>()[at]);
  });
}

std::vector<Operand> some_scratch(const char* api, const View& tmp, uint64_t rows, uint64_t bytes) {
  if (!tmp.format) return {};
  if (!row_major(tmp))
    return scratch_in(api, tmp, 1, std::min<uint64_t>(bytes, tmp.format->rows * tmp.format->element));
  return scratch_in(api, tmp, std::min<uint64_t>(rows, tmp.format->rows), std::min<uint64_t>(bytes, row_pitch(tmp)));
}

void unary(const char* api, Math math, const View& dst, const View& src, const View& tmp) {
  with_scalar(api, math, dst, src, {}, tmp);
}

void with_scalar(const char* api, Math math, const View& dst, const View& src, Scalar scalar, const View& tmp) {
  if (!ready(api, {{"dst", dst}, {"src", src}}) ||
      (math != Math::MulAddDst && !same_width(api, dst, src.format->element)))
    return;
  run(plan_for(api, math, dst, {valid_part("src", src, dst)}, tmp), [=](Operation& op, auto out, auto in) {
    if (reads_target(math)) copy_run(out[0], 0, in.back(), 0, out[0].count());
    calculate(math, dst.format->type, out[0], in[0], repeated(scalar, in[0]), src.format->type);
    op.inherit(out[0], {&in[0], &in.back()});
  });
}

void binary(const char* api, Math math, const View& dst, const View& src0, const View& src1, const View& tmp) {
  if (!ready(api, {{"dst", dst}, {"src0", src0}, {"src1", src1}})) return;
  if (!same_width(api, src0, src1.format->element) ||
      (math != Math::MulAddDst && !same_width(api, dst, src0.format->element)))
    return;
  run(plan_for(api, math, dst, {valid_part("src0", src0, dst), valid_part("src1", src1, dst)}, tmp),
      [=](Operation& op, auto out, auto in) {
        if (reads_target(math)) copy_run(out[0], 0, in.back(), 0, out[0].count());
        calculate(math, dst.format->type, out[0], in[0], in[1], src0.format->type);
        op.inherit(out[0], {&in[0], &in[1], &in.back()});
      });
}

void divide_scalar(const char* api, const View& dst, Scalar scalar, const View& src) {
  if (!ready(api, {{"dst", dst}, {"src", src}}) || !same_width(api, dst, src.format->element)) return;
  run(plan_for(api, Math::Div, dst, {valid_part("src", src, dst)}, {}), [=](Operation& op, auto out, auto in) {
    calculate(Math::Div, dst.format->type, out[0], repeated(scalar, in[0]), in[0]);
    op.inherit(out[0], {&in[0]});
  });
}

void partial(const char* api, Math math, const View& dst, const View& src0, const View& src1) {
  if (!ready(api, {{"dst", dst}, {"src0", src0}, {"src1", src1}})) return;
  const bool first_whole = same_shape(src0, dst);
  const View &large = first_whole ? src0 : src1, &small = first_whole ? src1 : src0;
  if (!same_shape(large, dst) || small.rows > dst.rows || small.cols > dst.cols) {
    return bad_argument(api, "one source must have the valid shape of `dst`, and the other one no larger");
  }
  run({api, {valid_part("dst", dst, dst)}, {valid_part("src0", large, dst), valid_part("src1", small, small)}},
      [=](Operation& op, auto out, auto in) {
        const Values part = spread(in[0], small, [&](uint64_t row, uint64_t col) { return row * dst.cols + col; });
        Values both(part.count(), part.element());
        calculate(math, dst.format->type, both, part, in[1]);
        op.inherit(both, {&part, &in[1]});
        copy_run(out[0], 0, in[0], 0, out[0].count());
        for (uint64_t at = 0; at < both.count(); ++at)
          out[0].assign(at / small.cols * dst.cols + at % small.cols, both, at);
      });
}

void convert(const View& dst, const View& src, pto::RoundMode mode, Saturation saturation, const View& tmp) {
  const char* api = "TCVT";
  if (!ready(api, {{"dst", dst}, {"src", src}})) return;
  const DType to = dst.format->type, from = src.format->type;
  if (to == DType::I4 || from == DType::I4) unsupported("`TCVT` with int4b_t");
  // By default, narrowing to these types wraps around as PyTorch's does.
  const bool usually_wraps = to == DType::I16 || (from == DType::F16 && size_of(to) == 1) || from == DType::I64;
  const bool wraps =
      !is_float(to) && (saturation == Saturation::Off || (saturation == Saturation::ByTypes && usually_wraps));
  run(plan_for(api, Math::Add, dst, {valid_part("src", src, dst)}, tmp), [=](Operation& op, auto out, auto in) {
    std::vector<int64_t> wide(wraps ? out[0].count() : 0);
    vector::convert(rounding_of(mode), wraps ? DType::I64 : to, wraps ? static_cast<void*>(wide.data()) : out[0].data(),
                    from, in[0].data(), out[0].count());
    if (wraps) vector::narrow_integers(to, wide.data(), out[0].data(), wide.size(), false);
    op.inherit(out[0], {&in[0]});
  });
}

void compare(const View& dst, const View& src0, const View& src1, pto::CmpMode mode) {
  compare_rows("TCMP", dst, src0, &src1, {}, mode);
}
void compare_scalar(const View& dst, const View& src, Scalar scalar, pto::CmpMode mode) {
  compare_rows("TCMPS", dst, src, nullptr, scalar, mode);
}

void select(const View& dst, const View& mask, const View& src0, const View& src1, const View& tmp) {
  select_rows("TSEL", dst, mask, src0, &src1, {}, tmp);
}
void select_scalar(const View& dst, const View& mask, const View& src, Scalar scalar, const View& tmp) {
  select_rows("TSELS", dst, mask, src, nullptr, scalar, tmp);
}

void by_row(const char* api, Math math, const View& dst, const View& src0, const View& src1, const View& tmp) {
  if (!ready(api, {{"dst", dst}, {"src0", src0}, {"src1", src1}}) || !same_width(api, dst, src1.format->element))
    return;
  const bool swapped = !(row_major(src0) && same_shape(src0, dst)) && row_major(src1) && same_shape(src1, dst);
  const View &matrix = swapped ? src1 : src0, &column = swapped ? src0 : src1;
  const uint64_t width = row_major(column) ? std::min(per_block(column), dst.cols) : 1;
  Plan plan{api, {valid_part("dst", dst, dst)}, {valid_part("src0", matrix, dst)}};
  const Operand values = rectangle("src1", column, dst.rows, width);
  if (row_major(column)) {
    plan.sources.insert(plan.sources.begin(), values);
  } else {
    const uint64_t bytes = std::min(round_up(dst.rows, kBlocksPerRepeat) * kBlockBytes, kHiddenScratchBytes);
    const Place hidden{.address = capacity_of(Space::UB) - kHiddenScratchBytes, .space = Space::UB};
    plan.early_sources = {values};
    plan.scratch = tmp.format ? some_scratch(api, tmp, 1, bytes)
                              : std::vector<Operand>{{"its hidden scratch area", hidden, span(bytes)}};
  }
  run(plan, [=](Operation& op, auto out, auto in) {
    const Values wide = spread(in[0], dst, [=](uint64_t row, uint64_t col) { return row * width + col % width; });
    swapped ? calculate(math, dst.format->type, out[0], wide, in[1])
            : calculate(math, dst.format->type, out[0], in[1], wide);
    // A spare lane of the matrix spoils nothing, whatever it is scaled by.
    for (uint64_t at = 0; at < out[0].count() && !(wide.all_defined() && in[1].all_defined()); ++at) {
      out[0].set_origin(at, in[1].origin(at) ? whole(in[1].origin(at)) : op.combine(wide.origin(at), kDefined));
    }
  });
}

void by_column(const char* api, Math math, const View& dst, const View& src0, const View& src1) {
  if (!ready(api, {{"dst", dst}, {"src0", src0}, {"src1", src1}}) || !same_width(api, dst, src1.format->element))
    return;
  const bool swapped = !same_shape(src0, dst) && same_shape(src1, dst);
  run({api,
       {valid_part("dst", dst, dst)},
       {rectangle("src1", swapped ? src0 : src1, 1, dst.cols), valid_part("src0", swapped ? src1 : src0, dst)}},
      [=](Operation& op, auto out, auto in) {
        const Values wide = spread(in[0], dst, [](uint64_t, uint64_t col) { return col; });
        swapped ? calculate(math, dst.format->type, out[0], wide, in[1])
                : calculate(math, dst.format->type, out[0], in[1], wide);
        op.inherit(out[0], {&wide, &in[1]});
      });
}

void expand_rows(const View& dst, const View& src) {
  const char* api = "TROWEXPAND";
  if (!ready(api, {{"dst", dst}, {"src", src}}) || !same_width(api, dst, src.format->element)) return;
  // A single row holds the values side by side.
  const Operand values = src.format->rows == 1 ? leading("src", src, dst.rows) : rectangle("src", src, dst.rows, 1);
  run({api, {valid_part("dst", dst, dst)}, {}, false, {values}},
      [=](Operation&, auto out, auto in) { out[0] = spread(in[0], dst, [](uint64_t row, uint64_t) { return row; }); });
}

void expand_columns(const View& dst, const View& src) {
  const char* api = "TCOLEXPAND";
  if (!ready(api, {{"dst", dst}, {"src", src}}) || !same_width(api, dst, src.format->element)) return;
  run({api, {valid_part("dst", dst, dst)}, {rectangle("src", src, 1, dst.cols)}},
      [=](Operation&, auto out, auto in) { out[0] = spread(in[0], dst, [](uint64_t, uint64_t col) { return col; }); });
}

}  // namespace kernscope::tile
