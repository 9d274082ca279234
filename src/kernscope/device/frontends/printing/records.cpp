#include "frontends/printing/records.h"

#include <cstdio>
#include <iostream>
#include <unordered_set>

#include "abi/thread_indices.h"
#include "abi/thread_inspection.h"
#include "machine/launch.h"
#include "machine/vector_function.h"
#include "support/call_stacks.h"

namespace kernscope::printing {
namespace {

std::unordered_set<Site>& described = *new std::unordered_set<Site>;

// The Python side writes to the host's standard output. So that the two stay in order, the host's text goes out first,
// and the host goes on only once the launch's text is out.
void begin_output(Launch& launch) {
  std::cout.flush();
  fflush(stdout);
  described.clear();
  Json record;
  record.string("kernel", launch.kernel.name).number("blocks", launch.blocks).number("mixed", launch.mixed());
  record.number("cores", launch.blocks * (launch.kernel.cube_cores + launch.kernel.vector_cores));
  record.number("architecture", architecture().number);
  send_record("print-begin", record.number("vectors_per_block", launch.kernel.vector_cores));
  launch.at_end = [] {
    send_record("print-end", Json().number("awaits_reply", true));
    receive_line();
  };
}

Json described_index(dim3 index) { return Json().number("x", index.x).number("y", index.y).number("z", index.z); }

}  // namespace

void send_call(const char* call, Site site, Json record, std::string_view payload) {
  const Core& core = this_core();
  if (!core.launch->at_end) begin_output(*core.launch);
  record.string("call", call).string("core", core.is_vector() ? "AIV" : "AIC").number("block", core.identity.block);
  record.number("physical", core.id).number("site", site);
  if (kernscope_threads[core.id].count) {
    record.objects("thread", {described_index(blockIdx), described_index(threadIdx)});
  } else if (core.function) {
    record.number("function", core.function->issue().time);
  }
  if (described.insert(site).second) record.string("api", api_at(site)).objects("frames", frames_of(site));
  send_record("print", record, payload);
}

}  // namespace kernscope::printing
