// The first half of a call. operators/aclnn/planner.py runs the tiling and compiles the kernel, and words its reply.
#include <dlfcn.h>

#include <algorithm>
#include <cstring>
#include <sstream>

#include "abi/core.h"
#include "host/aclnn/executor.h"
#include "support/call_stacks.h"
#include "support/findings.h"
#include "support/host_lock.h"
#include "support/text.h"

namespace kernscope::aclnn {
namespace {

std::string in_hex(std::string_view bytes) {
  std::string digits;
  for (const unsigned char byte : bytes) digits += text("%02x", byte);
  return digits;
}

class Reply {
 public:
  explicit Reply(const std::string& line) : words_(line) {}

  uint64_t number() {
    uint64_t value = 0;
    words_ >> value;
    return value;
  }

  // An `x`, and then two digits for each.
  std::string bytes() {
    std::string word;
    std::string bytes;
    words_ >> word;
    for (size_t at = 1; at < word.size(); at += 2) bytes += static_cast<char>(stoi(word.substr(at, 2), nullptr, 16));
    return bytes;
  }

 private:
  std::istringstream words_;
};

// A call's arguments, as the service is told of them.
class Arguments {
 public:
  explicit Arguments(Site site) : site_(site) {}

  // False, after a finding, for a handle that is not live.
  bool add(const Given& given) {
    if (!given.value) return true;
    items_.clear();
    if (!add_items(given.name, given.kind, given.value)) return false;
    described.object(given.name, Json().objects("items", items_));
    return true;
  }

  Json described;
  std::map<std::string, std::vector<Tensor>> tensors;

 private:
  bool add_items(const char* name, Kind kind, const void* value) {
    const auto* bytes = static_cast<const char*>(value);
    if (kind == Kind::Int) return add_values(ACL_INT64, {bytes, sizeof(int64_t)});
    if (kind == Kind::Float) return add_values(ACL_DOUBLE, {bytes, sizeof(double)});
    if (kind == Kind::Bool) return add_values(ACL_BOOL, {bytes, sizeof(bool)});
    if (kind == Kind::String) return add_values(ACL_STRING, bytes);
    Object* object = live_object(site_, value, kind);
    if (!object) return false;
    if (kind == Kind::Tensor) return add_tensor(name, *object);
    if (kind != Kind::TensorList && kind != Kind::ScalarList) return add_values(object->view.type, object->values);
    for (const void* member : object->members) {
      if (!member) unsupported("a null pointer in the list `%s`", name);
      if (!add_items(name, kind == Kind::TensorList ? Kind::Tensor : Kind::Scalar, member)) return false;
    }
    return true;
  }

  bool add_values(aclDataType type, std::string_view bytes) {
    items_.push_back(Json().number("type", type).string("values", in_hex(bytes)));
    return true;
  }

  bool add_tensor(const char* name, Object& tensor) {
    const View& view = tensor.view;
    std::vector<std::string> shape;
    for (const int64_t extent : view.shape) shape.push_back(std::to_string(extent));
    Json item;
    item.number("type", view.type).number("format", view.format).strings("shape", shape);
    items_.push_back(item.number("bytes", view.bytes()));
    tensors[name].push_back({view, &tensor});
    return true;
  }

  Site site_;
  std::vector<Json> items_;
};

void load_kernel(Executor& executor, const std::string& path) {
  if (path.empty()) return;
  void* library = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
  if (!library) unsupported("a kernel that cannot be loaded (%s)", dlerror());
  executor.entry = reinterpret_cast<decltype(executor.entry)>(dlsym(library, "kernscope_entry"));
}

Executor planned(const char* service, Reply& reply, Arguments& arguments, std::initializer_list<Given> given) {
  Executor executor{service};
  executor.plan = reply.number();
  load_kernel(executor, reply.bytes());
  for (uint64_t* field :
       {&executor.key, &executor.blocks, &executor.dynamic_ub, &executor.workspace, &executor.kernel_workspace}) {
    *field = reply.number();
  }
  executor.takes_any_key = reply.number();
  executor.tiling = reply.bytes();
  executor.parameters.resize(reply.number());
  for (Parameter& parameter : executor.parameters) {
    parameter.name = reply.bytes();
    for (bool* flag : {&parameter.is_output, &parameter.is_list, &parameter.reports_shape}) *flag = reply.number();
    parameter.strides = static_cast<Parameter::Strides>(reply.number());
    parameter.initial = reply.bytes();
    parameter.values = reply.bytes();
    parameter.tensors = arguments.tensors[parameter.name];
    parameter.in_signature = std::ranges::any_of(given, [&](const Given& each) { return parameter.name == each.name; });
  }
  return executor;
}

// By the first word of a reply.
enum class Outcome : uint8_t { Planned, Null, Invalid, TilingFailed, NoKernel, Crashed, Impossible };

// The service puts its own words and places into these findings.
aclnnStatus refuse(Site site, Outcome outcome, const std::string& reason) {
  if (outcome == Outcome::Crashed) stop_run(report_error("program-failed", site, reason));
  if (outcome == Outcome::Impossible) stop_run(report_error("unsupported", site, reason));
  constexpr aclnnStatus kStatuses[] = {ACLNN_SUCCESS, ACLNN_ERR_PARAM_NULLPTR, ACLNN_ERR_PARAM_INVALID,
                                       ACLNN_ERR_INNER_TILING_ERROR, ACLNN_ERR_INNER_FIND_KERNEL_ERROR};
  const aclnnStatus status = kStatuses[static_cast<int>(outcome)];
  report({"bad-argument", Severity::Error, site, static_cast<uint64_t>(status)}, [&](Finding& finding) {
    finding.message = reason;
    finding.spots = {{site, text("returns %d", status)}};
    finding.facts.string("api", api_at(site)).number("status", status);
  });
  return status;
}

}  // namespace

std::string ask(const char* service, const char* request, Json record) {
  send_record("service", record.string("service", service).string("request", request).number("awaits_reply", 1));
  return receive_line();
}

aclnnStatus prepare(const char* api, const char* service, const char* origin, std::initializer_list<Given> given,
                    uint64_t* workspace_bytes, aclOpExecutor** executor) {
  const HostLock lock;
  const Site site = here(api);
  if (!workspace_bytes || !executor) return refuse(site, Outcome::Null, "`workspaceSize` or `executor` is null");
  Arguments arguments(site);
  for (const Given& each : given) {
    if (!arguments.add(each)) return ACLNN_ERR_PARAM_INVALID;
  }
  Reply reply(ask(service, "plan", Json().string("origin", origin).object("arguments", arguments.described)));
  if (const auto outcome = static_cast<Outcome>(reply.number()); outcome != Outcome::Planned) {
    const aclnnStatus status = refuse(site, outcome, reply.bytes());
    ask(service, "done");
    return status;
  }
  *executor = reinterpret_cast<aclOpExecutor*>(&new_object(site, Kind::Executor));
  *workspace_bytes = (executors[*executor] = planned(service, reply, arguments, given)).workspace;
  return ACLNN_SUCCESS;
}

void stop(const char* api, const char* reason, const char* help) {
  stop_run(report_error("unsupported", here(api), text("`%s` cannot be called: %s", api, reason), help));
}

}  // namespace kernscope::aclnn
