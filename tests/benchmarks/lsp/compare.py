#!/usr/bin/env python3
"""From an edit of a matrix product to its diagnostics: `clyde lsp` against clangd. Usage: compare.py CLYDE"""

import json
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
import tomllib
from pathlib import Path
from typing import Any

WORKLOADS = Path(__file__).resolve().parent.parent / "workloads"


def median_delay(command: list[str], kernel: Path) -> float:
    server = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
    assert server.stdin and server.stdout

    def send(**message: object) -> None:
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        server.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        server.stdin.flush()

    def receive() -> Any:
        size = int(server.stdout.readline().split(b":")[1])
        server.stdout.readline()
        return json.loads(server.stdout.read(size))

    def errors_of(version: int) -> list[str]:
        while (params := receive().get("params") or {}).get("version") != version:
            pass
        return [found["message"] for found in params["diagnostics"] if found["severity"] == 1]

    text, document = kernel.read_text(), {"uri": kernel.as_uri(), "version": 0}
    send(id=0, method="initialize", params={"capabilities": {}})
    receive()
    send(method="textDocument/didOpen", params={"textDocument": {**document, "languageId": "opencl", "text": text}})
    assert not errors_of(0)
    delays = []
    for version in range(1, 42):
        time.sleep(0.1)
        edited = f"slip{version} = 0;\n}}".join(text.rsplit("}", 1))
        start = time.perf_counter()
        # clangd would otherwise wait for more typing.
        change = {"contentChanges": [{"text": edited}], "wantDiagnostics": True}
        send(method="textDocument/didChange", params={"textDocument": {**document, "version": version}, **change})
        assert f"slip{version}" in errors_of(version)[0]
        delays.append(1000 * (time.perf_counter() - start))
    server.kill()
    return statistics.median(delays)


with tempfile.TemporaryDirectory() as scratch:
    for name in ("gemm.cl", "gemm-cpu.toml"):
        shutil.copy(WORKLOADS / name, scratch)
    defines = tomllib.loads((WORKLOADS / "gemm-cpu.toml").read_text())["defines"]
    flags = ["-xcl", "-cl-std=CL1.2", *(f"-D{name}={value}" for name, value in defines.items())]
    Path(scratch, "compile_flags.txt").write_text("\n".join(flags))
    own, peer = (median_delay(command, Path(scratch, "gemm.cl")) for command in ([sys.argv[1], "lsp"], ["clangd-19"]))
    print(f"clyde lsp {own:.1f} ms, clangd {peer:.1f} ms: {peer / own:.1f}x")
