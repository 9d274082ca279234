#include "abi/high_level/statistics.h"
#include "frontends/high_level/composite/call.h"

namespace kernscope::statistics {
namespace {

using namespace composite;

// On registers a mean or a variance is loaded and stored by itself.
uint32_t alignment_for(const Tensor& statistic) { return is_on_registers() ? bytes_each(statistic) : 0; }

Operand read_if_given(Call& call, const char* role, const Tensor& tensor, Grid grid, uint32_t alignment = 0) {
  return tensor.given() ? call.read(role, tensor, grid, alignment) : Operand::None;
}

Operand write_statistic(Call& call, const char* role, const Tensor& tensor, Grid grid) {
  return tensor.given() ? call.write(role, tensor, grid, alignment_for(tensor)) : Operand::None;
}

TypeSet source_types() { return kHalfOrFloat | (is_on_registers() ? type_set(DType::BF16) : 0); }

Grid checked_grid(Call& call, const Tensor& src, Rows rows) {
  call.require_type(src, source_types());
  call.require(rows.count && rows.columns && rows.columns <= rows.pitch,
               "the tiling or shape is empty or inconsistent");
  call.require_whole_blocks("the length of a row", src, rows.pitch);
  return {rows.count, rows.columns, rows.pitch};
}

void use_as_planned(Call& call, const Scratch& scratch, Rows rows, NormRounds rounds) {
  if (is_on_registers()) return;
  call.require(rounds.step != 0, "the tiling has a shape and no rounds; the host's tiling function fills it");
  call.synchronize(rounds.events);
  const uint64_t row = 2 * uint64_t{rows.pitch};
  if (rounds.last && row) {
    const uint64_t fixed = rounds.last->after + (rounds.last->widens_weights ? row : 0);
    if (!call.require_space(scratch, std::max<uint64_t>(fixed + row, rounds.last->after + rows.count) * sizeof(float)))
      return;
    const uint64_t fitting = (scratch.bytes / sizeof(float) - fixed) / row;
    rounds.floats = std::max(rounds.floats, fixed + row * std::min<uint64_t>(fitting, rows.count));
  }
  call.use(scratch, rounds.floats * sizeof(float));
}

template <class Term>
Real total(uint64_t count, Term term) {
  Reals terms(count);
  for (uint64_t index = 0; index < count; ++index) terms[index] = term(index);
  return sum_of(terms);
}

}  // namespace

void normalize(const char* api, const Normalization& given, const Scratch& scratch, Rows rows, NormRounds rounds) {
  Call call(api);
  using enum Normalization::Padding;
  checked_grid(call, given.src, rows);
  const Grid grid = uint64_t{rows.count} * rows.pitch;
  const bool zeroed = given.padding == Zeroed || given.padding == InMean;
  const uint64_t size = given.by_columns ? rows.count : uint64_t{given.rows_in_group} * rows.pitch;
  const uint64_t groups = size ? grid.columns / size : 0;
  const uint64_t weights = given.by_columns ? rows.count
                           : given.channels ? given.channels
                           : zeroed         ? rows.columns
                                            : rows.pitch;
  const Operand src = call.read("inputX", given.src, grid);
  const Operand residual = read_if_given(call, "gx", given.residual, grid);
  const Operand gamma = read_if_given(call, "gamma", given.gamma, weights);
  const Operand beta = read_if_given(call, "beta", given.beta, weights);
  const Operand in_mean = read_if_given(call, "inputMean", given.in_mean, groups, alignment_for(given.in_mean));
  const Operand in_variance =
      read_if_given(call, "inputVariance", given.in_variance, groups, alignment_for(given.in_variance));
  const bool keeps_padding = is_on_registers() && given.padding == Zeroed;
  const Operand dst =
      call.write("output", given.dst, keeps_padding ? Grid(rows.count, rows.columns, rows.pitch) : grid);
  const Operand mean = write_statistic(call, "outputMean", given.mean, groups);
  const Operand variance = write_statistic(call, "outputVariance", given.variance, groups);
  const Operand rstd = write_statistic(call, "outputRstd", given.rstd, groups);
  // GroupNorm of floats works in its result while it still needs its source.
  const bool floats = given.src.type == DType::F32;
  const bool works_in_result = given.channels && floats;
  works_in_result ? call.apart(dst, {src}) : call.apart_or_same(dst, {src});
  use_as_planned(call, scratch, rows, rounds);
  if (rounds.reuses_sources && !is_on_registers()) call.consume(src, dst);
  if (in_variance != Operand::None) {
    call.open_with({{in_variance}, {rstd}});
  } else if (works_in_result) {
    call.open_with({{src}, {dst}});
  } else {
    const bool clears_first = given.channels || (rounds.last && rows.columns < rows.pitch);
    call.open_with({.reads = {only_if(!clears_first, src)}, .space = kAllSpace});
  }
  if (given.padding == Summed) call.spoil_compare_register();  // it spreads its means with a selection
  if (given.by_columns && floats) call.open_on_scalar_unit({{gamma, beta}});
  if (given.channels && !floats) call.end_with({.writes = {mean, variance}, .space = kAllSpace});
  call.run([=](Work& work) {
    Reals x = work.reals(src);
    Reals means = work.reals(in_mean);
    Reals variances = work.reals(in_variance);
    Reals scales;
    const Reals added = work.reals(residual);
    const Reals scale = work.reals(gamma);
    const Reals shift = work.reals(beta);
    const auto is_padding = [&](uint64_t at) { return at % rows.pitch >= rows.columns; };
    // Padding that nobody has set stays just that, and does not count as mixed into a result.
    const Reals unset = x;
    for (size_t at = 0; at < added.size(); ++at) x[at] = x[at] * given.alpha + added[at];
    const auto counted = static_cast<float>(given.by_columns ? size : given.rows_in_group * rows.columns);
    for (uint64_t group = 0; group < groups; ++group) {
      const auto at = [&](uint64_t member) {
        return given.by_columns ? member * groups + group : group * size + member;
      };
      const auto average = [&](bool with_padding, auto term) {
        return total(size, [&](uint64_t i) { return with_padding || !is_padding(at(i)) ? term(x[at(i)]) : Real{}; }) /
               counted;
      };
      if (given.centred && in_mean == Operand::None)
        means.push_back(average(given.padding == Summed || given.padding == InMean, [](Real value) { return value; }));
      for (uint64_t i = 0; i < size && given.centred; ++i) x[at(i)] = x[at(i)] - means[group];
      if (in_variance == Operand::None)
        variances.push_back(average(given.padding == Summed, [](Real value) { return value * value; }));
      scales.push_back(rsqrt(variances[group] + given.epsilon));
      for (uint64_t i = 0; i < size; ++i) {
        const uint64_t weight = given.by_columns || given.channels ? at(i) / rows.pitch % weights : i;
        Real& value = x[at(i)] = x[at(i)] * scales[group];
        if (is_padding(at(i)) && zeroed) {
          value = {};
          continue;
        }
        if (!scale.empty()) value = value * scale[weight];
        if (!shift.empty()) value = value + shift[weight];
        if (is_padding(at(i)) && value.origin) value.origin = unset[at(i)].origin ? unset[at(i)].origin : kUnwritten;
      }
    }
    if (keeps_padding) {
      for (size_t at = 0; at < uint64_t{rows.count} * rows.columns; ++at)
        x[at] = x[at / rows.columns * rows.pitch + at % rows.columns];
      x.resize(uint64_t{rows.count} * rows.columns);
    }
    work.put(dst, x);
    work.put(mean, means);
    work.put(variance, variances);
    work.put(rstd, scales);
  });
}

void normalization_gradient(const NormGradient& given, const Scratch& scratch, Rows rows, NormRounds rounds) {
  Call call("LayerNormGrad");
  const Grid grid = checked_grid(call, given.x, rows);
  const Operand dy = call.read("inputDy", given.dy, grid);
  const Operand input = call.read("inputX", given.x, grid);
  const Operand variance = call.read("inputVariance", given.variance, rows.count);
  const Operand mean = call.read("inputMean", given.mean, rows.count);
  const Operand gamma = call.read("inputGamma", given.gamma, rows.columns);
  const Operand dx = call.write("outputPdX", given.dx, grid);
  const Operand scaled = call.write("resForGamma", given.scaled, grid);
  use_as_planned(call, scratch, rows, rounds);
  if (rounds.reuses_sources) {
    call.apart(dx, {dy});
    call.consume(dy, dx);
    call.consume(input, scaled);
  }
  call.open_with({{dy, gamma}, {only_if(rounds.reuses_sources, dy)}, all_space_if(!rounds.reuses_sources)});
  call.run([=, epsilon = given.epsilon](Work& work) {
    Reals gradients = work.reals(dy);
    Reals xs = work.reals(input);
    const Reals variances = work.reals(variance);
    const Reals means = work.reals(mean);
    const Reals scale = work.reals(gamma);
    const uint32_t n = rows.columns;
    for (uint32_t row = 0; row < rows.count; ++row) {
      Real* g = &gradients[row * n];
      Real* x = &xs[row * n];
      const Real rstd = rsqrt(variances[row] + epsilon);
      for (uint32_t i = 0; i < n; ++i) {
        g[i] = g[i] * scale[i];
        x[i] = x[i] - means[row];
      }
      const Real by_variance = total(n, [&](uint64_t i) { return g[i] * x[i]; }) * (-0.5f * rstd * rstd * rstd);
      const Real by_mean = total(n, [&](uint64_t i) { return g[i]; }) * (-1.f * rstd) +
                           by_variance * total(n, [&](uint64_t i) { return x[i]; }) * (-2.f / n);
      for (uint32_t i = 0; i < n; ++i) {
        g[i] = g[i] * rstd + by_variance * x[i] * (2.f / n) + by_mean / n;
        x[i] = x[i] * rstd;
      }
    }
    work.put(dx, gradients);
    work.put(scaled, xs);
  });
}

void scale_gradients(const Tensor& dgamma, const Tensor& dbeta, const Tensor& scaled, const Tensor& dy,
                     const Scratch& scratch, Rows rows, NormRounds rounds) {
  Call call("LayerNormGradBeta");
  const Grid grid = checked_grid(call, dy, rows);
  const Operand normal = call.read("resForGamma", scaled, grid);
  const Operand gradient = call.read("inputDy", dy, grid);
  const Operand gamma = call.write("outputPdGamma", dgamma, rows.columns);
  const Operand beta = call.write("outputPdBeta", dbeta, rows.columns);
  call.require(rows.columns == rows.pitch || rounds.step == rows.pitch,
               "rows of %u elements are padded to %u, and in rounds of several rows it takes no padding", rows.columns,
               rows.pitch);
  use_as_planned(call, scratch, rows, rounds);
  if (rounds.reuses_sources) call.consume(normal);
  const Operand whole_rows = call.graze("inputDy", dy, uint64_t{rows.count} * rows.pitch);
  call.open_with({{whole_rows, only_if(dy.type == DType::F32, normal)},
                  {only_if(rounds.reuses_sources, normal)},
                  all_space_if(!rounds.reuses_sources)});
  call.run([=](Work& work) {
    const Reals x = work.reals(normal);
    const Reals g = work.reals(gradient);
    Reals by_gamma;
    Reals by_beta;
    for (uint32_t column = 0; column < rows.columns; ++column) {
      by_gamma.push_back(total(
          rows.count, [&](uint64_t row) { return g[row * rows.columns + column] * x[row * rows.columns + column]; }));
      by_beta.push_back(sum_of(column_of(g, column, rows.columns)));
    }
    work.put(gamma, by_gamma);
    work.put(beta, by_beta);
  });
}

void welford_update(const Moments& out, const Moments& in, const Tensor& x, const Scratch& scratch, uint32_t length,
                    uint32_t computed, float weight, bool reuse_source) {
  Call call("WelfordUpdate");
  call.require_type(x, source_types());
  call.require(computed <= length, "`abComputeLength` is %u, which is more than `abLength`, %u", computed, length);
  const Operand input = call.read("inputX", x, computed);
  const Operand old_mean = call.read("inputMean", in.mean, length);
  const Operand old_variance = call.read("inputVariance", in.variance, length);
  const Operand mean = call.write("outputMean", out.mean, length);
  const Operand variance = call.write("outputVariance", out.variance, length);
  const bool reuses = reuse_source && x.type == DType::F32 && !is_on_registers();
  call.use(scratch, Split{reuses ? "f" : x.type == DType::F32 ? "ff" : "fff", 0, 64}, computed);
  if (reuses) call.consume(input);
  call.run([=](Work& work) {
    const Reals values = work.reals(input);
    Reals means = work.reals(old_mean);
    Reals squares = work.reals(old_variance);
    for (uint32_t lane = 0; lane < computed; ++lane) {
      const Real step = values[lane] - means[lane];
      means[lane] = means[lane] + step * weight;
      squares[lane] = squares[lane] + step * (values[lane] - means[lane]);
    }
    work.put(mean, means);
    work.put(variance, squares);
  });
}

void welford_finalize(const Moments& out, const Moments& in, const Scratch& scratch, const WelfordLanes& lanes) {
  Call call("WelfordFinalize");
  call.require(lanes.length != 0, "`abLength` is 0");
  const Operand lane_means = call.read("inputMean", in.mean, lanes.length);
  const Operand lane_squares = call.read("inputVariance", in.variance, lanes.length);
  const Operand counts = read_if_given(call, "counts", lanes.counts, lanes.length);
  const Operand mean = write_statistic(call, "outputMean", out.mean, 1);
  const Operand variance = write_statistic(call, "outputVariance", out.variance, 1);
  for (const Tensor& result : {out.mean, out.variance})
    call.spoil("output", result + 1, is_on_registers() ? 0 : per_block(result) - 1, sizeof(float));
  call.use(scratch, Split{.parts = "ff", .granule = 64, .head = 2 * kRepeatBytes}, lanes.length);
  call.spoil_compare_register();
  call.open_with({.reads = {lane_means, counts}, .space = kAllSpace});
  call.run([=](Work& work) {
    const Reals means = work.reals(lane_means);
    const Reals squares = work.reals(lane_squares);
    Reals seen = work.reals(counts);
    for (uint32_t lane = seen.size(); lane < lanes.length; ++lane)
      seen.push_back({static_cast<float>(lane < lanes.head ? lanes.head_count : lanes.tail_count)});
    const Real overall = total(lanes.length, [&](uint64_t i) { return means[i] * seen[i]; }) * lanes.weight;
    const Real spread = total(
        lanes.length, [&](uint64_t i) { return squares[i] + seen[i] * (means[i] - overall) * (means[i] - overall); });
    work.put(mean, Reals{overall});
    work.put(variance, Reals{spread * lanes.variance_weight});
  });
}

}  // namespace kernscope::statistics
