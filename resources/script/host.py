"""Calls the functions of experiments' scripts for Clyde. Messages are framed JSON, and arrays are .npy files in memory."""

from __future__ import annotations

import importlib
import io
import json
import linecache
import os
import random
import sys
import traceback
import types
from collections.abc import Callable, Iterator, Mapping, MutableMapping
from typing import Any

LIBRARY_FOLDERS = ("/proc/", "/sys/", "/dev/", "/etc/", "/usr/", sys.prefix + "/", sys.base_prefix + "/")


class Channel:
    """Takes over standard input and output, so that nothing else can reach the stream."""

    def __init__(self) -> None:
        self.incoming = os.fdopen(os.dup(0), "rb")
        self.outgoing = os.fdopen(os.dup(1), "wb")
        self.process = os.getpid()
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(2, 1)

    def receive(self) -> Any:
        size = self.incoming.read(8)
        return json.loads(self.incoming.read(int.from_bytes(size, "little"))) if size else os._exit(0)

    def send(self, **message: object) -> None:
        payload = json.dumps(message, ensure_ascii=False).encode(errors="replace")
        if os.getpid() == self.process:
            self.outgoing.write(len(payload).to_bytes(8, "little") + payload)
            self.outgoing.flush()


class Output(io.TextIOBase):
    encoding = "utf-8"

    def __init__(self, channel: Channel) -> None:
        self.channel = channel
        self.is_muted = False

    def write(self, text: str) -> int:
        if not self.is_muted:
            self.channel.send(printed=text)
        return len(text)

    def fileno(self) -> int:
        return 2


class Watched(dict[str, Any]):
    """A dict that fetches each value when it is first wanted, and notes which names were asked about."""

    def __init__(self, names: list[str], fetch: Callable[[str], object]) -> None:
        super().__init__(dict.fromkeys(names))
        self.unfetched = set(names)
        self.fetch = fetch
        self.asked: set[str] = set()
        self.was_listed = False

    def __contains__(self, name: object) -> bool:
        self.asked.add(str(name))
        return super().__contains__(name)

    def __getitem__(self, name: str) -> Any:
        if name in self and name in self.unfetched:
            self[name] = self.fetch(name)
        return super().__getitem__(name)

    def __setitem__(self, name: str, value: object) -> None:
        self.unfetched.discard(name)
        super().__setitem__(name, value)

    def __iter__(self) -> Iterator[str]:
        self.was_listed = True
        return super().__iter__()

    def __len__(self) -> int:
        self.was_listed = True
        return super().__len__()

    def copy(self) -> dict[str, Any]:
        return {name: self[name] for name in self}

    def __repr__(self) -> str:
        return repr(self.copy())


# The methods of dict itself would pass the ones above by.
for method in ("get", "keys", "items", "values", "pop", "popitem", "setdefault", "update", "_MutableMapping__marker"):
    setattr(Watched, method, getattr(MutableMapping, method))


class ScriptError(Exception):
    def __init__(self, message: str, line: int = 0, advice: str = "") -> None:
        super().__init__(message)
        self.line = line
        self.advice = advice


def stamp_of(path: str) -> tuple[int, int] | None:
    status = os.stat(path) if os.path.exists(path) else None
    return (status.st_mtime_ns, status.st_size) if status else None


class Host:
    def __init__(self, channel: Channel) -> None:
        self.channel = channel
        self.output = sys.stdout = sys.stderr = Output(channel)
        self.numpy = importlib.import_module("numpy")
        self.new_generator = self.numpy.random.default_rng
        self.module = types.ModuleType("script")
        self.source: list[object] = []
        self.folder = "/"
        self.load_stamps: dict[str, tuple[int, int] | None] = {}
        self.files: set[str] = set()
        self.last_inputs: tuple[Watched, dict[str, str], set[str]] | None = None
        self.results: list[io.BufferedWriter] = []
        sys.dont_write_bytecode = True
        sys.addaudithook(self.note_file)

    def is_users(self, path: str) -> bool:
        if "-packages/" in path or "__pycache__" in path:
            return False
        return path.startswith(self.folder + "/") or not path.startswith(LIBRARY_FOLDERS)

    def note_file(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open" and not isinstance(arguments[0], int) and not arguments[2] & os.O_WRONLY:
            path = os.path.abspath(os.fsdecode(arguments[0]))
            if self.is_users(path):
                self.files.add(path)

    def own_modules(self) -> dict[str, str]:
        files = {name: getattr(module, "__dict__", {}).get("__file__") for name, module in list(sys.modules.items())}
        return {
            name: file
            for name, file in files.items()
            if isinstance(file, str) and file.startswith(self.folder + "/") and self.is_users(file)
        }

    def seed(self, seed: int) -> None:
        """Makes generators that the script gives no seed the same in every run."""
        random.seed(seed)
        self.numpy.random.seed(seed % 2**32)
        seeds = self.numpy.random.SeedSequence(seed)
        self.numpy.random.default_rng = lambda seed=None: self.new_generator(
            seeds.spawn(1)[0] if seed is None else seed
        )

    def load(self, request: dict[str, Any]) -> None:
        path, text = request["path"], request["text"]
        source = [path, text, request["seed"]]
        if source == self.source and all(stamp_of(file) == stamp for file, stamp in self.load_stamps.items()):
            return
        self.source, self.last_inputs = [], None
        for name in self.own_modules():
            del sys.modules[name]
        importlib.invalidate_caches()
        self.folder = os.path.dirname(path)
        os.chdir(self.folder if os.path.isdir(self.folder) else "/")
        sys.argv = [path]
        linecache.cache[path] = (len(text), None, text.splitlines(keepends=True), path)
        self.module = sys.modules["clyde_script"] = types.ModuleType("clyde_script")
        self.module.__file__ = path
        self.files = set()
        self.seed(request["seed"])
        exec(compile(text, path, "exec"), self.module.__dict__)
        self.source = source
        self.load_stamps = {file: stamp_of(file) for file in self.files}

    def call(self, name: str, request: dict[str, Any], *more: Watched) -> tuple[Mapping[object, object], Watched]:
        function = getattr(self.module, name, None)
        signature = "inputs(params)" if name == "inputs" else "expected(params, inputs)"
        if not callable(function):
            raise ScriptError(f"the script has no function '{name}'", advice=f"Define {signature} to return a dict.")
        texts = request["params"]
        params = Watched(
            list(texts), lambda name: int(texts[name]) if texts[name].lstrip("-").isdigit() else float(texts[name])
        )
        line = function.__code__.co_firstlineno if hasattr(function, "__code__") else 0
        self.seed(request["seed"] + len(more))
        try:
            result = function(params, *more)
        except TypeError as error:
            if error.__traceback__ and error.__traceback__.tb_next is None:
                raise ScriptError(str(error), line, f"Clyde calls it as {signature}.") from None
            raise
        if not isinstance(result, Mapping):
            advice = 'Return the arrays by the names of their buffers, as in {"x": x}.'
            raise ScriptError(f"{name}() returned {type(result).__name__}, not a dict", line, advice)
        if name == "inputs":
            self.last_inputs = (params, texts, set(self.files))
        return result, params

    def repeat_inputs(self, request: dict[str, Any]) -> tuple[Watched, set[str]]:
        """expected() may use what inputs() left in a global, so that must have run last with the same params."""
        last = self.last_inputs
        if not last or any(last[1].get(name) != request["params"].get(name) for name in last[0].asked):
            self.output.is_muted = True
            self.call("inputs", request)
            self.output.is_muted = False
        assert self.last_inputs
        return self.last_inputs[0], self.last_inputs[2]

    def fetch_input(self, name: str) -> object:
        self.channel.send(need=name)
        return self.numpy.asarray(self.numpy.load(self.channel.receive(), mmap_mode="c", allow_pickle=True))

    def share(self, value: object) -> object:
        """Gives the descriptor and size of a file in memory, or what is wrong."""
        try:
            array = self.numpy.asarray(value)
        except ValueError as error:
            return str(error)
        if array.dtype.hasobject:
            return f"it is a {type(value).__name__}, not an array of numbers"
        file = open(os.memfd_create("clyde"), "wb")
        self.results.append(file)
        self.numpy.lib.format.write_array(file, array)
        file.flush()
        return [file.fileno(), file.tell()]

    def answer(self, request: dict[str, Any]) -> None:
        self.load(request)
        self.files = set()
        inputs = Watched(request["buffers"], self.fetch_input)
        used = []
        if request["function"] == "expected" and request["follows_inputs"]:
            params, files = self.repeat_inputs(request)
            used.append(params)
            self.files |= files
        result, params = self.call(
            request["function"], request, *([inputs] if request["function"] == "expected" else [])
        )
        used.append(params)
        arrays = {str(name): self.share(result[name]) for name in result}
        for file in set(self.own_modules().values()) - {request["path"]}:
            self.load_stamps.setdefault(file, stamp_of(file))
        self.channel.send(
            arrays=arrays,
            params=sorted(name for params in used for name in params.asked),
            inputs=sorted(inputs.asked),
            lists_names=any(names.was_listed for names in [*used, inputs]),
            files=sorted(self.files | set(self.load_stamps)),
        )

    def complain(self, error: BaseException, path: str) -> None:
        if isinstance(error, ScriptError):
            return self.channel.send(error=str(error), line=error.line, advice=error.advice)
        frames = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename != "<string>"]
        line = next((frame.lineno for frame in reversed(frames) if frame.filename == path), 0)
        message = str(error)
        if isinstance(error, SyntaxError) and error.filename == path:
            line, message = error.lineno, error.msg
        advice = ""
        if isinstance(error, ModuleNotFoundError):
            advice = f"Install it for {sys.executable}, or set CLYDE_PYTHON to a Python that has it."
        elif len(frames) > 1:
            advice = "".join(traceback.format_list(frames[-8:])).rstrip()
        self.channel.send(error=f"{type(error).__name__}: {message}".rstrip(": "), line=line or 0, advice=advice)

    def serve(self, request: dict[str, Any]) -> None:
        while self.results:
            self.results.pop().close()
        self.output.is_muted = False
        try:
            self.answer(request)
        except BaseException as error:
            self.last_inputs = None
            self.complain(error, request["path"])


def main() -> None:
    channel = Channel()
    try:
        host = Host(channel)
    except ImportError as error:
        channel.receive()
        advice = "Install NumPy (python3-numpy in Debian), or set CLYDE_PYTHON to a Python that has it."
        return channel.send(error=f"{sys.executable} cannot import NumPy: {error}", line=0, advice=advice)
    while True:
        host.serve(channel.receive())


main()
