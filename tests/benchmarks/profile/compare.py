#!/usr/bin/env python3
"""Holds Profile's advice against times on a GPU, for pairs of a slow kernel and its cure.

  compare.py write PAIRS.toml FOLDER        writes the experiments
  compare.py time CLYDE FOLDER >TIMES.json  times them; run this where the GPU is
  compare.py judge CLYDE FOLDER TIMES.json  profiles them, which needs no GPU, and prints the table

A pair has its `kind`, a `source` with the kernel `slow` and perhaps `cured`, `buffers` as "TYPE COUNT [random]", any
`params`, and launches `slow` and `cured` as "GLOBAL / LOCAL". The cure of transfers is to make none.
"""

import json
import subprocess
import sys
from pathlib import Path
from typing import Any


def write(pairs: Path, folder: Path) -> None:
    import tomllib  # the GPU's machine may have an older Python

    folder.mkdir(parents=True, exist_ok=True)
    for name, pair in tomllib.loads(pairs.read_text()).items():
        (folder / f"{name}.cl").write_text(pair["source"])
        (folder / f"{name}.kind").write_text(pair["kind"])
        text = f"format = 1\nsources = ['{name}.cl']\n"
        text += "".join(f"params.{key} = {value}\n" for key, value in pair.get("params", {}).items())
        for buffer, description in pair["buffers"].items():
            kind, count, *fill = description.split()
            contents = f", random = [0, {1 if kind.startswith('float') else 255}]" if fill else ""
            text += f"buffers.{buffer} = {{ type = '{kind}', shape = [{count}]{contents} }}\n"
        for side in ("slow", "cured"):
            sizes, local = pair.get(side, pair["slow"]).split("/")
            kernel = side if f"void {side}(" in pair["source"] else "slow"
            step = f"[[steps]]\nkernel = '{kernel}'\nglobal = [{sizes}]\nlocal = [{local}]\n"
            (folder / f"{name}.{side}.toml").write_text(text + step)


def ask(clyde: str, *words: object) -> Any:
    answer = json.loads(subprocess.run([clyde, *map(str, words), "--json"], capture_output=True, check=False).stdout)
    if answer["status"] != "ok":
        sys.exit(f"{words}: {answer['diagnostics']}")
    return answer


def time(clyde: str, folder: Path) -> None:
    times: dict[str, Any] = {}
    for path in sorted(folder.glob("*.toml")):
        bench = ask(clyde, "bench", path, "--device", "gpu", "--no-history", "--warm-up", 0.05, "--budget", 0.2)
        times["device"] = bench["device"]
        times[path.stem] = bench["steps"][0]["time_ns"]
        if path.stem.endswith(".slow") and (folder / path.stem).with_suffix(".kind").read_text() == "transfers":
            commands = ask(clyde, "run", path, "--device", "gpu")["commands"]
            needed = [
                one for one in commands if (one["kind"], one["name"]) != ("upload", "b") and one["kind"] != "kernel"
            ]
            times[path.stem] += sum(one["end_ns"] - one["start_ns"] for one in needed)
    json.dump(times, sys.stdout, indent=0)


def judge(clyde: str, folder: Path, times: dict[str, Any]) -> None:
    print(
        f"{times['device']}\n| Pair | Cause | First advice | Gain | Measured | Cure still gets it | Modelled µs | Measured µs |"
    )
    right = 0
    paths = sorted(folder.glob("*.kind"), key=lambda path: (path.read_text(), path.stem))
    for path in paths:
        name, kind = path.stem, path.read_text()
        slow, cured = (ask(clyde, "profile", folder / f"{name}.{side}.toml") for side in ("slow", "cured"))
        first = (slow["advice"] or [{"kind": "none", "gain": 1}])[0]
        measured = times[f"{name}.slow"] / times[f"{name}.cured"]
        remains = kind != "transfers" and any(advice["kind"] == kind for advice in cured["advice"])
        is_right = first["kind"] == kind and 1 / 3 <= first["gain"] / measured <= 3 and not remains
        right += is_right
        print(
            f"| {name} | {kind} | {first['kind']} | {first['gain']:.1f} | {measured:.1f} | {'yes' if remains else 'no'} "
            f"| {slow['model']['time_ns'] / 1e3:.0f}, {cured['model']['time_ns'] / 1e3:.0f} "
            f"| {times[f'{name}.slow'] / 1e3:.0f}, {times[f'{name}.cured'] / 1e3:.0f} |{'' if is_right else ' missed'}",
            flush=True,
        )
    print(f"{right} of {len(paths)} are right in all three ways")


if __name__ == "__main__":
    command, *words = sys.argv[1:] or ["help"]
    if command == "write":
        write(Path(words[0]), Path(words[1]))
    elif command == "time":
        time(words[0], Path(words[1]))
    elif command == "judge":
        judge(words[0], Path(words[1]), json.loads(Path(words[2]).read_text()))
    else:
        sys.exit(__doc__)
