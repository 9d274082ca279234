// The `main` of an operator's host code. It describes what has registered itself, and then tiles one call for each line
// that hosting/process.py sends.
#include <sys/mman.h>
#include <sys/time.h>
#include <unistd.h>

#include <csignal>

#include "arch/names.h"
#include "framework/definition.h"
#include "support/call_stacks.h"
#include "support/channel.h"

// hosting/linking.py puts each symbol that no file defines on a page of its own here. Any use of one faults.
alignas(1 << 16) char kernscope_unresolved[4096][4096];

namespace kernscope::framework {
namespace {

constexpr int kMostSeconds = 10;

std::string hex_of(std::string_view bytes) {
  std::string digits;
  for (const unsigned char byte : bytes) digits += {"0123456789abcdef"[byte / 16], "0123456789abcdef"[byte % 16]};
  return digits;
}

// A word of digits after an `x`, so that no bytes are a word too.
std::vector<char> read_bytes(std::istream& words) {
  std::string word;
  words >> word;
  std::vector<char> bytes;
  for (size_t at = 1; at + 1 < word.size(); at += 2) bytes.push_back(std::stoi(word.substr(at, 2), nullptr, 16));
  return bytes;
}

int64_t read_number(std::istream& words) {
  int64_t number = 0;
  words >> number;
  return number;
}

template <class Items, class Describe>
auto each(const Items& items, Describe describe) {
  std::vector<decltype(describe(*items.begin()))> described;
  for (const auto& item : items) described.push_back(describe(item));
  return described;
}

Json describe_tensor(const ops::OpParamDef& tensor) {
  const auto number = [](int value) { return std::to_string(value); };
  Json json;
  json.string("name", tensor.kernscope_name).number("option", tensor.kernscope_option);
  json.strings("types", each(tensor.kernscope_types, number))
      .strings("formats", each(tensor.kernscope_formats, number));
  json.number("any_type", tensor.kernscope_any_type).number("any_format", tensor.kernscope_any_format);
  json.string("follows", tensor.kernscope_follows).string("form", tensor.kernscope_form);
  json.number("to_type", tensor.kernscope_to_type).string("to_input", tensor.kernscope_to_input);
  json.string("initial", tensor.kernscope_initial).number("reports_shape", tensor.kernscope_reports_shape);
  return json.number("contiguous", tensor.kernscope_contiguous)
      .number("any_strides", tensor.kernscope_any_strides)
      .number("version", tensor.kernscope_version);
}

Json describe_attribute(const ops::OpAttrDef& attribute) {
  Json json;
  json.string("name", attribute.kernscope_name).number("option", attribute.kernscope_option);
  json.string("kind", attribute.kernscope_kind).string("default", hex_of(attribute.kernscope_default));
  return json.number("version", attribute.kernscope_version);
}

Json describe_config(const ops::OpAICoreConfig& config) {
  Json settings;
  for (const auto& [key, value] : config.kernscope_settings) settings.string(key, value);
  Json json;
  json.objects("inputs", each(config.kernscope_inputs, describe_tensor));
  return json.objects("outputs", each(config.kernscope_outputs, describe_tensor)).object("settings", settings);
}

Json describe_operator(const std::string& type, const ops::OpDef& definition) {
  Implementation& implementation = implementations()[type];
  if (!implementation.tiling) implementation.tiling = definition.kernscope_core.kernscope_tiling;
  Json chips;
  for (const auto& [chip, config] : definition.kernscope_core.kernscope_chips)
    chips.object(chip, describe_config(config));
  Json json = describe_config(definition.kernscope_tensors);
  json.string("type", type).objects("attributes", each(definition.kernscope_attributes, describe_attribute));
  json.strings("value_inputs", each(implementation.value_inputs, [](int index) { return std::to_string(index); }));
  return json.object("chips", chips).number("has_tiling", implementation.tiling != nullptr);
}

Json describe_struct(const TilingStruct& described) {
  const auto describe_field = [](const TilingField& field) {
    Json json;
    json.string("name", field.name)
        .string("type", field.type == DType::Opaque ? field.spelled_type : name_of(field.type));
    return json.number("count", field.count).number("nested", field.nested);
  };
  Json json;
  json.string("name", described.name).string("file", described.file).number("line", described.line);
  return json.objects("fields", each(described.fields, describe_field));
}

void describe_all() {
  Json registered;
  for (const auto& [type, name] : registered_structs()) registered.string(type, name);
  Json json;
  json.objects("operators",
               each(definitions(), [](const auto& entry) { return describe_operator(entry.first, entry.second()); }));
  send_record("described",
              json.objects("structs", each(tiling_structs(), describe_struct)).object("registered", registered));
}

gert::Tensor read_tensor(std::istream& words) {
  gert::Tensor tensor;
  tensor.kernscope_type = static_cast<ge::DataType>(read_number(words));
  tensor.kernscope_format = static_cast<ge::Format>(read_number(words));
  for (gert::Shape* shape :
       {&tensor.kernscope_shape.MutableOriginShape(), &tensor.kernscope_shape.MutableStorageShape()}) {
    for (int64_t left = read_number(words); left > 0; --left) shape->AppendDim(read_number(words));
  }
  tensor.kernscope_bytes = read_number(words);
  tensor.kernscope_values = read_bytes(words);
  return tensor;
}

Side read_side(std::istream& words) {
  Side side;
  for (int64_t left = read_number(words); left > 0; --left) {
    const auto count = static_cast<size_t>(read_number(words));
    side.anchors.push_back({side.tensors.size(), count});
    if (count == 0) side.tensors.emplace_back();
    for (size_t nth = 0; nth < count; ++nth) side.tensors.push_back(read_tensor(words));
  }
  return side;
}

Json with_logged_errors() {
  const auto describe = [](const LoggedError& error) {
    return Json().string("file", error.file).number("line", error.line).string("text", error.text);
  };
  return Json().objects("errors", each(logged_errors, describe));
}

[[noreturn]] void report_crash(const std::string& cause) {
  send_record("crashed", with_logged_errors().string("cause", cause).objects("frames", frames_of(unwound(""))));
  _exit(1);
}

size_t unresolved_page;

[[noreturn]] void report_unresolved() {
  send_record("unresolved", Json().number("page", unresolved_page).objects("frames", frames_of(unwound(""))));
  _exit(1);
}

void on_signal(int signal, siginfo_t* details, void* context) {
  const auto address = reinterpret_cast<uintptr_t>(details->si_addr);
  unresolved_page = (address - reinterpret_cast<uintptr_t>(kernscope_unresolved)) / sizeof *kernscope_unresolved;
  if (signal == SIGSEGV && unresolved_page < std::size(kernscope_unresolved)) {
#ifdef __x86_64__
    auto& next = static_cast<ucontext_t*>(context)->uc_mcontext.gregs[REG_RIP];
#else
    auto& next = static_cast<ucontext_t*>(context)->uc_mcontext.pc;
#endif
    if (static_cast<uintptr_t>(next) != address) report_unresolved();
    // A call. The stack cannot be unwound from that page, so the call goes on to our function.
    next = reinterpret_cast<uintptr_t>(&report_unresolved);
    return;
  }
  if (signal == SIGVTALRM) report_crash("has not ended after " + std::to_string(kMostSeconds) + " s");
  report_crash(signal == SIGFPE ? "divides an integer by zero" : std::string("crashes: ") + strsignal(signal));
}

// Before the host code's static objects are made.
__attribute__((constructor(101))) void catch_crashes() {
  mprotect(kernscope_unresolved, sizeof kernscope_unresolved, PROT_NONE);
  static char stack[1 << 18];
  const stack_t alternate{stack, 0, sizeof stack};
  sigaltstack(&alternate, nullptr);
  struct sigaction action{};
  action.sa_flags = SA_ONSTACK | SA_SIGINFO;
  action.sa_sigaction = on_signal;
  for (const int signal : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGVTALRM}) sigaction(signal, &action, nullptr);
  std::set_terminate([] {
    try {
      if (std::current_exception()) throw;
    } catch (const std::exception& error) {
      report_crash(std::string("throws an exception: ") + error.what());
    } catch (...) {
    }
    report_crash("throws an exception");
  });
}

const void* compile_info(const Implementation& implementation) {
  static std::map<const Implementation*, const void*> parsed;
  const auto [entry, is_new] = parsed.try_emplace(&implementation);
  if (is_new && implementation.parse) entry->second = implementation.parse();
  return entry->second;
}

void tile(std::istream& words) {
  gert::TilingContext context;
  gert::ComputeNodeInfo& node = context.kernscope_node;
  words >> node.kernscope_type;
  node.kernscope_inputs = read_side(words);
  node.kernscope_outputs = read_side(words);
  for (int64_t left = read_number(words); left > 0; --left)
    node.kernscope_attributes.kernscope_values.push_back(read_bytes(words));

  const itimerval limit{{}, {kMostSeconds, 0}};
  setitimer(ITIMER_VIRTUAL, &limit, nullptr);
  const Implementation& implementation = implementations().at(node.kernscope_type);
  context.kernscope_compile_info = compile_info(implementation);
  logged_errors.clear();
  const ge::graphStatus status = implementation.tiling(&context);
  flush_bound_structs();
  bound_structs().clear();
  fflush(stdout);

  const gert::TilingData& data = *context.GetRawTilingData();
  const size_t count = context.GetWorkspaceNum();
  const size_t* sizes = context.GetWorkspaceSizes(count);
  Json json = with_logged_errors();
  json.number("status", status)
      .string("key", std::to_string(context.GetTilingKey()))
      .number("blocks", context.GetBlockDim());
  json.number("workspace", std::accumulate(sizes, sizes + count, size_t{0}))
      .number("schedule_mode", context.GetScheduleMode())
      .number("dynamic_ub", context.GetLocalMemorySize());
  send_record("tiled", json,
              {static_cast<const char*>(data.GetData()), std::min(data.GetDataSize(), data.GetCapacity())});
}

}  // namespace
}  // namespace kernscope::framework

int main() {
  using namespace kernscope;
  framework::describe_all();
  for (;;) {
    std::istringstream words(receive_line());
    framework::tile(words);
  }
}
