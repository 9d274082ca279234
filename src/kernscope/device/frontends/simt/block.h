// The threads of one block, for as long as they run one function.
//
// They take turns on the core's own thread, warp by warp, each until it ends or has to wait. block.cpp chooses who
// runs, warp_calls.cpp serves those that wait for their warp, accesses.cpp checks each access, and the other files
// hold one check each.
#pragma once

#include "abi/thread_inspection.h"
#include "abi/threads.h"
#include "frontends/simt/data_cache.h"
#include "frontends/simt/fiber.h"
#include "frontends/simt/influence.h"
#include "frontends/simt/order.h"
#include "frontends/simt/shadow.h"
#include "machine/vector_function.h"
#include "support/findings.h"

namespace kernscope::simt {

// What a thread that waits for its warp has asked for.
struct WarpRequest {
  enum class Kind : uint8_t { Call, BlockFence, DeviceFence };

  Kind kind = Kind::Call;
  WarpOp op = WarpOp::Active;
  DType type = DType::Opaque;
  int32_t width = warpSize;
  int64_t operand = 0;
  uint64_t bits = 0;  // its value, and then its result
};

// What only some threads need. It is made on first use.
struct Thread {
  struct Loop {
    uint64_t key;
    uint32_t round;
  };
  // An undefined value that is on its way to a store.
  struct Taint {
    Influence::Store store;
    Origin origin;
    uint64_t load;  // the key of its verdict
  };

  bool needs_care() const { return signals_next || !taints.empty(); }

  Fiber* fiber = nullptr;  // while it is parked
  const Point* parked_at = nullptr;
  WarpRequest request;
  std::vector<Loop> loops;  // outermost first; past `depth` is the one that it last left
  uint32_t depth = 0;
  uint64_t polled[4] = {};
  uint32_t polls = 0;
  uint32_t repeated_polls = 0;
  bool signals_next = false;  // it has not stored since its fence
  std::vector<Taint> taints;
};

// A bit for each lane.
struct Warp {
  uint32_t live = 0;
  uint32_t ready = 0;
  uint32_t meeting = 0;
  uint32_t paused = 0;
};

class Block final : public VectorFunction {
 public:
  Block(Core& core, const Issue& issue, dim3 extents, Body body);
  ~Block() override;
  // Returns when all threads have ended.
  void run();

  void raw_access(uint64_t pointer, uint64_t bytes, Mode mode, uint32_t alignment, bool is_volatile) override;
  void annotate(Finding& finding) const override;

  // For the running thread.
  uint32_t thread() const { return current_; }
  void wait_at_barrier(const char* api);
  uint64_t wait_for_warp(const char* api, const WarpRequest& request);
  void begin_round();
  void end_round();
  void pause(const Point* at);
  // Before an access that goes round the cache, or that a call makes. False if it must not be made.
  bool access_from(const void* frame, const char* api, Cache cache, uint64_t pointer, uint64_t bytes, Mode mode,
                   uint32_t alignment);
  bool before_atomic(const char* api, uint64_t pointer, uint32_t bytes);
  void after_atomic(uint64_t pointer, bool changed);
  void invalidate(uint64_t address);

  int64_t most_threads = 0;  // if the function states it

 private:
  static constexpr uint32_t kNobody = UINT32_MAX;

  // block.cpp
  static void run_on_fiber();
  uint32_t next_thread();
  bool end_sweep();
  void release_barrier();
  void yield_core();
  void use_up_slice();
  void enter(uint32_t thread);
  void end_thread();
  void park(State state, const Point* at);
  Thread& state_of(uint32_t thread);
  dim3 index_of(uint32_t thread) const;
  std::string name_of_thread(uint32_t thread) const;

  // warp_calls.cpp
  bool serve_warp(uint32_t warp);
  uint32_t earliest_group(uint32_t warp, uint32_t lanes);
  void shuffle(uint32_t warp, uint32_t lanes);
  void judge_inactive_sources(uint32_t warp, uint32_t lanes);

  // accesses.cpp
  template <Mode kMode>
  bool continue_stream(Point& point, uint64_t pointer, uint64_t bytes);
  void any_raw_access(const void* frame, uint64_t pointer, uint64_t bytes, Mode mode, uint32_t alignment,
                      bool is_volatile);
  bool careful_access(Point& point, uint64_t pointer, uint64_t bytes, uint32_t alignment);
  bool check_access(Point& point, Mode mode, uint64_t pointer, uint64_t bytes, uint32_t alignment);
  bool bind(Point& point, uint64_t pointer, uint64_t bytes, uint32_t alignment);
  void mark(Point& point, Mode mode, uint64_t address, uint64_t bytes);
  void mark_in_page(Point& point, Mode mode, ShadowPage& page, uint64_t address, uint64_t bytes);
  void add_to_runs(Point& point, Range offsets);
  void start_run(Point& point, Range offsets);
  void retire(const Point& point, Range run);
  void retire_runs(Point& point);
  void hand_over_all();
  void define_streamed();

  // flags.cpp
  void before_volatile_read(Point& point, uint64_t pointer, uint64_t bytes);
  void note_poll(const Point& point, uint64_t pointer);
  std::shared_ptr<const Clock> fence_for_device();
  void release(uint64_t pointer);
  void acquire(uint64_t pointer);

  // races.cpp
  void judge(Mark earlier, const Point& point, uint64_t address, uint64_t bytes);
  void report_race(Mark earlier, const Point& point, uint64_t address, uint64_t bytes, Severity severity);
  void watch_store(Point& point, uint64_t pointer, uint64_t bytes);
  void settle_store();

  // undefined_values.cpp
  void load_undefined(Point& point, uint64_t pointer, Range offsets);
  void store_taints(const Point& point, uint64_t pointer);
  void taint(const Point& point, uint64_t pointer, const Thread::Taint& taint);
  void drop_taints(Thread& thread);

  const dim3 extents_;
  const uint32_t count_;
  const Body body_;
  BlockView& view_;
  Context core_context_;
  Fiber* fiber_ = nullptr;  // the one that is running

  std::vector<ThreadView> views_;
  std::vector<Thread> threads_;  // empty until one needs it
  Warp warps_[kMostWarps];
  std::vector<uint32_t> warp_order_;
  uint32_t cursor_ = 0;  // in that order
  uint32_t current_ = 0;
  uint32_t turn_ = 0;  // counts the changes of thread
  uint32_t at_barrier_ = 0;
  uint32_t slice_;  // the accesses that a thread may make in one turn
  uint32_t slice_left_ = 0;
  uint64_t progress_ = 0;  // counts what a waiting thread may be waiting for
  uint64_t progress_at_sweep_ = 0;
  uint32_t sweeps_ = 0;
  bool between_threads_ = true;
  bool careful_ = false;  // the running thread's next access has more to it than the usual checks

  Points points_;
  Order order_;
  Shadow shadow_;
  DataCache& cache_;
  const bool checks_races_;

  struct LastAccess {
    Point* point = nullptr;
    uint64_t pointer = 0;
    uint64_t bytes = 0;
  } last_;  // by the running thread

  // What `continue_stream` has stored, and has not yet marked as defined. Every other access does that first.
  struct Streamed {
    Memory* memory = nullptr;
    Range offsets = {};
  } streamed_;

  // A store that races with another is judged once its value is known.
  struct WatchedStore {
    Point* point = nullptr;
    uint64_t pointer = 0;
    uint64_t bytes = 0;
    uint64_t address = 0;
    Mark rival = {};
    std::byte before[32] = {};
  } watched_;
};

// The one whose threads this core is running, or null.
extern constinit thread_local Block* running_block __attribute__((tls_model("initial-exec")));

}  // namespace kernscope::simt
