"""What main.py needs besides PyOpenCL: a device, files, test data and checks. It is the same for every experiment."""
# mypy: disable-error-code="import-not-found"
# ruff: noqa: ANN101

import ctypes
import math
import os
import sys
from collections.abc import Callable
from pathlib import Path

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


def compute_formula(queue: cl.CommandQueue, source: str, options: str, output: np.ndarray, *inputs: object) -> None:
    """Runs one of the kernels in formulas/, which sets each element of `output` from arrays and numbers."""

    def copy_of(data: np.ndarray) -> cl.Buffer:
        return cl.Buffer(queue.context, cl.mem_flags.COPY_HOST_PTR, hostbuf=data)

    bad_indices = np.zeros(len(inputs) + 1, np.int64)
    arguments = [copy_of(output), np.int64(len(output)), copy_of(bad_indices)]
    for value in inputs:
        arguments += [copy_of(value), np.int64(len(value))] if isinstance(value, np.ndarray) else [value]
    kernel = cl.Kernel(cl.Program(queue.context, source).build(options, cache_dir=False), "clyde_formula")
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


class Check:
    """Integers must be equal. A float passes within `absolute + relative * |expected|`, or within `ulps` units in the
    last place. NaN matches only NaN.
    """

    def __init__(self, name: str, absolute: float = 0, relative: float = 0, ulps: int = 0) -> None:
        self.name, self.absolute, self.relative, self.ulps = name, absolute, relative, ulps
        self.mismatches = 0

    def compare(self, part: str, actual: np.ndarray, expected: np.ndarray) -> None:
        if actual.dtype.kind == "f":
            right = self.is_close(actual.dtype, actual.astype(np.float64), expected.astype(np.float64))
        else:
            right = actual.astype(np.longdouble) == expected.astype(np.longdouble)
        wrong = np.flatnonzero(~right)
        for index in wrong[: max(0, 10 - self.mismatches)]:
            print(f"{self.name}[{index}]{part} is {actual[index]!s}, not {expected[index]!s}")
        self.mismatches += len(wrong)

    def compare_sum(self, columns: list[np.ndarray], expected: float) -> None:
        if any(column.dtype.kind == "f" for column in columns):
            total = float(sum(column.sum(dtype=np.longdouble) for column in columns))
            precision = np.dtype(np.float32 if columns[0].dtype == np.float32 else np.float64)
            right = self.is_close(precision, np.array([total]), np.array([float(expected)]))[0]
        else:
            total = sum(column.sum(dtype=object) for column in columns)
            right = total == expected
        if not right:
            print(f"the sum of {self.name} is {total}, not {expected}")
            self.mismatches += 1

    def passed(self) -> bool:
        print(f"Check of {self.name}:", "FAILED" if self.mismatches else "passed")
        return self.mismatches == 0

    def is_close(self, dtype: np.dtype, actual: np.ndarray, expected: np.ndarray) -> np.ndarray:
        def rank(values: np.ndarray) -> np.ndarray:
            """The bits of a positive float, read as an integer, count the floats below it."""
            bits = np.abs(values).astype(dtype).view(f"i{dtype.itemsize}").astype(np.int64)
            return np.where(values < 0, -bits, bits)

        with np.errstate(invalid="ignore", over="ignore"):
            apart = (rank(np.maximum(actual, expected)) - rank(np.minimum(actual, expected))).view(np.uint64)
            near = np.abs(actual - expected) <= self.absolute + self.relative * np.abs(expected)
        same = (actual == expected) | (np.isnan(actual) & np.isnan(expected))
        return same | ((near | (apart <= np.uint64(self.ulps))) & np.isfinite(actual) & np.isfinite(expected))
