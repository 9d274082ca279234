// Unaligned loads and stores. The hardware moves whole blocks, and carries the odd part from one call to the next.
#include "frontends/reg/unaligned.h"

#include "observers/wording.h"

namespace kernscope::reg {
namespace {

uint64_t number_of(Address pointer) { return reinterpret_cast<uint64_t>(pointer); }
// Pointers into different buffers can name the same byte.
uint32_t offset_of(uint64_t pointer) { return static_cast<uint32_t>(pointer); }
uint32_t block_of(uint64_t pointer) { return offset_of(pointer) / kBlockBytes; }
Address advanced(Address pointer, uint64_t bytes) { return reinterpret_cast<Address>(number_of(pointer) + bytes); }

Layout layout_for(uint32_t element, bool two_registers) {
  return two_registers ? Layout{Spread::Halves, static_cast<uint8_t>(element / 2)} : Layout{Spread::Plain, 1};
}

void keep_block(Carry& carry, uint64_t pointer, Site site, Lineage lineage) {
  const Memory& memory = this_core().on_chip.memory(Space::UB);
  carry.state = Carry::State::Loaded;
  carry.pointer = pointer;
  carry.site = site;
  carry.lineage = lineage;
  const uint64_t begin = uint64_t{block_of(pointer)} * kBlockBytes;
  if (begin < memory.size) memcpy(carry.bytes, memory.data + begin, kBlockBytes);
}

void report_unprimed(Site site, const Carry& carry, uint64_t pointer) {
  report({"uninitialized-read", Severity::Error, site}, [&](Finding& finding) {
    finding.message = actor(site) + " takes its first bytes from an unaligned register that does not hold them";
    finding.spots = {{site, text("starts at UB 0x%x, inside a 32-byte block", offset_of(pointer))}};
    if (carry.state == Carry::State::Loaded)
      finding.spots.push_back({carry.site, text("this leaves it ready for 0x%x", offset_of(carry.pointer))});
    finding.facts.string("space", "UB").number("address", offset_of(pointer));
    finding.help = "call `LoadUnAlignPre` with this address first, and again whenever the address jumps";
  });
}

// The bytes that the last store left in the carry are written by the call that goes on from `end`.
void write_carried(Call& call, Carry& carry, uint64_t end) {
  if (std::exchange(carry.state, Carry::State::Empty) != Carry::State::ToStore) return;
  Function& function = *running_function;
  const auto open = std::ranges::find(function.unflushed, carry.site);
  if (open == function.unflushed.end()) return;  // an earlier function left them, which has been reported
  function.unflushed.erase(open);
  if (offset_of(end) != offset_of(carry.pointer) + carry.count) return report_unflushed(carry.site, call.site());
  const Place place = function.core().on_chip.place_of(carry.pointer);
  const uint64_t stop = place.address + carry.count;
  if (stop > capacity_of(Space::UB) || (place.owner && (place.address < place.begin || stop > place.end))) return;
  Journal& journal = function.journal;
  journal.add_piece(
      {carry.pointer, carry.source, call.site(), journal.value_of(carry.lineage), carry.count, 0, 0, kVectorStore});
}

}  // namespace

void prime_unaligned(const char* api, Carry& carry, Address from, uint32_t element) {
  Call call(api);
  Transfer transfer(call, kVectorLoad, from, &carry);
  Staged staged;
  if (const uint32_t head = -number_of(from) % kBlockBytes)
    transfer.read(0, head, staged, 0, {0, static_cast<uint8_t>(element)});
  keep_block(carry, number_of(from), call.site(), transfer.lineage());
}

void load_unaligned(const char* api, Register& first, Register* second, Carry* carry, Address from, uint32_t element,
                    uint64_t advance) {
  Call call(api);
  Transfer transfer(call, kVectorLoad, from, &first);
  const uint64_t pointer = number_of(from);
  const uint32_t bytes = second ? 2 * kRegisterBytes : kRegisterBytes;
  Staged staged;
  if (transfer.is_aligned(std::min(element, 4u), bytes)) {
    transfer.read(0, bytes, staged, 0, {0, static_cast<uint8_t>(element)});
  } else {
    std::ranges::fill(staged.data, 0);
  }
  Lineage lineage = transfer.lineage();
  if (const uint32_t skipped = pointer % kBlockBytes; carry && skipped) {
    if (carry->state == Carry::State::Loaded && block_of(carry->pointer) == block_of(pointer)) {
      memcpy(staged.data, carry->bytes + skipped, kBlockBytes - skipped);
      lineage = running_function->journal.join(carry->lineage, lineage);
    } else {
      report_unprimed(call.site(), *carry, pointer);
    }
  }
  if (carry) keep_block(*carry, pointer + std::min<uint64_t>(advance, bytes), call.site(), 0);
  staged.spread(first, second, layout_for(element, second), lineage);
}

void store_through(Call& call, Carry* carry, Address to, const void* holder, const Staged& staged, uint32_t bytes,
                   uint32_t lanes, uint32_t alignment) {
  const uint64_t pointer = number_of(to);
  Transfer transfer(call, kVectorStore, to, holder);
  if (bytes == 0) return;
  if (carry) write_carried(call, *carry, pointer);
  if (!transfer.is_aligned(alignment, bytes)) return transfer.excuse(bytes);
  const uint32_t left_over = carry ? std::min<uint64_t>(bytes, (pointer + bytes) % kBlockBytes) : 0;
  transfer.needs_lanes(lanes);
  transfer.write(0, bytes, staged, 0, left_over);
  if (!left_over) return;
  carry->state = Carry::State::ToStore;
  carry->pointer = pointer + bytes - left_over;
  carry->count = left_over;
  carry->site = call.site();
  carry->lineage = transfer.lineage();
  carry->source = holder;
  running_function->unflushed.push_back(call.site());
}

void store_unaligned(const char* api, Address to, const Register& first, const Register* second, Carry* carry,
                     uint32_t element, uint64_t count) {
  Call call(api);
  const uint64_t lanes = (second ? 2 : 1) * kRegisterBytes / element;
  if (count > lanes) {
    bad_argument(api, "it is to store %lu elements, and the register has %lu", count, lanes);
    carry = nullptr;
    count = lanes;
  }
  const Staged staged(call, first, second, layout_for(element, second));
  store_through(call, carry, to, &first, staged, count * element, count, std::min(element, 4u));
}

void store_squeezed(const char* api, Address base, const Register& source, Carry& carry, uint32_t element,
                    bool advances) {
  SqueezeOffsets& offsets = offsets_for(api);
  const uint64_t count = (offsets.squeezed - offsets.stored) / element;
  store_unaligned(api, advanced(base, offsets.stored), source, nullptr, &carry, element, count);
  offsets.stored = offsets.squeezed = advances ? offsets.squeezed : offsets.stored;
}

void flush_unaligned(const char* api, Address end, Carry& carry) {
  Call call(api);
  write_carried(call, carry, number_of(end));
}

void flush_squeezed(const char* api, Address base, Carry& carry) {
  flush_unaligned(api, advanced(base, offsets_for(api).stored), carry);
}

}  // namespace kernscope::reg
