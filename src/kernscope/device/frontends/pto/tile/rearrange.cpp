// Tile instructions that make or move elements within UB.
#include "abi/rearrange.h"
#include "abi/sync.h"
#include "compute/copy.h"
#include "compute/numbers.h"
#include "compute/sort.h"
#include "frontends/pto/tile/plan.h"

namespace kernscope::tile {
namespace {

bool plain_move(const char* api, const View& dst, const View& src, const Drain& drain) {
  if (src.format->space != Space::UB || drain.scaled)
    unsupported("`%s` into a Vec tile from another kind of tile", api);
  return ready(api, {{"dst", dst}, {"src", src}}) && same_width(api, dst, src.format->element);
}

// An unaligned window is moved element by element.
Access window(const char* role, const View& tile, const View& shape, uint32_t row, uint32_t col) {
  Access operand = rectangle(role, tile, shape.rows, shape.cols, row, col);
  operand.alignment = tile.format->element;
  return operand;
}

uint64_t index_at(const Values& indices, uint64_t at) {
  return indices.element() == 2 ? indices.data<uint16_t>()[at] : indices.data<uint32_t>()[at];
}

// The elements of `tile` that `indices` name. None, after a finding, if they cannot be used.
Operand indexed(Execution& run, const char* role, Mode mode, const View& tile, const Values& indices) {
  if (!run.require_defined(indices, "as an index")) return Operand::None;
  Access access{role, mode, place_of(tile), span(1, tile.format->element)};
  for (uint64_t at = 0; at < indices.count(); ++at)
    access.starts.push_back(index_at(indices, at) * tile.format->element);
  return run.add(std::move(access));
}

void move_elements(const char* api, const Access& dst, const Access& src) {
  issue_plan({.api = api, .targets = {dst}, .sources = {src}}, pass_through);
}

}  // namespace

void Moves::move(const View& dst, const View& src, const Drain& drain) {
  if (!plain_move("TMOV", dst, src, drain)) return;
  const uint32_t rows = std::min(dst.rows, src.rows);
  const uint32_t cols = std::min(dst.cols, src.cols);
  move_elements("TMOV", rectangle("dst", dst, rows, cols), rectangle("src", src, rows, cols));
}

void Moves::extract(const View& dst, const View& src, uint32_t row, uint32_t col, const Drain& drain) {
  if (!plain_move("TEXTRACT", dst, src, drain) || !window_fits("TEXTRACT", src, row, col, dst.rows, dst.cols)) return;
  move_elements("TEXTRACT", window("dst", dst, dst, 0, 0), window("src", src, dst, row, col));
}

void Moves::insert(const View& dst, const View& src, uint32_t row, uint32_t col, const Drain& drain) {
  if (!plain_move("TINSERT", dst, src, drain) || !window_fits("TINSERT", dst, row, col, src.rows, src.cols)) return;
  move_elements("TINSERT", window("dst", dst, src, row, col), window("src", src, src, 0, 0));
}

void sequence(const View& dst, Scalar start, bool descending, const View& tmp) {
  if (!ready("TCI", {{"dst", dst}})) return;
  const Plan plan{
      .api = "TCI", .targets = {leading("dst", dst, dst.cols)}, .scratch = scratch_in("TCI", tmp, 1, kRepeatBytes)};
  const Body count = [=](Execution&, auto out, auto) {
    with_type(dst.format->type, [&]<class T>() {
      for (int64_t at = 0; at < dst.cols; ++at)
        out[0].template data<T>()[at] = start.as<T>() + T(descending ? -at : at);
    });
  };
  tmp.format ? issue_plan(plan, count) : issue_on_scalar_unit(plan, count);
}

void triangle(const View& dst, bool upper, int diagonal) {
  if (!ready("TTRI", {{"dst", dst}})) return;
  issue_plan({.api = "TTRI", .targets = {valid_part("dst", dst, dst)}}, [=](Execution&, auto out, auto) {
    with_type(dst.format->type, [&]<class T>() {
      for (int64_t at = 0; at < int64_t{dst.rows} * dst.cols; ++at) {
        const int64_t above = at % dst.cols - at / dst.cols;
        out[0].template data<T>()[at] = T(upper ? above >= diagonal : above <= diagonal);
      }
    });
  });
}

void transpose(const View& dst, const View& src, const View& tmp) {
  const char* api = "TTRANS";
  if (!ready(api, {{"src", src}, {"dst", dst}}) || !same_width(api, dst, src.format->element)) return;
  const Plan plan{.api = api,
                  .targets = {rectangle("dst", dst, src.cols, src.rows)},
                  .early_sources = {valid_part("src", src, src)},
                  .scratch = scratch_in(api, tmp, 1, kBlockBytes)};
  issue_plan(plan, [=](Execution&, auto out, auto in) {
    kernscope::gather(out[0], in[0], [&](uint64_t at) { return at % src.rows * src.cols + at / src.rows; });
  });
}

void concatenate(const View& dst, const View& left, const View& right) {
  const char* api = "TCONCAT";
  if (!ready(api, {{"dst", dst}, {"src0", left}, {"src1", right}}) ||
      !window_fits(api, dst, 0, left.cols, dst.rows, right.cols))
    return;
  const Plan plan{
      .api = api,
      .targets = {window("dst", dst, {.rows = dst.rows, .cols = left.cols}, 0, 0),
                  window("dst", dst, {.rows = dst.rows, .cols = right.cols}, 0, left.cols)},
      .sources = {rectangle("src0", left, dst.rows, left.cols), rectangle("src1", right, dst.rows, right.cols)}};
  issue_plan(plan, [](Execution&, auto out, auto in) {
    for (const int side : {0, 1}) out[side] = copy_of(in[side]);
  });
}

void gather(const View& dst, const View& src, const View& indices, const View& tmp) {
  const char* api = "TGATHER";
  if (!ready(api, {{"dst", dst}, {"src", src}, {"indices", indices}}) || !same_width(api, dst, src.format->element))
    return;
  const Plan plan{.api = api,
                  .targets = {valid_part("dst", dst, dst)},
                  .early_sources = {valid_part("indices", indices, dst)},
                  .scratch = scratch_in(api, tmp, 1, kBlockBytes)};
  issue_plan(plan, [=](Execution& run, auto out, auto in) {
    const Operand picked = indexed(run, "src", Mode::Read, src, in[0]);
    if (picked != Operand::None) out[0] = run.snapshot(picked);
  });
}

void gather_pattern(const View& dst, const View& src, pto::MaskPattern pattern, bool whole_rows) {
  const char* api = "TGATHER";
  if (!ready(api, {{"src", src}, {"dst", dst}}) || !same_width(api, dst, src.format->element)) return;
  // Patterns 1 and 2 take one of every two, 3 to 6 one of every four, and 7 takes all.
  const auto number = static_cast<uint64_t>(pattern);
  uint64_t step = 1;
  uint64_t first = 0;
  if (number <= 6) {
    step = number <= 2 ? 2 : 4;
    first = number <= 2 ? number - 1 : number - 3;
  }
  const uint64_t height = whole_rows ? src.rows / step : src.rows;
  const uint64_t width = whole_rows ? src.cols : src.cols / step;
  const Access target = whole_rows ? rectangle("dst", dst, height, width) : leading("dst", dst, height * width);
  const Plan plan{.api = api, .targets = {target}, .sources = {valid_part("src", src, src)}};
  issue_plan(plan, [=](Execution&, auto out, auto in) {
    kernscope::gather(out[0], in[0], [&](uint64_t at) {
      const uint64_t row = at / width;
      const uint64_t col = at % width;
      return whole_rows ? (row * step + first) * src.cols + col : row * src.cols + col * step + first;
    });
  });
}

void scatter(const View& dst, const View& src, const View& indices) {
  const char* api = "TSCATTER";
  if (!ready(api, {{"indices", indices}, {"dst", dst}, {"src", src}}) || !same_width(api, dst, src.format->element))
    return;
  const Access all = leading("dst", dst, uint64_t{dst.format->rows} * dst.format->cols);
  issue_plan({.api = api, .targets = {all}}, [](Execution&, auto, auto) {});  // the rest of `dst` becomes zero
  const Plan plan{.api = api, .sources = {valid_part("indices", indices, indices), valid_part("src", src, indices)}};
  issue_on_scalar_unit(plan, [=](Execution& run, auto, auto in) {
    const Operand places = indexed(run, "dst", Mode::Write, dst, in[0]);
    if (places != Operand::None) run.store(places, in[1]);
  });
}

void sort32(const View& dst, const View& src, const View& indices, const View&) {
  const char* api = "TSORT32";
  if (!ready(api, {{"src", src}, {"dst", dst}, {"indices", indices}})) return;
  if (src.cols % kSortedTogether) unsupported("`TSORT32` on rows that are not whole groups of %u", kSortedTogether);
  for (uint32_t row = 0; row < src.rows; ++row) {
    vector::sort_groups(api, src.format->type, src.cols / kSortedTogether, place_of(dst, row, 0), place_of(src, row, 0),
                        place_of(indices, indices.rows == 1 ? 0 : row, 0));
  }
}

void merge_blocks(const View& dst, const View& src, uint32_t block) {
  const char* api = "TMRGSORT";
  if (!ready(api, {{"src", src}, {"dst", dst}})) return;
  if (!block || src.cols % (vector::kMergedLists * block)) {
    return bad_argument(api, "`src` has %u valid columns, which is not a multiple of four blocks of %u", src.cols,
                        block);
  }
  vector::Merge merge{{}, {}, 0b1111, false, src.cols / (vector::kMergedLists * block)};
  for (int list = 0; list < vector::kMergedLists; ++list) {
    merge.lists[list] = place_of(src, 0, list * block);
    merge.lengths[list] = block * src.format->element / kRecordBytes;
  }
  vector::merge_sorted(api, src.format->type, place_of(dst), merge);
}

void merge_lists(const View& dst, const View& tmp, std::initializer_list<View> lists, bool until_exhausted,
                 pto::MrgSortExecutedNumList& taken) {
  const char* api = "TMRGSORT";
  vector::Merge merge{{}, {}, (1u << lists.size()) - 1, until_exhausted, 1};
  uint32_t index = 0;
  uint32_t total = 0;
  for (const View& list : lists) {
    if (!ready(api, {{"a list", list}, {"dst", dst}, {"tmp", tmp}})) return;
    merge.lists[index] = place_of(list);
    merge.lengths[index++] = list.cols * list.format->element / kRecordBytes;
    total += list.cols;
  }
  vector::merge_sorted(api, dst.format->type, place_of(tmp), merge);
  order_pipes_privately(api, {Pipe::V, Pipe::V});
  move_elements(api, leading("dst", dst, std::min(dst.cols, total)), leading("tmp", tmp, std::min(dst.cols, total)));
  if (until_exhausted) taken = std::bit_cast<pto::MrgSortExecutedNumList>(vector::merged_counts(api));
}

}  // namespace kernscope::tile
