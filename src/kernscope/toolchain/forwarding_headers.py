"""The vendor has a header or several for each family. Ours are generated, and each includes an umbrella."""

from collections.abc import Iterator
from functools import cache
from pathlib import Path

from kernscope.toolchain.cache import cache_root, cached, digest

_STEMS = {
    "activation": "geglu gelu logsoftmax reglu sigmoid silu simplesoftmax simple_softmax softmax softmaxflash "
    "softmax_flash softmaxflashv2 softmax_flashv2 softmaxflashv3 softmaxgrad softmax_grad swiglu swish",
    "broadcast": "broadcast",
    "filter": "dropout",
    "index": "arithprogression",
    "math": "acos acosh asin asinh atan atanh axpy ceil clamp cos cosh cumsum digamma erf erfc exp floor fmod frac "
    "lgamma log power round sign sin sinh tan tanh trunc xor "
    "bitwise_and bitwise_not bitwise_or bitwise_xor fma hypot is_finite is_inf is_nan logical_and logical_ands "
    "logical_not logical_or logical_ors logical_xor philox rint sincos where",
    "normalization": "batchnorm deepnorm groupnorm layernorm layernormgrad layernorm_grad layernormgradbeta "
    "layernorm_grad_beta normalize rmsnorm welfordfinalize",
    "pad": "broadcast pad",
    "quantization": "ascend_antiquant ascend_dequant ascend_quant",
    "reduce": "mean reduce reduce_xor_sum sum",
    "select": "selectwithbytesmask",
    "sort": "sort topk",
    "transpose": "confusion_transpose transdata",
    "utils": "init_global_memory",
}
_BASIC_STEMS = {
    "kernel_operator_{}_intf.h": "atomic block_sync cache common data_copy determine_compute_sync dump_tensor "
    "fixpipe intf limits list_tensor mm "
    "proposal scalar set_atomic swap_mem sys_var utils vec_binary vec_binary_scalar vec_brcb vec_cmpsel "
    "vec_createvecindex vec_duplicate vec_gather vec_gather_mask vec_mulcast vec_reduce vec_scatter "
    "vec_ternary_scalar vec_transpose vec_unary vec_vconv group_barrier",
    "kernel_{}.h": "base_types basic_intf common cube_intf prof_trace_intf struct_binary struct_brcb struct_data_copy "
    "struct_fixpipe struct_gather struct_mm struct_proposal struct_transpose struct_unary struct_vdeq tensor "
    "tpipe vec_intf utils log event macros operator_layout operator_coord",
}
_BASIC_FOLDERS = ("", "basic_api", "ascendc/basic_api/interface")
_OTHER_NAMES = (
    "cpu_debug_launch.h",
    "kernel_operator_intf.h",
    *("toolchain/slog.h", "platform/platform_infos_def.h"),  # for host code; kernels include them and use nothing
    "impl/dav_c220/kernel_operator_reg_others_impl.h",
    "lib/sigmoid/kernel_operator_sigmoid_intf.h",
    *(f"utils/std/{stem}.h" for stem in ("algorithm", "cmath", "tuple", "type_traits", "utility")),
)
_MATMUL_NAMES = (
    "adv_api/matmul_intf.h",
    *(
        f"{folder}/{stem}.h"
        for folder in ("lib/matmul", "lib/matrix/matmul", "adv_api/matmul")
        for stem in ("matmul", "matmul_intf", "matmul_client", "matmul_tiling", "bmm_tiling", "tiling")
    ),
)
_THREAD_STEMS = (
    "common_functions device_atomic_functions device_functions device_sync_functions device_types "
    "device_warp_functions math_constants math_functions vector_functions"
)
_OLD_THREAD_STEMS = (
    "intf utils atomic_intf bessel_intf cast_intf cmp_intf common_intf math_intf print_intf transcendental_intf "
    "warp_level_intf"
)
_PTO_NAMES = ("pto/common/debug.h", "pto/npu/a2a3/TSort32.hpp")
_SPELLINGS = {
    "kernel_operator.h": (("lib", "adv_api"), ("{}.h", "kernel_operator_{}_intf.h")),
    "tiling/tiling_api.h": (("lib", "adv_api", "tiling"), ("{}_tiling.h", "{}_tiling_intf.h")),
}


def forwarding_headers() -> Path:
    """A folder for the include path."""
    return _folder_in(cache_root())


@cache
def _folder_in(_root: Path) -> Path:
    """Its many files are checked once for each process."""

    def make(folder: Path) -> None:
        for name, umbrella in forwardings():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_text(f'#include "{umbrella}"\n')

    return cached("headers", digest(Path(__file__).read_bytes()), make)


def forwardings() -> Iterator[tuple[Path, str]]:
    basic = [pattern.format(stem) for pattern, stems in _BASIC_STEMS.items() for stem in stems.split()]
    for name in (*(str(Path(folder, name)) for folder in _BASIC_FOLDERS for name in basic), *_OTHER_NAMES):
        yield Path(name), "kernel_operator.h"
    for name in _MATMUL_NAMES:
        yield Path(name), "tiling/tiling_api.h" if "_tiling" in name else "lib/matmul_intf.h"
    for folder in ("tiling", "utils/tiling"):
        yield Path(folder, "template_argument.h"), "ascendc/host_api/tiling/template_argument.h"
    yield Path("tiling/template_argument.h"), "ascendc/host_api/tiling/template_argument.h"
    yield Path("runtime/rt_ffts.h"), "runtime/rt.h"
    yield from ((Path("acl", name), "acl/acl.h") for name in ("acl_base.h", "acl_rt.h"))
    yield Path("aclnn/aclnn_base.h"), "aclnn/acl_meta.h"
    yield Path("opdev/op_errno.h"), "aclnn/opdev/op_errno.h"
    for stem in _THREAD_STEMS.split():
        yield Path(f"simt_api/{stem}.h"), "simt_api/asc_simt.h"
    for stem in _OLD_THREAD_STEMS.split():
        yield Path(f"simt_api/cpp/kernel_simt_{stem}.h"), "kernel_operator.h"
    for name in _PTO_NAMES:
        yield Path(name), "pto/pto-inst.hpp"
    for umbrella, (roots, patterns) in _SPELLINGS.items():
        for family, stems in _STEMS.items():
            names = [pattern.format(stem) for stem in stems.split() for pattern in patterns]
            yield from ((Path(root, family, name), umbrella) for root in roots for name in names)
