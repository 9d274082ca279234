// DumpTensor and its like.
#include "abi/printing.h"
#include "abi/reg/dumps.h"
#include "arch/names.h"
#include "frontends/printing/records.h"
#include "machine/accessing.h"
#include "machine/launch.h"
#include "support/call_stacks.h"
#include "support/findings.h"
#include "support/settings.h"

namespace kernscope::printing {
namespace {

// No board can be given more room than this, so a larger dump leaves without its data.
constexpr uint64_t kLargestSpace = 64 << 20;
constexpr uint64_t kDumpSteps = 400;

constexpr TypeSet kUndumpable =
    type_set(DType::Opaque, DType::I4, DType::F64, DType::F4E2M1, DType::F4E1M2, DType::C32, DType::C64);

bool has_dumpable_type(const char* api, const Dump& request) {
  if (!contains(kUndumpable, request.dtype)) return true;
  bad_argument(api, "a board cannot dump elements of type %s", name_of(request.dtype));
  return false;
}

bool dumpable(const char* api, const Core& core, const Dump& request) {
  const Space space = request.start.space;
  if (!core.has(space)) {
    // Both kinds of core run a mixed kernel's unguarded code, and each skips the other's calls.
    if (!core.launch->mixed()) bad_argument(api, "it uses %s, which %s lacks", name_of(space), core.name.c_str());
  } else if (space > Space::L1 && space != Space::L0C) {
    bad_argument(api, "this chip dumps GM, UB, L1 and L0C, not %s", name_of(space));
  } else {
    return has_dumpable_type(api, request);
  }
  return false;
}

// CANN 8.0 copies whole blocks; later versions pad the length themselves.
void check_whole_blocks(Site site, const Dump& request) {
  static const bool required = setting("dump_whole_blocks") == "1";
  const auto check = [&](const char* kind, const char* what, uint64_t elements) {
    const uint64_t bytes = elements * request.element;
    if (!required || bytes % kBlockBytes == 0) return;
    report({kind, Severity::Error, site}, [&](Finding& finding) {
      finding.message = text("`%s` has %s of %s, and CANN 8.0 needs a multiple of %u", api_at(site), what,
                             bytes_text(bytes).c_str(), kBlockBytes);
      finding.spots = {{site, ""}};
      finding.facts.string("api", api_at(site)).number("bytes", bytes).number("alignment", kBlockBytes);
      finding.help = text("use a multiple of %u elements", kBlockBytes / request.element);
    });
  };
  check("bad-argument", "a length", request.count);
  if (request.start.space == Space::GM)
    check("misaligned-access", "an offset", request.offset);  // on chip: any version
}

void report_past_size(Site site, const Dump& request) {
  report({"out-of-bounds", Severity::Warning, site}, [&](Finding& finding) {
    const uint64_t end = request.offset + request.count;
    finding.message = text("`%s` asks for elements %lu to %lu of a tensor whose size is %lu", api_at(site),
                           request.offset, end - 1, request.stated_size);
    finding.spots = {{site, ""}};
    finding.facts.string("api", api_at(site)).string("space", name_of(request.start.space));
    finding.facts.number("excess", (end - request.stated_size) * request.element);
    finding.notes = {request.offset > request.stated_size
                         ? "a board dumps nothing when the offset is past `GetSize()`"
                         : "a board prints the bytes that follow the tensor as if they were its own"};
    finding.help = request.stated_size ? "the offset and the size count elements, not bytes"
                                       : "give `SetGlobalBuffer` the number of elements";
  });
}

// The elements, then a byte for each that is 1 if it is undefined or outside the tensor's memory.
std::string contents(const Access& access, const Dump& request) {
  const uint64_t bytes = request.count * request.element;
  std::string payload(bytes, '\0');
  payload.append(request.count, '\1');
  const Memory& memory = *access.memory;
  const Place& place = access.place;
  const int64_t low = access.low;
  const int64_t high =
      std::min<int64_t>({access.high, static_cast<int64_t>(memory.size), place.owner ? place.end : INT64_MAX});
  if (memory.freed || low < (place.owner ? place.begin : 0) || low >= high) return payload;
  memcpy(payload.data(), memory.data + low, high - low);
  char* undefined = payload.data() + bytes;
  std::fill_n(undefined, (high - low) / request.element, 0);
  memory.for_each_undefined(low, high, [&](uint64_t begin, uint64_t end, Origin) {
    std::fill(undefined + (begin - low) / request.element, undefined + divide_up(end - low, request.element), 1);
  });
  return payload;
}

// A board puts a barrier on all pipes around a dump. It is noted but not made, so that what it alone orders is found.
void note_barrier(Core& core, Site site) {
  for (int pipe = 0; pipe < kPipes; ++pipe) core.pipes.require_flowing(static_cast<Pipe>(pipe));
  core.ordering.last_dump = core.pipes.start(Pipe::S, site);
}

void send_tensor(Site site, const Dump& request, const char* position, uint64_t address, std::string_view payload) {
  std::vector<Json> shape;
  for (uint32_t axis = 0; axis < request.rank; ++axis) shape.push_back(Json().number("extent", request.extents[axis]));
  Json record;
  record.string("dtype", about(request.dtype).numpy_name).number("count", request.count).number("desc", request.desc);
  record.string("position", position).number("address", address).objects("shape", shape);
  send_call("tensor", site, record, payload);
}

}  // namespace

void dump_register(const char* api, const reg::Register& source, const Dump& request) {
  spend(this_core(), kDumpSteps);
  if (request.count == 0 || !has_dumpable_type(api, request)) return;
  const uint64_t bytes = request.count * request.element;
  if (bytes > reg::kRegisterBytes) {
    return bad_argument(api, "it asks for %lu elements, and a register holds %u", request.count,
                        reg::kRegisterBytes / request.element);
  }
  const bool written = source.content != reg::Content::Unwritten;
  std::string payload(bytes, '\0');
  if (written) memcpy(payload.data(), source.bytes, bytes);
  payload.append(request.count, static_cast<char>(!written));
  for (uint64_t byte = 0; byte < bytes && source.content == reg::Content::PartlyDefined; ++byte) {
    if (source.origins[byte] != kDefined) payload[bytes + byte / request.element] = 1;
  }
  send_tensor(here(api), request, "REG", 0, payload);
}

void dump(const char* api, const Dump& request) {
  Core& core = this_core();
  if (request.count == 0 || !dumpable(api, core, request)) return;
  const Site site = here(api);
  const uint64_t bytes = request.count * request.element;
  spend(core, kDumpSteps + std::min(bytes, kLargestSpace) / 8);
  if (request.offset > request.stated_size && request.start.space != Space::None) {
    return report_past_size(site, request);
  }
  if (!core.function) note_barrier(core, site);
  check_whole_blocks(site, request);
  const Place start = request.start + request.offset * request.element;
  Access access = reading("", start, span(request.count, request.element));
  const bool sound = admit(site, access);
  if (!access.memory) return;
  const bool inside = sound && !access.strays && access.high <= static_cast<int64_t>(access.memory->size);
  if (inside && request.stated_size && request.offset + request.count > request.stated_size) {
    report_past_size(site, request);
  }
  send_tensor(site, request, name_of(start.space), start.address,
              bytes <= kLargestSpace ? contents(access, request) : "");
}

}  // namespace kernscope::printing
