"""One mistake in each function. sound.py has the twins."""

import torch
from calls import empty, launch, ones


def short_tensor():
    x = ones(32)  # too short
    launch("add", x, ones(64), empty(64), 64)  # overruns


def empty_operand():
    y, z = empty(64), empty(64)  # never filled
    launch("add", ones(64), y, z, 64)
    z.half().cpu()  # brings the mixture back


def unwritten_tail():
    z = empty(72)
    launch("add", ones(64), ones(64), z, 64)  # too few
    torch.allclose(z, ones(72) * 2)  # compares the tail


def released_tensor():
    y = ones(64).data_ptr()  # released at once
    launch("add", ones(64), y, empty(64), 64)  # stale


def streams_that_do_not_wait():
    x, z = ones(64), empty(64)
    torch.npu.synchronize()
    with torch.npu.stream(torch.npu.Stream()):
        launch("add", x, x, z, 64)
    z.sum()  # too early
    torch.npu.synchronize()


def released_on_another_stream():
    x = ones(64)
    torch.npu.synchronize()
    with torch.npu.stream(torch.npu.Stream()):
        x.sum()
    del x  # still in use
    ones(64)
    torch.npu.synchronize()


def tensor_on_the_cpu():
    launch("add", ones(64), ones(64), torch.ones(64), 64)  # not moved


def stub_leaves_a_gap():
    torch.ops.tests.negated(ones(9))[8].item()  # the ninth


def binding_reads_the_device():
    torch.ops.tests.negated(ones(1))  # ends the run


short_tensor()
empty_operand()
unwritten_tail()
released_tensor()
streams_that_do_not_wait()
released_on_another_stream()
stub_leaves_a_gap()
tensor_on_the_cpu()
binding_reads_the_device()
