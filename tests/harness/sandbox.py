"""A private folder for one test, and ways to run commands in it."""

import json
import os
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
TIMEOUT_SECONDS = 300

Word = str | Path
Env = dict[str, str]
Profile = dict[str, Any]
Result = subprocess.CompletedProcess[str]


class Failure(Exception):
    """Why a test does not pass."""


class Skip(Exception):
    """Why a test cannot run here."""


def expect(condition: object, complaint: str) -> None:
    if not condition:
        raise Failure(complaint)


def expect_equal(actual: object, wanted: object, what: str) -> None:
    expect(actual == wanted, f"{what} is {actual!r}, not {wanted!r}")


def expect_text(text: str, wanted: str) -> None:
    expect(wanted in text, f"{wanted!r} is not in:\n{excerpt(text)}")


def excerpt(text: str) -> str:
    return "\n".join(f"    {line[:200]}" for line in text.strip().splitlines()[:20])


def require(program: str) -> str:
    path = shutil.which(program)
    if not path:
        raise Skip(f"{program} is not installed")
    return path


def target_option(devices: list[str]) -> str:
    return "--target=" + ",".join(sorted({device.partition(":")[0] for device in devices}))


@dataclass(frozen=True)
class Settings:
    mesicc: Path
    sanitized: Path | None
    devices: list[str]
    renew: bool
    shares: bool = True  # Programs also run on several devices at once,
    memory_parts: tuple[int, ...] = (4,)  # and with these fractions of their memory.


@dataclass(frozen=True)
class Sandbox:
    settings: Settings
    folder: Path

    @property
    def device(self) -> str:
        """A device with memory of its own."""
        for device in self.settings.devices:
            if device != "cpu":
                return device
        raise Skip("only the cpu device was asked for")

    def write(self, name: str, content: str | bytes) -> Path:
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def files(self, under: str = "") -> dict[str, bytes]:
        top = self.folder / under
        return {str(p.relative_to(top)): p.read_bytes() for p in top.rglob("*") if p.is_file()}

    def attempt(self, *command: Word, env: Env | None = None) -> Result:
        """Runs a command, which may fail. The caller's MC_ and make settings do not reach it."""
        inherited = {k: v for k, v in os.environ.items() if not k.startswith(("MC_", "MAKE"))}
        inherited["MC_CACHE"] = "0"  # Tests leave nothing in the user's cache.
        inherited["OMP_WAIT_POLICY"] = "passive"  # Other tests can use the cores.
        try:
            return subprocess.run(
                command,
                cwd=self.folder,
                env=inherited | (env or {}),
                stdin=subprocess.DEVNULL,
                capture_output=True,
                text=True,
                errors="replace",
                timeout=TIMEOUT_SECONDS,
            )
        except (OSError, subprocess.TimeoutExpired) as error:
            raise Failure(str(error)) from error

    def run(self, *command: Word, env: Env | None = None) -> Result:
        """Runs a command, which must succeed."""
        result = self.attempt(*command, env=env)
        where = f" on {env['MC_DEVICE']}" if env and "MC_DEVICE" in env else ""
        expect(
            result.returncode == 0,
            f"{Path(command[0]).name} exits {result.returncode}{where}:\n"
            + excerpt(result.stderr or result.stdout),
        )
        return result

    def mesicc(self, *options: Word, env: Env | None = None) -> Result:
        """Builds for the devices under test, unless the options name other targets."""
        target = target_option(self.settings.devices)
        return self.run(self.settings.mesicc, target, *options, env=env)

    def refusal(self, *options: Word, env: Env | None = None) -> str:
        """What mesicc says as it exits 1, which must leave every file as it was."""
        before = self.files()
        result = self.attempt(self.settings.mesicc, "--target=opencl", *options, env=env)
        expect(result.returncode == 1, f"exits {result.returncode}:\n{excerpt(result.stderr)}")
        expect(self.files() == before, f"files changed after an error: {sorted(self.files())}")
        return result.stderr

    def profiled(self, device: str, *command: Word, env: Env | None = None) -> tuple[str, Profile]:
        """What a built program prints on a device, and its profile."""
        path = self.folder / "profile.json"
        path.unlink(missing_ok=True)
        settings = {"MC_DEVICE": device, "MC_PROFILE": str(path)}
        output = self.run(*command, env=settings | (env or {})).stdout
        return output, json.loads(path.read_text()) if path.exists() else {"loops": []}
