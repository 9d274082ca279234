"""Two programs that mean the same get the same verdict."""

import random

import pytest
from support import kinds, report_of, written

from kernscope import KernscopeError
from kernscope.footprint import footprint
from kernscope.toolchain import build_program
from kernscope.toolchain.rewrite import rewrite

HEAD = '#include "acl/acl.h"\n#include "kernel_operator.h"\nusing namespace AscendC;\n'
ALIASES = """
using Word = __ubuf__ int; typedef int __ubuf__ OldWord; using Row = __ubuf__ int[64]; typedef __ubuf__ int OldRow[64];
using Pointer = __ubuf__ int*; typedef __ubuf__ int* OldPointer; using Again = Pointer; using ToWord = Word*;
template <class T> using PointerTo = __ubuf__ T*;
namespace space { struct Traits { using Address = int __ubuf__*; }; }
"""
POINTER_TYPES = [
    *("__ubuf__ int*", "int __ubuf__*", "volatile __ubuf__ int*", "__ubuf__ int* const", "signed __ubuf__ int *"),
    *("Pointer", "OldPointer", "Again", "ToWord", "Word*", "PointerTo<int>", "space::Traits::Address"),
]


def rewritten(code):
    return " ".join(rewrite(f'# 1 "a.cpp"\n{code}\n', "Vector", True).text.split("\n", 1)[1].split())


@pytest.mark.parametrize(
    "code",
    [
        "void f(__ubuf__ int a[8], __ubuf__ int& b, __ubuf__ int*);",
        "__ubuf__ int* f(int n) { return nullptr; }",
        "void f() { __ubuf__ int *p, *q[4], (*rows)[8]; __ubuf__ int& r = *p; }",
        "struct S { __ubuf__ int* p; };",
        "int n = sizeof(__ubuf__ int*) + Same<T, __ubuf__ half>::value;",
        "void f() { for (__ubuf__ int* p = a; p != b; ++p) {} }",
        "void f() { using T = __ubuf__ int; } void g() { T a[4]; }",
        "void f() { auto g = [](__ubuf__ int*) -> int { return 0; }; }",
    ],
)
def test_what_declares_no_object_only_loses_the_word(code):
    assert rewritten(code).replace(" ", "") == code.replace("__ubuf__", "").replace(" ", "")


@pytest.mark.parametrize(
    ("code", "placed"),
    [
        ("__cbuf__ half a[2][N < 4 ? 1 : 2], *p = a[0], b;", ["L1 a", "L1 b"]),
        ("switch (n) { case 1: __ca__ Pair<int, int> a[4]; }", ["L0A a"]),
        ("__gm__ int* __ubuf__ table[8];".replace("__gm__", ""), ["UB table"]),
        ("auto g = [&] { static const __ubuf__ ::space::T a[4]; };", ["UB a"]),
    ],
)
def test_objects_are_placed(code, placed):
    text = rewritten(f"void f() {{ {code} }}")
    calls = [part.split(";")[0] for part in text.split("on_chip_object<::kernscope::Space::")[1:]]
    assert [f"{call.split(',')[0]} {call.split('.')[-1]}" for call in calls] == placed


@pytest.mark.parametrize(
    ("code", "says"),
    [
        ("__ubuf__ int a[8];", "outside a function"),
        (
            "namespace n { template <class T> struct S : Base<T> { alignas(32) __ubuf__ T a[8]; }; }",
            "outside a function",
        ),
        ("void f() { extern __ubuf__ int a[]; }", "extern"),
        ("void f() { __ubuf__ int b[2], a[2] = {1, 2}; }", "initialiser"),
        ("void f() { __ubuf__ int a{1}; }", "initialiser"),
        ("void f() { std::array<__ubuf__ int, 8> a; }", "template"),
    ],
)
def test_what_cannot_be_placed_stops_the_build(code, says):
    with pytest.raises(KernscopeError, match=f"`a` is declared `__ubuf__` .*{says}") as raised:
        rewritten(code)
    assert (raised.value.finding.kind, raised.value.finding.locations[0].line) == ("unsupported", 1)


def test_launches_and_lines():
    text = rewrite(
        '# 1 "a.cpp"\nvoid f() {\nn::k<T><<<\n2, 0, s>>>(\nx);\n__ubuf__ int\na[4],\nb; end; }', "Vector", True
    ).text
    assert "configure_launch(2, 0, s)" in text
    assert text[: text.index("end;")].count("\n") == 7


def respelled_array(chance):
    """`a`, as 64 ints in UB."""
    if chance.random() < 0.3:
        return chance.choice(["Word a[64];", "OldWord a[8 * 8];", "Row a;", "alignas(64) OldRow b, a;"])
    words = ["__ubuf__", "int", *chance.sample(["volatile", "static", "signed"], chance.randrange(3))]
    chance.shuffle(words)
    before = chance.choice(["", "alignas(32)", "[[maybe_unused]]", "__attribute__((aligned(64)))"])
    declarators = ["a[64]" + chance.choice(["", " __attribute__((aligned(32)))"])]
    declarators += chance.sample(["*p = nullptr", "b[4][4]", "c"], chance.randrange(3))
    chance.shuffle(declarators)
    return f"{before} {' '.join(words)} {', '.join(declarators)};"


def respelled_cast(chance):
    """`a`, as a pointer to the last 64 ints of UB."""
    pointer, offset = chance.choice(POINTER_TYPES), 192 * 1024 - 256
    forms = [f"({pointer}){offset}", f"reinterpret_cast<{pointer}>({offset})"]
    forms += [] if "*" in pointer else [f"{pointer}({offset})"]
    return f"auto* a = {chance.choice(forms)};"


def test_a_respelled_kernel_keeps_its_verdict(tmp_path):
    chance = random.Random(0)
    spellings = sorted({respell(chance) for respell in (respelled_array, respelled_cast) for _ in range(40)})
    kernels = [f"__global__ __vector__ void k{n}(int i) {{ {text} a[i] = 1; }}" for n, text in enumerate(spellings)]
    launches = [f"k{n}<<<1, nullptr, nullptr>>>(atoi(words[1]));" for n in range(len(kernels))]
    code = "\n".join(
        [HEAD + ALIASES, *kernels, f"int main(int, char** words) {{ aclrtSetDevice(0); {' '.join(launches)} }}"]
    )
    program = build_program([written(tmp_path / "a.asc", code)])
    assert report_of("run", program, "--", 63)["findings"] == []
    found = report_of("run", program, "--", 64)["findings"]
    assert {each["kind"] for each in found} == {"out-of-bounds"}
    assert sorted(each["locations"][0]["text"].strip() for each in found) == sorted(kernels)


@pytest.mark.parametrize("big", ["alignas(32) __ubuf__ int a[60000];", "int __ubuf__ *p, a[60000];", "Word a[60000];"])
def test_the_footprint_counts_every_spelling(tmp_path, big):
    code = f"{HEAD}{ALIASES}__global__ __vector__ void k(int i) {{ __ubuf__ int b[8]; {big} a[i] = b[i]; }}"
    assert footprint(written(tmp_path / "a.asc", code)).result["verdict"] == "overflows"


KINDS_OF_CORE = """
#include "acl/acl.h"
struct Steps { __aicore__ void LoadData() {} __aicore__ void Mmad() {} };
__aicore__ void on_vector() { Duplicate(LocalTensor<float>(TPosition::VECCALC, 0, 64), 1.0f, 64); }
__aicore__ void on_cube() { InitConstValue(LocalTensor<half>(TPosition::A1, 0, 256), {1, 16, 0, half(0)}); }
__aicore__ void copy_in(GM_ADDR x) {
  GlobalTensor<float> from;
  from.SetGlobalBuffer((__gm__ float*)x);
  DataCopy(LocalTensor<float>(TPosition::VECIN, 0, 8), from, 8);
}
void (*const through_a_table[])() = {on_cube};
__global__ __aicore__ void own_names(GM_ADDR) { Steps().LoadData(); Steps().Mmad(); on_vector(); }
__global__ __aicore__ void nothing(GM_ADDR) {}
__global__ __aicore__ void cube(GM_ADDR) { int VECIN = 0; through_a_table[VECIN](); }
__global__ __aicore__ void both(GM_ADDR) { on_cube(); on_vector(); }
__global__ __aicore__ void guarded(GM_ADDR x) { if ASCEND_IS_AIC { on_cube(); } else { copy_in(x); } }
__global__ __aicore__ void behind_a_macro(GM_ADDR) {
#ifdef __DAV_C220_CUBE__
  on_cube();
#endif
}
template <bool kCube> static __global__ __aicore__ void instance(GM_ADDR) {
  if constexpr (kCube) on_cube(); else on_vector();
}
int main() {
  void* x;
  aclrtSetDevice(0);
  aclrtMalloc(&x, 32, ACL_MEM_MALLOC_HUGE_FIRST);
  for (auto kernel : {own_names, nothing, cube, both, guarded, behind_a_macro, instance<false>, instance<true>})
    kernel<<<1, nullptr, nullptr>>>((GM_ADDR)x);
  aclrtSynchronizeDevice();
  aclrtFree(x);
}
"""


def test_cores_follow_from_what_each_kernel_calls(tmp_path):
    report = report_of("run", written(tmp_path / "a.asc", HEAD + KINDS_OF_CORE))
    assert kinds(report) == []
    cores = [(each["cube_cores"], each["vector_cores"]) for each in report["result"]["kernels"]]
    assert cores == [(0, 1), (0, 1), (1, 0), (1, 2), (1, 2), (1, 0), (0, 1), (1, 0)]
