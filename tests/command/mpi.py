"""Programs with one rank for each device. The ranks are on this machine, and share its memory."""

import json

from harness.compare import check_on_device, check_output
from harness.sandbox import (ROOT, Env, Profile, Sandbox, Word, expect, expect_equal, require,
                             target_option)
from harness.variants import TWO_POCLS

HEAT = ROOT / "samples/mpi"
MESSAGES = ROOT / "tests/command/messages_between_ranks.mc"
LOCAL = {
    "OMPI_ALLOW_RUN_AS_ROOT": "1",
    "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
    "OMPI_MCA_rmaps_base_oversubscribe": "1",
    "OMPI_MCA_hwloc_base_binding_policy": "none",
    "OMPI_MCA_mpi_yield_when_idle": "1",
    "OMPI_MCA_pml": "ob1",
    "OMPI_MCA_btl": "self,vader",
    "OMPI_MCA_btl_vader_single_copy_mechanism": "none",
    "OMPI_MCA_oob_tcp_if_include": "lo",
    "OMPI_MCA_plm": "isolated",
}


def mpirun(box: Sandbox, *command: Word, env: Env | None = None) -> str:
    return box.run(require("mpirun"), *command, env=LOCAL | (env or {})).stdout


def on_two_ranks(box: Sandbox, *command: Word, env: Env) -> tuple[str, list[Profile]]:
    output = mpirun(box, "-n", "2", *command, env={"MC_PROFILE": "run.json"} | env)
    profiles = [json.loads((box.folder / name).read_text()) for name in ("run.json", "run.1.json")]
    expect_equal([profile["rank"] for profile in profiles], [0, 1], "the ranks of the profiles")
    return output, profiles


def test_heat_moves_only_its_halo(box: Sandbox) -> None:
    box.run(require("mpicc"), "-x", "c", HEAT / "heat.mc", "-o", "serial", "-lm")
    box.run("make", "-f", HEAT / "Makefile", f"MESICC={box.settings.mesicc}",
            f"MESICCFLAGS={target_option([box.device])} -Wall -Wextra -Werror",
            box.write("heat.mc", (HEAT / "heat.mc").read_text()).stem)
    env = {"MC_DEVICE": box.device} | TWO_POCLS
    _, few = on_two_ranks(box, "./heat", "67", "10", env=env)
    output, many = on_two_ranks(box, "./heat", "67", "110", env=env)
    check_output("on two ranks", mpirun(box, "-n", "1", "./serial", "67", "110"), output)
    for before, after in zip(few, many):
        check_on_device(box.device, after)
        for key in ("to_device_bytes", "to_host_bytes"):
            step = (after[key] - before[key]) / 100
            expect(65 * 8 <= step <= 67 * 8 + 3 * 8, f"a step adds {step} to {key}")
    if box.device == "opencl" and "NVIDIA" not in devices(box):
        expect_equal([profile["device_index"] for profile in many], [0, 1], "the ranks' devices")

    # A path that is a rank's own stays as it is.
    first, second = (["-n", "1", "env", f"MC_PROFILE={name}", "./heat", "9", "1"] for name in "ab")
    mpirun(box, *first, ":", *second, env={"MC_DEVICE": "cpu"})
    expect_equal(json.loads((box.folder / "b").read_text())["rank"], 1, "the rank in b")


def devices(box: Sandbox) -> str:
    return box.run(box.settings.mesicc, "devices").stdout


def test_messages_move_only_their_bytes(box: Sandbox) -> None:
    box.run(require("mpicc"), "-x", "c", MESSAGES, "-o", "serial")
    wanted = mpirun(box, "-n", "2", "./serial")
    box.run("mpicc", target_option([box.device]), "-Wall", "-Wextra", "-Werror", MESSAGES, "-o",
            "built", env={"OMPI_CC": str(box.settings.mesicc)})
    output, profiles = on_two_ranks(box, "./built", env={"MC_DEVICE": box.device})
    expect_equal(output, wanted, "the output")
    # The grid goes home for the unknown code, and then for MPI_Finalize, which may call it back.
    grid, messages = 256 * 256 * 4, 32 << 10
    for profile in profiles:
        expect(profile["to_device_bytes"] <= 2 * grid + messages, f"too much went up: {profile}")
        expect(profile["to_host_bytes"] <= 2 * grid + messages, f"too much came home: {profile}")
    shared = {"MC_DEVICE": f"{box.device}+cpu", "MC_SHARES": "1+1,3+1", "OMP_NUM_THREADS": "1"}
    expect_equal(on_two_ranks(box, "./built", env=shared)[0], wanted, "the output, shared")
    little = {"MC_DEVICE": box.device, "MC_DEVICE_MEM": "96K"}
    expect_equal(on_two_ranks(box, "./built", env=little)[0], wanted, "the output, streamed")
