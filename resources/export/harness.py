"""What main.py needs besides PyOpenCL: a device, files, test data and checks. It is the same for every experiment."""
# mypy: disable-error-code="import-not-found"

import ctypes
import functools
import math
import os
import sys
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyopencl as cl

# Starting and ending --------------------------------------------------------------------------------------------------


def run_and_report(run: Callable[[str], bool]) -> int:
    """Calls `run` with the first argument, in the folder of the kernels.

    Returns 0 if all is well, 1 after a failed build or check, 2 for a missing file or device, and 3 if an OpenCL call
    failed.
    """
    os.chdir(Path(__file__).resolve().parent)
    try:
        return 0 if run(sys.argv[1] if len(sys.argv) > 1 else "") else 1
    except cl.Error as error:
        print(error, file=sys.stderr)
        return 1 if error.routine in ("clBuildProgram", "clCompileProgram", "clLinkProgram") else 3
    except (OSError, LookupError) as error:
        print(error, file=sys.stderr)
        return 2


def choose_device(wanted: str, usual: str) -> cl.Device:
    """The device whose name, or whose platform's, holds `wanted`. With none wanted: `usual`, else a GPU, else any."""
    devices = [
        device
        for platform in cl.get_platforms()
        for device in platform.get_devices()
        if wanted.lower() in f"{device.name} {platform.name}".lower()
    ]
    if not devices:
        raise LookupError(f"no OpenCL device matches '{wanted}'")
    best = max(devices, key=lambda device: (device.name.startswith(usual), bool(device.type & cl.device_type.GPU)))
    print("Device:", best.name)
    return best


def find_kernel(program: cl.Program, name: str) -> cl.Kernel:
    """For a kernel named like a built-in function, which PoCL renames."""
    is_renamed = "_cl_" + name in program.get_info(cl.program_info.KERNEL_NAMES).split(";")
    return cl.Kernel(program, "_cl_" + name if is_renamed else name)


# Arithmetic -----------------------------------------------------------------------------------------------------------


def divide_up(a: int, b: int) -> int:
    return -(-a // b)


def round_up(value: int, multiple: int) -> int:
    return divide_up(value, multiple) * multiple


def remainder(a: int, b: int) -> int:
    """C's %, which has the sign of `a`."""
    return a % abs(b) if a >= 0 else -(-a % abs(b))


def nearest(value: float) -> int:
    """Halves go away from zero."""
    whole = math.trunc(value)
    return whole + math.trunc(2 * (value - whole))


# Data -----------------------------------------------------------------------------------------------------------------


def struct(size: int, *fields: tuple[str, object, int]) -> np.dtype:
    """A struct as the device lays it out. Each field has a name, a type and an offset in bytes."""
    names, formats, offsets = zip(*fields, strict=True)
    return np.dtype({"names": names, "formats": formats, "offsets": offsets, "itemsize": size})


def read_file(path: str) -> str:
    return Path(path).read_text(encoding="utf-8", errors="replace")


def read_data(path: str, data: np.ndarray) -> None:
    """The file holds the elements just as the device lays them out."""
    stored = np.fromfile(path, np.uint8)
    if stored.size != data.nbytes:
        raise OSError(f"{path} does not hold {len(data)} elements")
    data.reshape(-1).view(np.uint8)[:] = stored


# PyOpenCL 2024.3 moved this from the constructor.
create_image = getattr(cl, "create_image", cl.Image)


def make_1d_array(context: cl.Context, flags: int, form: cl.ImageFormat, width: int, layers: int) -> cl.Image:
    """PyOpenCL's own constructor gives such an image one layer only."""
    create = ctypes.CDLL("libOpenCL.so.1").clCreateImage
    create.restype = ctypes.c_void_p
    channels = (ctypes.c_uint * 2)(form.channel_order, form.channel_data_type)
    description = (ctypes.c_size_t * 9)(cl.mem_object_type.IMAGE1D_ARRAY, width, 1, 1, layers)
    handle = create(ctypes.c_void_p(context.int_ptr), ctypes.c_uint64(flags), channels, description, None, None)
    if not handle:
        raise OSError("clCreateImage failed")
    return cl.Image.from_int_ptr(handle, retain=False)


def copy_1d_image(
    queue: cl.CommandQueue, to: np.ndarray | cl.Image, source: np.ndarray | cl.Image, **box: tuple[int, int, int]
) -> None:
    """As cl.enqueue_copy, which refuses one-dimensional images."""
    name, image, data = ("Write", to, source) if isinstance(to, cl.Image) else ("Read", source, to)
    copy = getattr(ctypes.CDLL("libOpenCL.so.1"), f"clEnqueue{name}Image")
    handles = ctypes.c_void_p(queue.int_ptr), ctypes.c_void_p(image.int_ptr)
    sizes = [(ctypes.c_size_t * 3)(*box[key]) for key in ("origin", "region")]
    if copy(*handles, True, *sizes, None, None, ctypes.c_void_p(data.ctypes.data), 0, None, None) != 0:
        raise OSError(f"clEnqueue{name}Image failed")


def random_bits(key: np.ndarray, index: np.ndarray) -> np.ndarray:
    """Values of the SplitMix64 sequence that starts at `key`."""
    u64 = np.uint64
    x = key + (index + u64(1)) * u64(0x9E3779B97F4A7C15)
    x = (x ^ (x >> u64(30))) * u64(0xBF58476D1CE4E5B9)
    x = (x ^ (x >> u64(27))) * u64(0x94D049BB133111EB)
    return x ^ (x >> u64(31))


def random_fractions(key: np.ndarray, index: np.ndarray) -> np.ndarray:
    """In [0, 1), with 24 random bits."""
    u32 = np.uint32

    def mix(x: np.ndarray) -> np.ndarray:
        x = (x ^ (x >> u32(16))) * u32(0x85EBCA6B)
        x = (x ^ (x >> u32(13))) * u32(0xC2B2AE35)
        return x ^ (x >> u32(16))

    key = random_bits(key, index >> np.uint64(32))
    bits = mix(mix((index + key).astype(u32)) ^ (key >> np.uint64(32)).astype(u32))
    return (bits >> u32(8)).astype(np.float32) * np.float32(2**-24)


def scaled_bits(bits: np.ndarray, span: int) -> np.ndarray:
    """bits * span // 2**64, from products of 32-bit halves."""
    if span == 2**64:
        return bits
    shift, mask = np.uint64(32), np.uint64(0xFFFFFFFF)
    upper, lower = np.uint64(span >> 32), np.uint64(span & 0xFFFFFFFF)
    middle = (bits >> shift) * lower + ((bits & mask) * lower >> shift)
    return (bits >> shift) * upper + (middle >> shift) + ((middle & mask) + (bits & mask) * upper >> shift)


def uniform(dtype: type, low: float, high: float, key: int, column: int, count: int) -> np.ndarray:
    """The same values as Clyde makes for scalar number `column` of each element.

    Integers include `high`; floats do not.
    """
    start = random_bits(np.array([key], np.uint64), np.array([column], np.uint64))
    index = np.arange(count, dtype=np.uint64)
    if np.issubdtype(dtype, np.integer):
        offsets = scaled_bits(random_bits(start, index), int(high) - int(low) + 1)
        return (np.uint64(int(low) % 2**64) + offsets).astype(dtype)

    real = np.float64 if dtype == np.float64 else np.float32
    least = np.nextafter(real(low), real(np.inf)) if float(real(low)) < low else real(low)
    greatest = np.nextafter(real(high), real(-np.inf))
    if least > greatest:
        least = greatest = real(low)
    if real == np.float64:
        fractions = (random_bits(start, index) >> np.uint64(11)).astype(real) * 2.0**-53
    else:
        fractions = random_fractions(start, index)
    values = np.clip(real(low) * (real(1) - fractions) + real(high) * fractions, least, greatest).astype(dtype)
    if dtype == np.float16:
        first, last = np.float16(least), np.float16(greatest)
        first = np.nextafter(first, np.float16(np.inf)) if first < least else first
        last = np.nextafter(last, np.float16(-np.inf)) if last > greatest else last
        return np.clip(values, first, last) if first <= last else values
    return values


@functools.cache
def build_formula(context: cl.Context, source: str, options: str) -> cl.Kernel:
    return cl.Kernel(cl.Program(context, source).build(options, cache_dir=False), "clyde_formula")


def compute_formula(queue: cl.CommandQueue, source: str, options: str, output: np.ndarray, *inputs: object) -> None:
    """Runs one of the kernels in formulas/, which sets each element of `output` from arrays and numbers."""

    def copy_of(data: np.ndarray) -> cl.Buffer:
        return cl.Buffer(queue.context, cl.mem_flags.COPY_HOST_PTR, hostbuf=data)

    bad_indices = np.zeros(len(inputs) + 1, np.int64)
    arguments = [copy_of(output), np.int64(len(output)), copy_of(bad_indices)]
    for value in inputs:
        arguments += [copy_of(value), np.int64(len(value))] if isinstance(value, np.ndarray) else [value]
    kernel = build_formula(queue.context, source, options)
    kernel(queue, (round_up(len(output), 64),), None, *arguments).wait()
    cl.enqueue_copy(queue, output, arguments[0])
    cl.enqueue_copy(queue, bad_indices, arguments[2])
    if bad_indices.any():
        raise IndexError(f"a formula reads element {bad_indices[bad_indices != 0][0]}, which does not exist")


def show(name: str, data: np.ndarray) -> None:
    """Prints the first few scalars."""
    first = [f"{value:g}" if data.dtype.kind == "f" else value for value in data.flat[:8].tolist()]
    print(f"{name}:", *first, *(["..."] if data.size > 8 else []))


# Checks ---------------------------------------------------------------------------------------------------------------

SHARE = 1e-5
ORDINARY_SCALE = 0.1


class Tolerance(NamedTuple):
    absolute: float = 0
    relative: float = 0
    ulps: int = 0


class Watch:
    """A buffer around the step under test, and when the reference reads it.

    In a loop, the first pass counts, or the last.
    """

    def __init__(self, name: str, last_pass: bool = False) -> None:
        self.name, self.last_pass = name, last_pass
        self.at_start = self.at_end = self.as_read = b""

    def before(self, data: np.ndarray) -> None:
        self.at_start = self.noted(self.at_start, data)

    def after(self, data: np.ndarray) -> None:
        self.at_end = self.noted(self.at_end, data)

    def when_read(self, data: np.ndarray) -> None:
        self.as_read = self.noted(self.as_read, data)

    def noted(self, earlier: bytes, data: np.ndarray) -> bytes:
        return earlier if earlier and not self.last_pass else bytes(data.tobytes())

    def was_kept(self) -> bool:
        return any(self.at_start) and self.at_end == self.at_start

    def was_spoiled(self) -> bool:
        return self.at_start not in (self.at_end, self.as_read) and any(self.at_start)


def scale_of(expected: np.ndarray) -> float:
    """Values of one sign are judged by the typical one.

    Where signs differ, a value near zero may be what is left of larger terms, and has their rounding errors.
    """

    def lower_median(sizes: np.ndarray) -> float:
        return float(np.sort(sizes)[(len(sizes) - 1) // 2]) if len(sizes) else 0

    values = np.where(np.isfinite(expected), expected, 0).astype(np.float64)
    sample = values[:: len(values) // 1024 | 1]
    positive, negative = lower_median(sample[sample > 0]), lower_median(-sample[sample < 0])
    size = positive + negative if (positive > 0) != (negative > 0) else float(np.abs(values).max(initial=0))
    return max(min(positive, negative), min(size, ORDINARY_SCALE))


def are_close(dtype: np.dtype, actual: np.ndarray, expected: np.ndarray, tolerance: Tolerance) -> np.ndarray:
    def rank(values: np.ndarray) -> np.ndarray:
        """The bits of a positive float, read as an integer, count the floats below it."""
        bits = np.abs(values).astype(dtype).view(f"i{dtype.itemsize}").astype(np.int64)
        return np.where(values < 0, -bits, bits)

    with np.errstate(invalid="ignore", over="ignore"):
        apart = (rank(np.maximum(actual, expected)) - rank(np.minimum(actual, expected))).view(np.uint64)
        near = np.abs(actual - expected) <= tolerance.absolute + tolerance.relative * np.abs(expected)
    same = (actual == expected) | (np.isnan(actual) & np.isnan(expected))
    return same | ((near | (apart <= np.uint64(tolerance.ulps))) & np.isfinite(actual) & np.isfinite(expected))


class Check:
    """A float passes within `absolute + relative * |expected|`, or within `ulps` units in the last place, and an
    integer within `absolute`. NaN matches only NaN. With no tolerance given, that of floats follows the expected values.
    """

    def __init__(self, name: str, absolute: float | None = None, relative: float = 0, ulps: int = 0) -> None:
        self.name = name
        self.is_default = absolute is None
        self.given = Tolerance(absolute or 0, relative, ulps)
        self.is_computed = False  # nobody wrote the expected values down, so all NaN would prove nothing
        self.is_untouched = False  # the output is as it was at the start, which is right only if nothing was to be done
        self.columns: list[tuple[str, np.ndarray, np.ndarray]] = []
        self.failures = 0

    def rely_on(self, watch: Watch) -> None:
        if watch.was_spoiled():
            self.fail(f"the kernel under test changed {watch.name} before the reference read it")

    def compare(self, part: str, actual: np.ndarray, expected: np.ndarray) -> None:
        """Adds one scalar of each element."""
        self.columns.append((part, actual, expected))

    def require(self, holds: np.ndarray) -> None:
        """Each element must be true."""
        wrong = np.flatnonzero(holds == 0)
        for index in wrong[:10]:
            print(f"the property of {self.name} is false at i = {index}")
        self.failures += len(wrong)

    def compare_sum(self, columns: list[np.ndarray], expected: float) -> None:
        if any(column.dtype.kind == "f" for column in columns):
            total = float(sum(column.sum(dtype=np.longdouble) for column in columns))
            precision = np.dtype(np.float32 if columns[0].dtype == np.float32 else np.float64)
            size = max(abs(expected), *(float(np.abs(column.astype(np.float64)).max(initial=0)) for column in columns))
            tolerance = Tolerance(SHARE * min(size, ORDINARY_SCALE), SHARE) if self.is_default else self.given
            right = are_close(precision, np.array([total]), np.array([float(expected)]), tolerance)[0]
        else:
            total = sum(column.sum(dtype=object) for column in columns)
            right = abs(total - expected) <= self.given.absolute
        if not right:
            print(f"the sum of {self.name} is {total}, not {expected}")
            self.failures += 1

    def passed(self) -> bool:
        for (part, actual, expected), scale in zip(self.columns, self.find_scales(), strict=True):
            if not self.is_default or actual.dtype.kind != "f":
                self.judge(part, actual, expected, self.given)
            else:
                self.judge(part, actual, expected, Tolerance(SHARE * scale, SHARE))
        print(f"Check of {self.name}:", "FAILED" if self.failures else "passed")
        return self.failures == 0

    def fail(self, reason: str) -> None:
        print(f"the check of {self.name} proves nothing: {reason}")
        self.failures += 1

    def find_scales(self) -> list[float]:
        """A column of zeros takes its scale from the others."""
        scales = [scale_of(expected) for _, _, expected in self.columns]
        of_floats = [scale for scale, column in zip(scales, self.columns, strict=True) if column[2].dtype.kind == "f"]
        of_zeros = min(max(of_floats, default=0) or ORDINARY_SCALE, ORDINARY_SCALE)
        return [scale or of_zeros for scale in scales]

    def judge(self, part: str, actual: np.ndarray, expected: np.ndarray, tolerance: Tolerance) -> None:
        if actual.dtype.kind == "f":
            wide = actual.astype(np.float64), expected.astype(np.float64)
            right = are_close(actual.dtype, *wide, tolerance)
            if self.is_untouched:
                right &= are_close(actual.dtype, *wide, Tolerance(ulps=4))
        else:
            right = np.abs(actual.astype(np.longdouble) - expected.astype(np.longdouble)) <= tolerance.absolute
        wrong = np.flatnonzero(~right)
        for index in wrong[: max(0, 10 - self.failures)]:
            print(f"{self.name}[{index}]{part} is {actual[index]!s}, not {expected[index]!s}")
        self.failures += len(wrong)
        if self.is_computed and len(expected) > 0 and np.isnan(expected).all():
            self.fail(f"every expected value of {self.name}{part} is NaN")
