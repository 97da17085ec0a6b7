"""A message points at the user's own text, however the file was saved."""

from harness.sandbox import Sandbox, expect_equal, expect_text


def test_the_caret_is_under_the_fault(box: Sandbox) -> None:
    first = "\ufeffint größe(int x) {\treturn   x + /* größer */ lost; }"
    for ending in ["\n", "\r\n", "\r"]:
        box.write("prog.mc", first + ending + "int y =  gone;" + ending)
        wanted = [
            "prog.mc:1:51: error: 'lost' is not declared",
            "    1 | int größe(int x) {      return   x + /* größer */ lost; }",
            "      |                                                   ^",
            "prog.mc:2:10: error: 'gone' is not declared",
            "    2 | int y =  gone;",
            "      |          ^",
        ]
        expect_equal(box.refusal("-c", "prog.mc").splitlines(), wanted, "the messages")


def test_places_in_macros_headers_and_renumbered_lines(box: Sandbox) -> None:
    box.write("part.h", "int a =    in_header;\n")
    box.write(
        "prog.mc",
        '#include "part.h"\n'
        "#define ADD(x, y) (x + y + in_body)\n"
        "int b =   ADD(1,\n"
        "      in_argument)  +  after;\n"
        '#line 70 "model.txt"\n'
        "int c =      renumbered;\n",
    )
    messages = box.refusal("-c", "prog.mc")
    for wanted in [
        "part.h:1:12: error: 'in_header'",
        "prog.mc:3:11: error: 'in_body'",
        "prog.mc:4:7: error: 'in_argument'",
        "prog.mc:4:24: error: 'after'",
        "model.txt:70:14: error: 'renumbered'",
        "   70 | int c =      renumbered;",
    ]:
        expect_text(messages, wanted)


def test_absurd_nesting_is_an_error_and_not_a_crash(box: Sandbox) -> None:
    depth = 40000
    for body in [
        "return " + "(\n" * depth + "x" + ")" * depth + ";",
        "return x" + "\n+ x" * depth + ";",
        "{\n" * depth + "}" * depth,
        "if (x) x++; else\n" * 5000 + ";",
        "int " + "*" * 1000 + "p;",
    ]:
        box.write("prog.mc", f"int f(int x)\n{{\n{body}\n}}\n")
        expect_text(box.refusal("-c", "prog.mc"), "nested too deeply")
