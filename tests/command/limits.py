"""Past each limit of docs/limits.md mesicc refuses, or compiles more plainly, within caps on its
memory and its processor time."""

from harness.sandbox import Result, Sandbox, expect_equal, expect_text

CAPS = ["prlimit", f"--as={2 << 30}", "--cpu=60"]


def capped(box: Sandbox, body: str, before: str = "") -> Result:
    head = "void f(int n, float *a, float *b) {\n#pragma mc parallel for\n"
    loop = f"for (int i = 0; i < n; i++) {{\nfloat x = a[i];\n{body}\nb[i] = x;\n}}"
    box.write("large.mc", f"{before}\n{head}{loop}\n}}\n")
    options = ["--target=opencl", "--explain", "--emit=out"]
    return box.attempt(*CAPS, box.settings.mesicc, *options, "large.mc")


def test_too_much_is_refused_at_its_place(box: Sandbox) -> None:
    doubling = "".join(f"#define M{k + 1} M{k} + M{k}\n" for k in range(30))
    for body, before, message in [
        ("x = " + " + ".join(["x"] * 5000) + ";", "", "nested too deeply"),
        ("{" * 5000 + "}" * 5000, "", "nested too deeply"),
        ("float " + "*" * 300 + "p;", "", "type is nested too deeply"),
        ("", "char many[1 << 25] = {[0 ... (1 << 25) - 1] = 1};", "too many elements"),
        ("x += 1;\n" * 26000, "", "over 100000 tokens"),
        ("#pragma mc parallel for if(M30)\nfor (int j = 0; j < n; j++);", doubling, "expand"),
    ]:
        result = capped(box, body, before)
        expect_equal(result.returncode, 1, f"the status after '{message}'")
        expect_text(result.stderr, "large.mc:")
        expect_text(result.stderr, message)


def test_too_many_accesses_get_the_plain_kernel(box: Sandbox) -> None:
    result = capped(box, "".join(f"x += a[i + {k}];\n" for k in range(2100)))
    expect_equal(result.returncode, 0, "the status")
    expect_text(result.stdout, "over 2000 accesses")


def test_long_chains_in_a_subscript_are_not_followed_to_their_end(box: Sandbox) -> None:
    squares = "".join(f"int k{k + 1} = (k{k} * k{k} + i) % 1021;\n" for k in range(40))
    halvings = "k += k / 2;\n" * 40
    for body in [
        f"int k0 = i;\n{squares}x += a[k40];",
        f"unsigned k = i;\nif (i > 3) {{\n{halvings}}}\nx += a[k / 8];",
    ]:
        expect_equal(capped(box, body).returncode, 0, "the status")


def test_calls_that_multiply_stay_on_the_cpu(box: Sandbox) -> None:
    helpers = "static float h0(float x) { return x + 1; }\n" + "".join(
        f"static float h{k + 1}(float x) {{ return h{k}(x) + h{k}(x + 1); }}\n" for k in range(40)
    )
    result = capped(box, "x = h40(x);", helpers)
    expect_equal(result.returncode, 0, "the status")
    expect_text(result.stderr, "too much code to inline")
