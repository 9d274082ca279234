#include "machine/findings.h"

#include <unistd.h>

#include <cstdio>
#include <iostream>
#include <map>
#include <tuple>

#include "checks/trial.h"
#include "machine/core.h"
#include "machine/inspection.h"
#include "machine/launch.h"
#include "machine/sites.h"
#include "machine/snapshot.h"
#include "machine/text.h"

namespace kernscope {
namespace {

using Key = std::tuple<Site, uint64_t, Severity, std::string_view>;
std::map<Key, Finding>& findings = *new std::map<Key, Finding>;

int64_t id_of(const Finding& finding) { return reinterpret_cast<intptr_t>(&finding); }

std::vector<Json> block_ranges(const std::vector<bool>& seen) {
  std::vector<Json> ranges;
  for (size_t first = 0, end; first < seen.size(); first = end + 1) {
    for (end = first; end < seen.size() && seen[end];) ++end;
    if (end > first) ranges.push_back(Json().number("first", first).number("last", end - 1));
  }
  return ranges;
}

Json send_finding(Finding& finding) {
  static constexpr const char* kSeverities[] = {"error", "warning", "note"};
  std::vector<Json> spots;
  for (const Spot& spot : finding.spots) {
    spots.push_back(Json().string("label", spot.label).objects("frames", frames_of(spot.site)));
  }
  Json record;
  record.number("id", id_of(finding)).string("kind", finding.kind);
  record.string("severity", kSeverities[static_cast<int>(finding.severity)]).string("message", finding.message);
  record.objects("spots", spots).number("identifying_spots", finding.identifying_spots).object("facts", finding.facts);
  record.strings("notes", finding.notes).string("help", finding.help);
  record.number("count", finding.count).string("kernel", finding.kernel);
  record.objects("aiv", block_ranges(finding.blocks[0])).objects("aic", block_ranges(finding.blocks[1]));
  send_record("finding", record);
  finding.count_sent = finding.count;
  return record;
}

Finding& report_plain(const char* kind, const char* api, const std::string& message, const char* help,
                      uint64_t variant = 0) {
  const Site site = running && running->replaying ? running->replaying : here(api);
  return report({kind, Severity::Error, site, variant}, [&](Finding& finding) {
    finding.message = message;
    finding.spots = {{site, ""}};
    finding.help = help;
    if (*api) finding.facts.string("api", api);
  });
}

}  // namespace

Finding& count_finding(const FindingKey& key) {
  Finding& finding = findings[{key.site, key.variant, key.severity, key.kind}];
  if (finding.count++ == 0) {
    finding.kind = key.kind;
    finding.severity = key.severity;
    if (active_launch) finding.kernel = active_launch->kernel.name;
  }
  if (running) {
    std::vector<bool>& seen = finding.blocks[static_cast<int>(running->identity.kind)];
    if (seen.size() <= running->identity.block) seen.resize(running->identity.block + 1);
    seen[running->identity.block] = true;
  }
  return finding;
}

void publish(Finding& finding) {
  const std::string record = send_finding(finding).str();
  if (settings().core_file && finding.severity == Severity::Error) offer_snapshot(id_of(finding));
  kernscope_inspection.finding = record.c_str();
  kernscope_on_finding();
}

void flush_findings() {
  for (auto& [key, finding] : findings) {
    if (finding.count != finding.count_sent) send_finding(finding);
  }
}

void forget_findings() { findings.clear(); }

void stop_run(const Finding& cause) {
  if (in_trial) end_trial();
  if (active_launch) send_launch_timeline();
  flush_findings();
  std::cout.flush();
  fflush(nullptr);
  send_record("end", Json().number("stopped_by", id_of(cause)));
  _exit(1);
}

void bad_argument(const char* api, const char* format, ...) {
  va_list arguments;
  va_start(arguments, format);
  const std::string reason = vtext(format, arguments);
  va_end(arguments);
  report_plain("bad-argument", api, text("`%s`: %s", api, reason.c_str()), "", reinterpret_cast<uintptr_t>(format));
}

void undocumented_use(const char* api, const char* reason) {
  const Site site = here(api);
  report({"bad-argument", Severity::Warning, site, std::hash<std::string_view>()(reason)}, [&](Finding& finding) {
    finding.message = text("`%s`: %s", api, reason);
    finding.spots = {{site, ""}};
    finding.notes = {"the documentation rules this out; it may work today, and nothing promises that it will"};
  });
}

void unsupported(const char* format, ...) {
  va_list arguments;
  va_start(arguments, format);
  const std::string what = vtext(format, arguments);
  va_end(arguments);
  stop_run(report_plain("unsupported", "", what + " is not modelled",
                        "guard the call with `#ifndef __KERNSCOPE__` to check the rest of the program"));
}

void trap(const char* api, const char* message) {
  stop_run(report_plain("kernel-assert", api, message, "on a device this ends the task with 507035 or 507015"));
}

}  // namespace kernscope
