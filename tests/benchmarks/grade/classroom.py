"""Times `clyde grade` on a class of different submissions, with empty caches. Usage: classroom.py CLYDE [COUNT]"""

import json
import os
import re
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

LESSONS = Path(__file__).resolve().parents[3] / "resources" / "lessons"
COUNT = int(sys.argv[2]) if len(sys.argv) > 2 else 200
# Seven answers in ten are right. The rest have a wrong value, an overrun or a build error.
MISTAKES = {7: ("tile[me + 1]", "tile[me]"), 8: ("if (i < n)", ""), 9: ("int me", "int mine")}


def write_class(folder: Path, solution: str) -> int:
    """Each text compiles to different code, so that no cache helps. Returns how many are right."""
    folder.mkdir()
    for number in range(COUNT):
        right, wrong = MISTAKES.get(number % 10, ("", ""))
        text = solution.replace(right, wrong).replace("{\n", f"{{\n    if (n == {-1 - number}) return;\n", 1)
        (folder / f"{number:04}.cl").write_text(text)
    return sum(number % 10 not in MISTAKES for number in range(COUNT))


def measure(scratch: Path, title: str, experiment: Path, right: int, *options: str) -> None:
    cache = tempfile.mkdtemp(dir=scratch)
    command = [sys.argv[1], "grade", str(experiment), str(scratch / "class"), *options, "--json"]
    command += ["--timeout", "0"]  # a busy machine must slow the marks down, not change them
    environment = {**os.environ, "XDG_CACHE_HOME": cache, "POCL_CACHE_DIR": cache}
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    start = time.perf_counter()
    result = subprocess.run(command, capture_output=True, text=True, check=False, env=environment)
    elapsed = time.perf_counter() - start
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    if (passed := json.loads(result.stdout)["passed"]) != right:
        sys.exit(f"{passed} passed, but {right} are right")
    processor = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    print(f"  {title:52} {elapsed:6.1f} s ({processor:.1f} s of processor time)", flush=True)


with tempfile.TemporaryDirectory() as name:
    scratch = Path(name)
    lesson = LESSONS / "06-local-memory"
    right = write_class(scratch / "class", (lesson / "solution.cl").read_text())
    text = (lesson / "lesson.toml").read_text()
    for file in ("starter.cl", "solution.cl"):
        text = text.replace(json.dumps(file), json.dumps(str(lesson / file)))
    large = scratch / "large.toml"
    large.write_text(re.sub(r"\bn = (\d+)", r"n = \g<1>01", text))  # odd, so that an overrun still shows
    plain = scratch / "plain.toml"
    plain.write_text(text.partition("[goals]")[0])
    print(f"{COUNT} submissions to {lesson.name} on {os.cpu_count()} cores")
    measure(scratch, "3 sizes, 2 seeds, Check and a budget", lesson / "lesson.toml", right)
    measure(scratch, "the same with sizes 100 times as large", large, right)
    measure(scratch, "no [goals]: one run on the CPU device", plain, right, "--device", "cpu")
