"""mesicc works from each form in which people get it, with its sources gone."""

import re
import shutil
from pathlib import Path

from command.common import SQUARES, expect_runs
from harness.sandbox import ROOT, Sandbox, expect, expect_equal, expect_text, require, target_option


def make(box: Sandbox, folder: str | Path, *words: str) -> None:
    box.run("make", "-C", folder, "-j2", "CFLAGS=-O0", "WARNINGS=", *words)


def test_the_tarball_the_debian_package_and_a_clone(box: Sandbox) -> None:
    for tool in ("flex", "bison", "git", "dpkg-shlibdeps"):
        require(tool)
    make(box, ROOT, "dist", f"BUILD={box.folder}")
    [tarball] = box.folder.glob("mesicc-*.tar.gz")
    release = tarball.name.removesuffix(".tar.gz")
    box.run("tar", "-xf", tarball)

    git = ["git", "-C", release, "-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    for words in (["init"], ["add", "."], ["commit", "--no-gpg-sign", "-m", "All"]):
        box.run(*git, *words)
    box.run("git", "clone", (box.folder / release).as_uri(), "my clone")
    shutil.rmtree(box.folder / release / ".git")

    # Both hold the same files, so one compilation serves both.
    box.run("diff", "--recursive", "--exclude=.git", release, "my clone")
    make(box, "my clone", "install", f"PREFIX={box.folder}/from clone")
    shutil.copytree(box.folder / "my clone/build", box.folder / release / "build")
    make(box, release, "install", "deb", "dist", f"PREFIX={box.folder}/from tarball")
    again = box.folder / release / "build" / tarball.name
    expect(again.read_bytes() == tarball.read_bytes(), "the release makes another tarball")
    [package] = (box.folder / release / "build").glob("*.deb")
    box.run("dpkg-deb", "--extract", package, "root")
    depends = box.run("dpkg-deb", "--field", package, "Depends").stdout
    expect(re.search(r"libisl.*, gcc, libc6-dev", depends), f"it depends on {depends}")
    for folder in ("my clone", release):
        shutil.rmtree(box.folder / folder)

    for prefix in ("from clone", "from tarball", "root/usr"):
        sample = f"{prefix}/share/doc/mesicc/samples/saxpy.mc"
        box.run(f"{prefix}/bin/mesicc", target_option([box.device]), sample)
        expect_runs(box, "a.out", "y[7] = 15 and y[999999] = 199\n")


def test_an_installed_tree_can_be_moved_and_removed(box: Sandbox) -> None:
    stage = box.folder / "it's staged"
    words = ["--old-file=all", f"BUILD={box.settings.mesicc.parent}", f"DESTDIR={stage}"]
    make(box, ROOT, *words, "install", "PREFIX=/opt/mc")
    (stage / "opt/mc").rename(stage / "new home")
    (box.folder / "link").symlink_to(stage / "new home/bin/mesicc")
    box.write("prog.mc", "#include <mc.h>\n" + SQUARES)
    box.run("./link", target_option([box.device]), "prog.mc")
    expect_runs(box, "a.out")
    box.run("cc", "-std=c99", "-pedantic-errors", f"-I{stage}/new home/include", "-xc", "prog.mc")

    shutil.copy(stage / "new home/bin/mesicc", box.folder / "alone")
    expect_text(box.attempt("./alone", "prog.mc").stderr, "cannot find lib/mesicc/libmc.a")
    make(box, ROOT, *words, "uninstall", "PREFIX=/new home")
    expect_equal(box.files(stage.name), {}, "what is left")


def test_the_man_page_names_every_option(box: Sandbox) -> None:
    page = (ROOT / "docs/mesicc.1").read_text().replace("\\-", "-")
    for name in re.findall(r"--[a-z-]+|\bMC_[A-Z_]+", box.mesicc("--help").stdout):
        expect(name in page, f"{name} is not in the man page")
