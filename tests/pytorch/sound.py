"""Correct PyTorch code, run by pytest under `kernscope run python`. It must pass, with no finding."""

import copy
import io
import subprocess
import sys
import threading

import pytest
import torch
import torch.nn.functional as F
import torch_npu
from calls import empty, launch, ones
from torch_npu.testing.testcase import TestCase

ON_EITHER_DEVICE = [
    lambda x: (x * 2 + 1).relu().sum(1),
    lambda x: x.half().t().contiguous().float() @ x,
    lambda x: torch.cat([x, x[:, ::2]], 1).flip(0).abs(),
    lambda x: x[x > 0],
    lambda x: x[torch.tensor([2, 0])].cumsum(0),
    lambda x: x.clone().index_put_((torch.tensor([1], device=x.device),), x[0]),
    lambda x: torch.where(x > 0, x, 0.5).softmax(-1),
    lambda x: torch.stack(x.topk(3)[0].unbind(1)),
    lambda x: (x.long() & 3) % 2,
    lambda x: x.unfold(1, 2, 2).reshape(4, -1).view(torch.int32),
    lambda x: torch.view_as_real(torch.view_as_complex(x.view(4, 4, 2)).conj().resolve_conj()),
    lambda x: x.nonzero(),
    lambda x: torch.arange(5, device=x.device).repeat_interleave(2),
    lambda x: torch.tril_indices(3, 3, device=x.device),
    lambda x: F.conv1d(x[None], x[:, None, :3], groups=4),
    lambda x: F.layer_norm(F.pad(x, (1, 2)), [11]),
    lambda x: F.scaled_dot_product_attention(*[x[None, None]] * 3),
    lambda x: x.clone().resize_(40)[:32],
    lambda x: torch.addmm(x.new_empty(4, 4), x, x.t(), beta=0),
    lambda x: copy.deepcopy(x[1:]),
    lambda x: x[:0].sum(),
]


@pytest.mark.parametrize("compute", ON_EITHER_DEVICE)
def test_other_operators_give_what_the_cpu_gives(compute):
    x = torch.randn(4, 8, generator=torch.Generator().manual_seed(0))
    result = compute(x.npu())
    assert result.device == torch.device("npu:0")
    torch.testing.assert_close(result.cpu(), compute(x))


def test_training():
    model = torch.nn.Sequential(torch.nn.Conv1d(2, 2, 3), torch.nn.Linear(4, 1))
    twin, x = copy.deepcopy(model).npu(), torch.randn(3, 2, 6)
    model(x).sum().backward()
    twin(x.npu()).sum().backward()
    torch.testing.assert_close(twin[0].weight.grad.cpu(), model[0].weight.grad)


def test_seeds_repeat_and_leave_the_cpu_alone():
    torch.manual_seed(1)
    first, on_cpu = torch.rand(4, device="npu"), torch.rand(4)
    torch.manual_seed(1)
    assert torch.equal(torch.rand(4), on_cpu)
    assert torch.equal(torch.rand(4, device="npu"), first)


def test_saving_and_printing():
    saved = io.BytesIO()
    torch.save(ones(2), saved)
    assert str(torch.load(io.BytesIO(saved.getvalue()))) == "tensor([1., 1.], device='npu:0')"


def test_temporaries_and_copies_need_no_wait():
    z = empty(64)
    for _ in range(3):
        launch("add", torch.ones(64).pin_memory().to("npu", non_blocking=True), ones(64) * 2, z, 64)
        z += 1
    assert z.tolist() == [4] * 64


def test_a_workspace_may_be_released_before_its_launch():
    x = ones(64)
    launch("add", x, x, empty(64).data_ptr(), 64)


def test_undefined_elements_may_be_moved_and_left_out():
    cache, z = empty(4, 64), empty(64)
    cache[torch.tensor([1, 3], device="npu")] = 2.0
    cache[2, ::2], cache[2, 1::2] = 1, 1
    moved = torch.cat([cache, cache]).half().float() * 2
    launch("add", moved[5], cache.index_select(0, torch.tensor([2], device="npu")), z, 64)
    assert z.sum() == 5 * 64
    assert torch.where(torch.arange(4, device="npu")[:, None] > 0, cache, 0).sum() == 5 * 64


def test_streams_that_wait_for_each_other():
    x, z, side = ones(64), empty(64), torch.npu.Stream()
    side.wait_stream(torch.npu.current_stream())
    with torch.npu.stream(side):
        assert torch.npu.current_stream() == side != torch.npu.default_stream()
        launch("add", x, x, z, 64)
        x.record_stream(side)
        done = torch.npu.Event()
        done.record()
    del x
    ones(64)
    done.wait()
    assert z.sum() == 128


def test_another_device():
    with torch.npu.device(1):
        x = ones(64)
        launch("add", x, ones(64), x, 64)
    assert (x.device.index, torch.npu.current_device(), x.to("npu:0").sum()) == (1, 0, 128)
    with pytest.raises(RuntimeError, match="there is no device"):
        torch.empty(1, device="npu:8")


def test_threads():
    def work():
        for _ in range(20):
            z = empty(64)
            launch("add", ones(64), ones(64), z, 64)
            sums.append(z.sum().item())

    sums, threads = [], [threading.Thread(target=work) for _ in range(3)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert sums == [128] * 60


def test_what_the_device_says_of_itself():
    before, kept = torch.npu.memory_allocated(), ones(100)
    assert torch.npu.memory_allocated() - before == kept.nbytes
    properties = torch_npu.npu.get_device_properties(0)
    assert (properties.name, properties.vector_core_num) == ("Ascend910B1", 48)


def test_a_child_process_is_told_that_it_has_no_device():
    child = subprocess.run([sys.executable, "-c", "import torch; torch.ones(1).npu()"], capture_output=True, text=True)
    assert "only the process that `kernscope run python` starts" in child.stderr


class TestTolerances(TestCase):
    def test_they_accept_and_refuse(self):
        x = torch.full([8], 1000.0)
        self.assertRtolEqual(x.npu(), x + 0.05)
        self.assertEqual(x.npu(), x + 0.05, prec=0.1)
        for compare in (self.assertRtolEqual, self.assertEqual):
            for wrong in (x + 1, x * torch.nan, x * torch.inf, x[1:]):
                with pytest.raises(AssertionError):
                    compare(x.npu(), wrong)


def test_a_binding_that_launches_through_a_stub():
    assert torch.ops.tests.negated(torch.arange(8.0, device="npu")).tolist() == [-each for each in range(8)]


def test_printing():
    launch("show", torch.arange(8.0, device="npu"))
