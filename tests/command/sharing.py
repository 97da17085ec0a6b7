"""Several devices on one loop. MC_SHARES fixes the cuts, so nothing here depends on timing."""

from harness.compare import check_output
from harness.sandbox import ROOT, Env, Profile, Sandbox, expect, expect_equal, expect_text
from harness.variants import TWO_POCLS

PROGRAMS = ROOT / "tests/programs/sharing"
ROW_BYTES = 200 * 4

UNSHARED = """\
#include <stdio.h>

static int squares[64], tickets[64];

int main(void)
{
    int next = 0, found = -1;
#pragma mc parallel for
    for (int i = 0; i < 64; i++)
        if ((squares[i] = i * i) == 49)
            printf("%d\\n", i);
#pragma mc parallel for
    for (int i = 0; i < 64; i++) {
#pragma mc atomic capture
        tickets[i] = next++;
    }
#pragma mc parallel for lastprivate(found)
    for (int i = 0; i < 64; i++)
        if (squares[i] < 30)
            found = i;
#pragma mc parallel for device(gpu)
    for (int i = 0; i < 64; i++)
        squares[i] += found;
    printf("%d %d\\n", next, squares[63]);
}
"""


def build(box: Sandbox, name: str) -> None:
    box.run("cc", "-x", "c", PROGRAMS / name, "-o", "serial", "-lm")
    box.mesicc(PROGRAMS / name, "-o", "shared", "-lm")


def device_sets(box: Sandbox) -> list[tuple[str, Env]]:
    """Values of MC_DEVICE, each with cuts that move at every launch."""
    both = {"MC_SHARES": "1+1,5+1,0+1,1+7,1+0"}
    found = [(f"{box.device}+cpu", both)]
    if box.device == "opencl":
        three = {"MC_SHARES": "1+1+1,1+0+4,6+1+1,2+3+0"}
        found += [("opencl:1+opencl:0", TWO_POCLS | both)]
        found += [("opencl:0+cpu+opencl:1", TWO_POCLS | three)]
    return found


def run(box: Sandbox, device: str, env: Env, *args: str) -> Profile:
    output, profile = box.profiled(device, "./shared", *args, env=env)
    check_output(f"on {device} with {env}", box.run("./serial", *args).stdout, output)
    return profile


def test_parts_are_merged(box: Sandbox) -> None:
    build(box, "merged_updates.mc")
    for device, env in device_sets(box):
        run(box, device, env)
        even = env | {"MC_SHARES": "+".join("1" for _ in device.split("+"))}
        profile = run(box, device, even)
        expect_equal(profile["device"], device, "the device")
        for line in {loop["line"] for loop in profile["loops"]}:
            entries = [loop for loop in profile["loops"] if loop["line"] == line]
            ran_on = sorted(loop["device"] for loop in entries)
            expect_equal(ran_on, sorted(device.split("+")), f"where line {line} ran")
            expect_equal(round(sum(loop["share"] for loop in entries), 4), 1, "the shares' sum")
        refused = run(box, device, even | {"MC_DEVICE_MEM": "16"})
        expect(any("reason" in loop for loop in refused["loops"]), "the host took over no part")


def test_steps_exchange_only_halos(box: Sandbox) -> None:
    build(box, "halos.mc")
    for device, env in device_sets(box):
        run(box, device, env, "7")
        run(box, device, env | {"MC_DEVICE_MEM": "48K"}, "2")
        run(box, device, {key: env[key] for key in env if key != "MC_SHARES"}, "30")
    device = f"{box.device}+cpu"
    few, many = (run(box, device, {"MC_SHARES": "2+1"}, steps) for steps in ("4", "14"))
    for key in ("to_device_bytes", "to_host_bytes"):
        rows = (many[key] - few[key]) / 10 / ROW_BYTES
        expect(0 < rows <= 4, f"each step adds {rows} rows to {key}")


def test_some_loops_stay_on_one_device(box: Sandbox) -> None:
    box.mesicc(box.write("alone.mc", UNSHARED), "-o", "alone")
    output, profile = box.profiled(f"cpu+{box.device}", "./alone", env={"MC_SHARES": "3+1"})
    expect_equal(output, "7\n64 3974\n", "the output")
    expect_equal([loop["device"] for loop in profile["loops"]], [box.device] * 4, "the devices")
    for loop, why in zip(profile["loops"], ["prints", "'next' is updated", "last iteration"]):
        expect_text(loop["unshared"], why)

    for device, shares, complaint in [
        ("cpu+", "", "expected a device on each side of '+'"),
        ("cpu+gpu", "", "expected cuda, opencl or cpu"),
        ("opencl+cpu+opencl:0", "", "names opencl:0 twice"),
        (f"cpu+{box.device}:99", "", f"{box.device}:99 is not available"),
        *[(f"cpu+{box.device}", bad, "expected 2 whole numbers")
          for bad in ("1", "0+0", "1+1,", "1+-1", "0.5+0.5", "1+1+1")],
    ]:
        result = box.attempt("./alone", env={"MC_DEVICE": device, "MC_SHARES": shares})
        expect_equal((result.returncode, result.stdout), (1, ""), f"the end of {device} {shares}")
        expect_text(result.stderr, complaint)
