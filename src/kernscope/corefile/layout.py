"""The vendor's ELF layout, and the sections that kernscope adds to it."""

import struct

VERSION = 1
"""Of our own sections."""

EM_ASCEND = 0x1029
ET_CORE = 4
FIRST_VECTOR_CORE = {5: 25, 15: 36}
"""By chip number; cube cores count from 0."""
CHIP_A2_A3 = 5
CHIP_BY_ARCHITECTURE = {2201: CHIP_A2_A3, 3510: 15}

GLOBAL, LOCAL, REGISTERS, DEVICE_TABLE = ".ascend.global", ".ascend.local.", ".ascend.regs.", ".ascend.devtbl"
GLOBAL_INFO, LOCAL_INFO = ".ascend.auxinfo.global", ".ascend.auxinfo.local."
HOST_KERNEL, FILE_KERNEL = ".ascend.host_kernel_object", ".ascend.file_kernel_object"
KERNEL_INFO = ".ascend.kernel_info"
STATE = ".kernscope.state"
"""JSON: the version, the finding, the cores with their threads, and who allocated each GM range."""
UNDEFINED = ".kernscope.undefined"
"""Pairs of 64-bit offsets into the section that `sh_link` names."""

SECTION_TYPES = {
    **{GLOBAL: 1, LOCAL: 2, REGISTERS: 3, DEVICE_TABLE: 4, GLOBAL_INFO: 5, LOCAL_INFO: 6},
    **{HOST_KERNEL: 7, FILE_KERNEL: 8, KERNEL_INFO: 10, STATE: 0x4B01, UNDEFINED: 0x4B02},
}
FIRST_SECTION_TYPE = 0x80000000

MEMORIES = {1: "L0A", 2: "L0B", 3: "L0C", 4: "UB", 5: "L1", 10: "DCACHE", 11: "ICACHE", 0x4B01: "BT", 0x4B02: "FB"}
GLOBAL_KINDS = {
    **{1: "general", 2: "input", 3: "output", 4: "workspace", 5: "log", 6: "MC2 context", 7: "tiling", 8: "L1"},
    **{9: "L2", 10: "overflow", 11: "FFTS", 12: "shape", 101: "arguments", 102: "stack", 103: "kernel code"},
    104: "SIMT stack",
}
UNREADABLE = 1 << 63

DEVICE_ENTRY = struct.Struct("<4QII")
GLOBAL_ENTRY = struct.Struct("<QQIH210x")
LOCAL_ENTRY = struct.Struct("<QIII4x")
REGISTER_ENTRY = {5: struct.Struct("<QB6xB16s"), 15: struct.Struct("<QB6xB32s")}

PC_REGISTER = 64
ERROR_REGISTERS = (0x700, 0x704, 0x760, 0x764, 0x780, 0x790)
"""AIC_ERROR_0 to 5 of A2 and A3, which in pairs are the three words of a log's `error code`."""
UNIT_REGISTERS = {
    **{0x710: "BIU_ERR_INFO_0", 0x714: "BIU_ERR_INFO_1", 0x718: "CCU_ERR_INFO_0", 0x71C: "CCU_ERR_INFO_1"},
    **{0x720: "CUBE_ERR_INFO_0", 0x728: "IFU_ERR_INFO_0", 0x72C: "IFU_ERR_INFO_1", 0x730: "MTE_ERR_INFO_0"},
    **{0x734: "MTE_ERR_INFO_1", 0x738: "VEC_ERR_INFO_0", 0x73C: "VEC_ERR_INFO_1", 0x78C: "FIXP_ERR_INFO_0"},
    0x7C8: "FIXP_ERR_INFO_1",
}


def core_number(name: str, chip: int) -> int:
    return int(name[3:]) + (FIRST_VECTOR_CORE[chip] if name.startswith("aiv") else 0)


def core_name(number: int, chip: int) -> str:
    first = FIRST_VECTOR_CORE[chip]
    return f"aic{number}" if number < first else f"aiv{number - first}"
