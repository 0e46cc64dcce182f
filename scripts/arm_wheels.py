"""Checks that everything Tableside needs comes as a wheel for 64-bit Raspberry Pi OS, so that a Pi compiles nothing.

It downloads them with pip into a temporary folder and runs none of them: `python scripts/arm_wheels.py`.
"""

import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path

#: Each release's Python, and the minor version of its glibc 2.
RELEASES = {"Bookworm": ("3.11", 36), "Trixie": ("3.13", 41)}
EXTRAS = ("gpio", "mqtt")


def requirements() -> list[str]:
    project = tomllib.loads((Path(__file__).parents[1] / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    return [*project["dependencies"], *(each for extra in EXTRAS for each in project["optional-dependencies"][extra])]


def resolves(release: str, python: str, glibc: int) -> bool:
    print(f"{release} (Python {python}): downloading", flush=True)
    # pip does not widen a manylinux tag to the older ones that the same system takes.
    tags = ["manylinux2014", *(f"manylinux_2_{minor}" for minor in range(17, glibc + 1))]
    with tempfile.TemporaryDirectory() as folder:
        download = [sys.executable, "-m", "pip", "download", "--quiet", "--dest", folder, "--only-binary", ":all:"]
        target = ["--python-version", python, *(f"--platform={tag}_aarch64" for tag in tags)]
        failed = subprocess.run([*download, *target, *requirements()], check=False).returncode
        wheels = sorted(path.name for path in Path(folder).glob("*.whl"))
    print(*(f"  {wheel}" for wheel in wheels if "aarch64" in wheel), sep="\n")
    print(f"{release}: {'FAILED' if failed else f'all {len(wheels)} resolve as wheels'}")
    return not failed


if __name__ == "__main__":
    results = [resolves(release, *target) for release, target in RELEASES.items()]
    sys.exit(not all(results))
