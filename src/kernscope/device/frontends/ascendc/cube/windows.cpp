// Image to column, on the way from L1 to L0A or L0B.
#include <numeric>
#include <optional>

#include "compute/matrix/layout.h"
#include "compute/undefined.h"
#include "frontends/ascendc/cube/arguments.h"
#include "machine/issue.h"

namespace kernscope::cube {
namespace {

using namespace matrix;

// Bytes of the image, and where they go in the strips of the loaded matrix.
struct Stretch {
  int64_t source;
  uint64_t target;
  uint64_t bytes;
};

class Windows {
 public:
  Windows(const WindowLoad& load, uint32_t bits)
      : load_(load),
        bits_(bits),
        across_(
            positions(load.map.width + load.map.left + load.map.right, load.filter_w, load.dilation_w, load.stride_w)),
        down_(
            positions(load.map.height + load.map.top + load.map.bottom, load.filter_h, load.dilation_h, load.stride_h)),
        strips_each_(divide_up(uint64_t{load.columns} * bits, 8 * kBlockBytes)) {}

  uint64_t rows() const { return uint64_t{load_.rows} * (load_.repeat.along_columns ? 1 : load_.repeat.count); }
  uint64_t padded_rows() const { return round_up(rows(), kFractalRows); }
  uint64_t strips() const { return strips_each_ * (load_.repeat.along_columns ? load_.repeat.count : 1); }

  // Calls `visit(target, bytes, source)` for each pixel's part of each strip. `source` is -1 in the padding.
  template <class Visit>
  void for_each_pixel(Visit visit) const {
    const uint64_t taps = load_.filter_w * load_.filter_h;
    const uint64_t pixel_bytes = uint64_t{load_.channels} * bits_ / 8;
    const uint64_t planes = pixel_bytes / kBlockBytes;
    const uint64_t plane_bytes = uint64_t{kBlockBytes} * load_.map.height * load_.map.width;
    for (uint64_t strip = 0; strip < strips(); ++strip) {
      const uint64_t index = uint64_t{load_.first_column} * bits_ / 8 / kBlockBytes +
                             strip / strips_each_ * load_.repeat.stride + strip % strips_each_;
      // The channels after the last whole block are a narrower plane, of which a strip holds several taps.
      const uint64_t plane = std::min(index / taps, planes);
      const uint64_t width = plane < planes ? kBlockBytes : pixel_bytes % kBlockBytes;
      for (uint64_t part = 0; width && part < kBlockBytes / width; ++part) {
        const uint64_t tap = (index - plane * taps) * (kBlockBytes / width) + part;
        for (uint64_t row = 0; tap < taps && row < rows(); ++row) {
          const int64_t pixel = pixel_under(row, tap);
          visit((strip * padded_rows() + row) * kBlockBytes + part * width, width,
                pixel < 0 ? pixel : static_cast<int64_t>(plane * plane_bytes + pixel * width));
        }
      }
    }
  }

 private:
  static uint32_t positions(int64_t extent, int64_t filter, int64_t dilation, int64_t stride) {
    return std::max<int64_t>((extent - (filter - 1) * dilation - 1) / std::max<int64_t>(stride, 1) + 1, 1);
  }

  int64_t pixel_under(uint32_t row, uint32_t tap) const {
    const uint32_t position =
        load_.first_row + row / load_.rows * load_.repeat.stride * kFractalRows + row % load_.rows;
    const int64_t y =
        int64_t{position / across_ * load_.stride_h + tap / load_.filter_w * load_.dilation_h} - load_.map.top;
    const int64_t x =
        int64_t{position % across_ * load_.stride_w + tap % load_.filter_w * load_.dilation_w} - load_.map.left;
    const bool inside = position / across_ < down_ && y >= 0 && y < load_.map.height && x >= 0 && x < load_.map.width;
    return inside ? y * load_.map.width + x : -1;
  }

  WindowLoad load_;
  uint32_t bits_;
  uint32_t across_;
  uint32_t down_;
  uint64_t strips_each_;
};

void check_shape(Instruction& instruction, const WindowLoad& load, uint32_t bits, bool transposes) {
  const uint32_t per_block = kBlockBytes * 8 / bits;
  const uint32_t spare = load.channels % per_block;
  if (spare && (!std::has_single_bit(spare) || spare < 4 || spare * bits < 32)) {
    instruction.reject("`channelSize` is %u; after its multiples of %u, %u channels cannot be left over", load.channels,
                       per_block, spare);
  } else if (load.first_column % per_block) {
    instruction.reject("`kStartPt` is %u, and must be a multiple of %u", load.first_column, per_block);
  } else if (transposes && bits < 16) {
    instruction.reject(
        "%u-bit elements can be neither transposed nor loaded to L0B this way; use `LoadDataWithTranspose`", bits);
  }
  require_within(instruction, {{"l1H", load.map.height, 0, 32767},
                               {"l1W", load.map.width, 0, 32767},
                               {"strideW", load.stride_w, 0, 63},
                               {"strideH", load.stride_h, 0, 63},
                               {"boundaryValue", load.boundary, load.boundary ? 1024 : 0, UINT32_MAX}});
}

// Nothing, after a finding, if the image cannot be read.
std::optional<Values> read_strips(Execution& run, const Windows& windows, const WindowLoad& load, Place src,
                                  DType type) {
  const uint32_t element = size_of(type);
  const uint64_t padding = type == DType::I4 ? (load.padding.bits & 0xf) * 0x11 : load.padding.bits;
  Values strips(windows.strips() * windows.padded_rows() * kBlockBytes / element, element);
  std::vector<Stretch> stretches;
  windows.for_each_pixel([&](uint64_t target, uint64_t bytes, int64_t source) {
    if (source < 0) {
      for (uint64_t at = 0; at < bytes; at += element) memcpy(strips.data() + target + at, &padding, element);
      return;
    }
    if (load.boundary && src.address + source >= load.boundary) {
      source = (src.address + source) % load.boundary - src.address;
      src.owner = 0;  // wrapping leaves the buffer on purpose
    }
    Stretch* last = stretches.empty() ? nullptr : &stretches.back();
    if (last && last->target + last->bytes == target && last->source + static_cast<int64_t>(last->bytes) == source) {
      last->bytes += bytes;
    } else {
      stretches.push_back({source, target, bytes});
    }
  });
  // An operand is one region at many starts, so the stretches are cut into equal pieces, as long as can be.
  uint64_t piece = 0;
  for (const Stretch& stretch : stretches) piece = std::gcd(piece, stretch.bytes);
  Access image = reading("src", src, span(piece / element, element));
  for (const Stretch& stretch : stretches) {
    for (uint64_t at = 0; at < stretch.bytes; at += piece) image.starts.push_back(stretch.source + at);
  }
  const Operand source = run.add(std::move(image));
  if (source == Operand::None) return {};
  const Values pixels = run.load(source);
  uint64_t done = 0;
  for (const Stretch& stretch : stretches) {
    copy_bytes(strips, stretch.target, pixels, std::exchange(done, done + stretch.bytes), stretch.bytes);
  }
  return strips;
}

}  // namespace

void load_windows(const char* api, const Place& dst, const Place& src, DType type, const WindowLoad& load) {
  if (!load.map.height || !load.map.width || !load.channels || !load.rows || !load.columns) return;
  if (!load.filter_w || !load.filter_h || !load.repeat.count) return;
  const uint32_t element = size_of(type);
  const Windows windows(load, bits_in(type));
  const bool right = dst.space == Space::L0B;
  const bool transposes = right || load.transpose;
  const uint64_t height = windows.padded_rows();
  const uint64_t columns = windows.strips() * kBlockBytes / element;
  const uint64_t width = transposes ? round_up(columns, kFractalRows) : columns;
  const uint64_t depth = right ? round_up(windows.rows(), kBlockBytes / element) : height;

  Instruction instruction(Opcode::Rearrange, Pipe::MTE1);
  const Operand target = instruction.write("dst", dst, span(depth * width, element));
  require_in(instruction, target, {Space::L0A, Space::L0B});
  check_shape(instruction, load, bits_in(type), transposes);
  require_in(instruction, "src", src.space, {Space::L1});
  // Walking the image takes time in step with the size, so it waits until the target has been admitted.
  issue(api, std::move(instruction), [=](Execution& run) {
    std::optional<Values> strips = read_strips(run, windows, load, src, type);
    if (!strips) return;
    const Origin unspecified = left_undefined_by(run.site(), dst.space);
    if (windows.rows() < height) {
      const uint64_t used = windows.rows() * kBlockBytes;
      strips = resized(resized(*strips, height * kBlockBytes, used), used, height * kBlockBytes, unspecified);
    }
    if (!transposes)
      return run.store(target, transposed(*strips, windows.strips(), height / kFractalRows, kFractalBytes));

    Values whole = transposed(*strips, height, kBlockBytes / element, element);
    whole = resized(whole, whole.bytes(), width * height * element, unspecified);
    run.store(target, transposed(whole, right ? width : kFractalRows, height * element / kBlockBytes, kBlockBytes));
  });
}

}  // namespace kernscope::cube
