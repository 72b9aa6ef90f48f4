// What main.cpp needs besides OpenCL: a device, files, test data and checks. It is the same for every experiment.
#pragma once

#define CL_HPP_ENABLE_EXCEPTIONS
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#define CL_HPP_TARGET_OPENCL_VERSION 120
#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl_half.h>
#include <CL/opencl.hpp>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <functional>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <vector>

#include <unistd.h>
#include <map>

#ifndef HOST_FOLDER
#define HOST_FOLDER "."
#endif

__extension__ using Int128 = __int128;

// Starting and ending ------------------------------------------------------------------------------------------------

/// Calls `run` with the first argument, in the folder of the kernels. Returns 0 if all is well, 1 after a failed build
/// or check, 2 for a missing file or device, and 3 if an OpenCL call failed.
inline int run_and_report(bool (*run)(const std::string&), int argc, char** argv)
{
    try {
        if (chdir(HOST_FOLDER) != 0)
            throw std::runtime_error("cannot enter " HOST_FOLDER);
        return run(argc > 1 ? argv[1] : "") ? 0 : 1;
    } catch (const cl::BuildError& error) {
        for (const auto& [device, log] : error.getBuildLog())
            std::fprintf(stderr, "The build failed:\n%s\n", log.c_str());
        return 1;
    } catch (const cl::Error& error) {
        std::fprintf(stderr, "%s failed with error %d\n", error.what(), error.err());
        return 3;
    } catch (const std::exception& error) {
        std::fprintf(stderr, "%s\n", error.what());
        return 2;
    }
}

/// The device whose name, or whose platform's, holds `wanted`. With none wanted: `usual`, else a GPU, else any.
inline cl::Device choose_device(const std::string& wanted, const std::string& usual)
{
    const auto same_letter = [](unsigned char a, unsigned char b) { return std::tolower(a) == std::tolower(b); };
    std::vector<cl::Platform> platforms;
    cl::Platform::get(&platforms);
    cl::Device best;
    int best_score = 0;
    for (const cl::Platform& platform : platforms) {
        std::vector<cl::Device> devices;
        platform.getDevices(CL_DEVICE_TYPE_ALL, &devices);
        for (const cl::Device& device : devices) {
            const std::string name = device.getInfo<CL_DEVICE_NAME>() + ' ' + platform.getInfo<CL_PLATFORM_NAME>();
            if (std::search(name.begin(), name.end(), wanted.begin(), wanted.end(), same_letter) == name.end())
                continue;
            const bool is_gpu = device.getInfo<CL_DEVICE_TYPE>() & CL_DEVICE_TYPE_GPU;
            const int score = name.find(usual) == 0 ? 3 : is_gpu ? 2 : 1;
            if (score > best_score) {
                best = device;
                best_score = score;
            }
        }
    }
    if (best_score == 0)
        throw std::runtime_error("no OpenCL device matches '" + wanted + "'");
    std::printf("Device: %s\n", best.getInfo<CL_DEVICE_NAME>().c_str());
    return best;
}

/// For a kernel named like a built-in function, which PoCL renames.
inline cl::Kernel find_kernel(const cl::Program& program, const std::string& name)
{
    const bool is_renamed =
        (';' + program.getInfo<CL_PROGRAM_KERNEL_NAMES>() + ';').find(";_cl_" + name + ';') != std::string::npos;
    return cl::Kernel(program, (is_renamed ? "_cl_" + name : name).c_str());
}

// Arithmetic ---------------------------------------------------------------------------------------------------------

inline std::int64_t divide_down(std::int64_t a, std::int64_t b)
{
    return a / b - (a % b != 0 && (a < 0) != (b < 0));
}

inline std::int64_t divide_up(std::int64_t a, std::int64_t b)
{
    return a / b + (a % b != 0 && (a < 0) == (b < 0));
}

inline std::int64_t round_up(std::int64_t value, std::int64_t multiple)
{
    return divide_up(value, multiple) * multiple;
}

inline std::int64_t power(std::int64_t base, std::int64_t exponent)
{
    return exponent == 0 ? 1 : base * power(base, exponent - 1);
}

inline std::int64_t nearest(double value)
{
    return std::llround(value);
}

// Data ---------------------------------------------------------------------------------------------------------------

/// OpenCL's 16-bit float, which C++ lacks.
struct Half {
    cl_half bits;
    operator float() const { return cl_half_to_float(bits); }
};

template <int Width>
struct Halves {
    Half s[Width];
};

inline Half to_half(double value, cl_half_rounding_mode mode = CL_HALF_RTE)
{
    return {cl_half_from_double(value, mode)};
}

template <typename T>
std::size_t size_in_bytes(const std::vector<T>& data)
{
    return data.size() * sizeof(T);
}

inline std::string read_file(const std::string& path)
{
    std::FILE* file = std::fopen(path.c_str(), "rb");
    if (file == nullptr)
        throw std::runtime_error("cannot read " + path);
    std::string bytes;
    char block[1 << 16];
    while (const std::size_t size = std::fread(block, 1, sizeof block, file))
        bytes.append(block, size);
    std::fclose(file);
    return bytes;
}

/// The file holds the elements just as the device lays them out.
template <typename T>
void read_data(const std::string& path, std::vector<T>& data)
{
    const std::string bytes = read_file(path);
    if (bytes.size() != size_in_bytes(data))
        throw std::runtime_error(path + " does not hold " + std::to_string(data.size()) + " elements");
    std::memcpy(data.data(), bytes.data(), bytes.size());
}

/// Value `index` of the SplitMix64 sequence that starts at `key`.
inline std::uint64_t random_bits(std::uint64_t key, std::uint64_t index)
{
    std::uint64_t x = key + (index + 1) * 0x9e3779b97f4a7c15;
    x = (x ^ (x >> 30)) * 0xbf58476d1ce4e5b9;
    x = (x ^ (x >> 27)) * 0x94d049bb133111eb;
    return x ^ (x >> 31);
}

/// In [0, 1), with 24 random bits.
inline float random_fraction(std::uint64_t key, std::uint64_t index)
{
    const auto mix = [](std::uint32_t x) {
        x = (x ^ (x >> 16)) * 0x85ebca6b;
        x = (x ^ (x >> 13)) * 0xc2b2ae35;
        return x ^ (x >> 16);
    };
    key = random_bits(key, index >> 32);
    return float(mix(mix(std::uint32_t(index + key)) ^ std::uint32_t(key >> 32)) >> 8) * 0x1p-24f;
}

/// The value that Clyde makes for scalar number `column` of element `index`. Integers include `high`; floats do not.
template <typename T, typename Low, typename High>
T uniform(Low low, High high, std::uint64_t key, int column, std::uint64_t index)
{
    key = random_bits(key, column);
    if constexpr (std::is_integral_v<T>) {
        __extension__ const unsigned __int128 bits = random_bits(key, index);
        return T(std::uint64_t(low) + (bits * (std::uint64_t(high) - std::uint64_t(low)) + bits) / (Int128(1) << 64));
    } else {
        using Real = std::conditional_t<std::is_same_v<T, double>, double, float>;
        const Real from = Real(low), to = Real(high);
        Real least = from < double(low) ? std::nextafter(from, Real(INFINITY)) : from;
        Real greatest = std::nextafter(to, -Real(INFINITY));
        if (least > greatest)
            least = greatest = from;
        const Real fraction =
            sizeof(Real) == 8 ? double(random_bits(key, index) >> 11) * 0x1p-53 : random_fraction(key, index);
        const Real value = std::clamp(from * (1 - fraction) + to * fraction, least, greatest);
        if constexpr (std::is_same_v<T, Half>) {
            const float first = to_half(least, CL_HALF_RTP), last = to_half(greatest, CL_HALF_RTN);
            return to_half(first <= last ? std::clamp(value, first, last) : value);
        } else {
            return value;
        }
    }
}

/// Runs one of the kernels in formulas/, which sets each element of `output` from vectors and numbers.
template <typename T, typename... Inputs>
void compute_formula(const cl::CommandQueue& queue, const std::string& source, const std::string& options,
                     std::vector<T>& output, const Inputs&... inputs)
{
    const cl::Context context = queue.getInfo<CL_QUEUE_CONTEXT>();
    static auto& programs = *new std::map<std::string, cl::Program>; // a loop may ask again and again
    const auto [known, is_new] = programs.try_emplace(options + source, context, source);
    cl::Program& program = known->second;
    if (is_new)
        program.build(options.c_str());
    cl::Kernel kernel(program, "clyde_formula");

    std::vector<cl::Buffer> buffers;
    cl_uint position = 0;
    const auto pass_buffer = [&](const auto& data) {
        buffers.emplace_back(context, CL_MEM_COPY_HOST_PTR, size_in_bytes(data), (void*)data.data());
        kernel.setArg(position++, buffers.back());
    };
    const auto pass = [&](const auto& input) {
        if constexpr (std::is_arithmetic_v<std::decay_t<decltype(input)>>) {
            kernel.setArg(position++, input);
        } else {
            pass_buffer(input);
            kernel.setArg(position++, cl_long(input.size()));
        }
    };
    std::vector<cl_long> bad_indices(sizeof...(inputs) + 1);
    pass(output);
    pass_buffer(bad_indices);
    (pass(inputs), ...);

    queue.enqueueNDRangeKernel(kernel, cl::NullRange, cl::NDRange(round_up(output.size(), 64)));
    queue.finish();
    queue.enqueueReadBuffer(buffers[0], CL_TRUE, 0, size_in_bytes(output), output.data());
    queue.enqueueReadBuffer(buffers[1], CL_TRUE, 0, size_in_bytes(bad_indices), bad_indices.data());
    for (const cl_long index : bad_indices)
        if (index != 0)
            throw std::runtime_error("a formula reads element " + std::to_string(index) + ", which does not exist");
}

/// Prints the first few scalars.
template <typename Scalar, typename T>
void show(const char* name, const std::vector<T>& data)
{
    const std::size_t count = size_in_bytes(data) / sizeof(Scalar);
    Scalar first[8];
    std::memcpy(first, data.data(), std::min(sizeof first, size_in_bytes(data)));
    std::printf("%s:", name);
    for (std::size_t i = 0; i < std::min<std::size_t>(count, 8); ++i)
        std::printf(std::is_integral_v<Scalar> ? " %.0Lf" : " %Lg", (long double)first[i]);
    std::puts(count > 8 ? " ..." : "");
}

// Checks -------------------------------------------------------------------------------------------------------------

template <typename T>
std::string bytes_of(const std::vector<T>& data)
{
    return std::string(reinterpret_cast<const char*>(data.data()), size_in_bytes(data));
}

/// A buffer around the step under test, and when the reference reads it. In a loop, the first pass counts, or the last.
class Watch {
public:
    explicit Watch(const char* name, bool last_pass = false) : name(name), last_pass(last_pass) {}

    template <typename T>
    void before(const std::vector<T>& data)
    {
        note(at_start, data);
    }

    template <typename T>
    void after(const std::vector<T>& data)
    {
        note(at_end, data);
    }

    template <typename T>
    void when_read(const std::vector<T>& data)
    {
        note(as_read, data);
    }

    bool was_kept() const { return held_data() && at_end == at_start; }
    bool was_spoiled() const { return held_data() && at_end != at_start && as_read != at_start; }

    const char* const name;

private:
    template <typename T>
    void note(std::string& bytes, const std::vector<T>& data)
    {
        if (bytes.empty() || last_pass)
            bytes = bytes_of(data);
    }

    bool held_data() const { return at_start.find_first_not_of('\0') != std::string::npos; }

    bool last_pass;
    std::string at_start, at_end, as_read;
};

template <typename Actual, typename Expected>
std::pair<Actual, Expected> pair_of(Actual actual, Expected expected)
{
    return {actual, expected};
}

/// A float passes within `absolute + relative * |expected|`, or within `ulps` units in the last place, and an integer
/// within `absolute`. NaN matches only NaN. With no tolerance given, that of floats follows the expected values.
class Check {
public:
    explicit Check(const char* name) : name(name) {}
    Check(const char* name, double absolute, double relative, std::uint64_t ulps = 0)
        : name(name), is_default(false), given{absolute, relative, ulps}
    {
    }

    bool is_computed = false;  ///< nobody wrote the expected values down, so all NaN would prove nothing
    bool is_untouched = false; ///< the output is as it was at the start, which is right only if nothing was to be done

    void rely_on(const Watch& input)
    {
        if (input.was_spoiled())
            fail(std::string("the kernel under test changed ") + input.name + " before the reference read it");
    }

    /// Adds one scalar of each element. `pair_at(i)` gives its value and the expected one.
    template <typename PairAt>
    void compare(const char* part, std::size_t count, PairAt pair_at)
    {
        using T = decltype(pair_at(0).first);
        const auto widened = [pair_at](std::size_t i) {
            const auto pair = pair_at(i);
            return Values(pair.first, pair.second);
        };
        columns.push_back({part, count, widened, matches<T>, sizeof(T) == 8 || std::is_integral_v<T> ? 20 : 9,
                           std::is_integral_v<T>, std::is_integral_v<decltype(pair_at(0).second)>});
    }

    /// Each element must be true.
    void require(const std::vector<cl_uchar>& holds)
    {
        for (std::size_t i = 0; i < holds.size(); ++i)
            if (!holds[i] && ++failures <= 10)
                std::printf("the property of %s is false at i = %zu\n", name, i);
    }

    template <typename T>
    void add_term(T term)
    {
        if constexpr (std::is_integral_v<T>) {
            whole_sum += term;
        } else {
            real_sum += term;
            is_whole = false;
        }
        largest_term = std::max(largest_term, std::fabs(double(term)));
    }

    /// `Precision` is the type whose last place counts.
    template <typename Precision, typename Expected>
    void compare_sum(Expected expected)
    {
        const long double sum = real_sum + (long double)whole_sum;
        const double scale = std::min(std::max(std::fabs(double(expected)), largest_term), ordinary_scale);
        const Tolerance tolerance = is_default && !is_whole ? Tolerance{share * scale, share, 0} : given;
        if ((is_whole ? matches<cl_long> : matches<Precision>)(sum, expected, tolerance))
            return;
        ++failures;
        std::printf("the sum of %s is %.17Lg, not %.17Lg\n", name, sum, (long double)expected);
    }

    bool passed()
    {
        const std::vector<double> scales = is_default ? find_scales() : std::vector<double>();
        for (std::size_t i = 0; i < columns.size(); ++i) {
            if (!is_default || columns[i].is_integer)
                judge(columns[i], given);
            else
                judge(columns[i], Tolerance{share * scales[i], share, 0});
        }
        std::printf("Check of %s: %s\n", name, failures == 0 ? "passed" : "FAILED");
        return failures == 0;
    }

private:
    static constexpr double share = 1e-5;
    static constexpr double ordinary_scale = 0.1;

    struct Tolerance {
        double absolute;
        double relative;
        std::uint64_t ulps;
    };

    using Values = std::pair<long double, long double>;

    struct Column {
        const char* part;
        std::size_t count;
        std::function<Values(std::size_t)> at;
        bool (*matches)(long double, long double, const Tolerance&);
        int digits;
        bool is_integer;
        bool expects_integer;
    };

    void fail(const std::string& reason)
    {
        ++failures;
        std::printf("the check of %s proves nothing: %s\n", name, reason.c_str());
    }

    void judge(const Column& column, const Tolerance& tolerance)
    {
        bool expects_only_nan = column.count > 0;
        for (std::size_t i = 0; i < column.count; ++i) {
            const auto [actual, expected] = column.at(i);
            expects_only_nan = expects_only_nan && std::isnan(expected);
            const bool is_right = column.matches(actual, expected, tolerance) &&
                                  (!is_untouched || column.matches(actual, expected, {0, 0, 4}));
            if (!is_right && ++failures <= 10)
                std::printf("%s[%zu]%s is %.*Lg, not %.*Lg\n", name, i, column.part, column.digits, actual,
                            column.digits, expected);
        }
        if (is_computed && expects_only_nan)
            fail(std::string("every expected value of ") + name + column.part + " is NaN");
    }

    static double lower_median(std::vector<double>& values)
    {
        std::sort(values.begin(), values.end());
        return values.empty() ? 0 : values[(values.size() - 1) / 2];
    }

    /// Values of one sign are judged by the typical one. Where signs differ, a value near zero may be what is left of
    /// larger terms, and has their rounding errors.
    static double scale_of(const Column& column)
    {
        std::vector<double> above, below;
        double largest = 0;
        const std::size_t stride = column.count / 1024 | 1;
        for (std::size_t i = 0; i < column.count; ++i) {
            const double value = double(column.at(i).second);
            if (value == 0 || !std::isfinite(value))
                continue;
            largest = std::max(largest, std::fabs(value));
            if (i % stride == 0)
                (value > 0 ? above : below).push_back(std::fabs(value));
        }
        const double positive = lower_median(above), negative = lower_median(below);
        const double size = above.empty() != below.empty() ? positive + negative : largest;
        return std::max(std::min(positive, negative), std::min(size, ordinary_scale));
    }

    /// A column of zeros takes its scale from the others.
    std::vector<double> find_scales() const
    {
        std::vector<double> scales;
        double widest = 0;
        for (const Column& column : columns) {
            scales.push_back(scale_of(column));
            widest = std::max(widest, column.expects_integer ? 0 : scales.back());
        }
        std::replace(scales.begin(), scales.end(), 0.0, widest > 0 ? std::min(widest, ordinary_scale) : ordinary_scale);
        return scales;
    }

    template <typename T>
    static bool matches(long double wide_actual, long double wide_expected, const Tolerance& tolerance)
    {
        if constexpr (std::is_integral_v<T>) {
            return std::fabs(wide_actual - wide_expected) <= tolerance.absolute;
        } else {
            const double actual = double(wide_actual), expected = double(wide_expected);
            if (!std::isfinite(actual) || !std::isfinite(expected))
                return actual == expected || (std::isnan(actual) && std::isnan(expected));
            const Int128 apart = rank<T>(std::max(actual, expected)) - rank<T>(std::min(actual, expected));
            return std::fabs(actual - expected) <= tolerance.absolute + tolerance.relative * std::fabs(expected) ||
                   apart <= tolerance.ulps;
        }
    }

    /// The bits of a positive float, read as an integer, count the floats below it.
    template <typename T>
    static Int128 rank(double value)
    {
        std::uint64_t bits = 0;
        if constexpr (std::is_same_v<T, Half>) {
            bits = to_half(std::fabs(value)).bits;
        } else {
            const T size = T(std::fabs(value));
            std::memcpy(&bits, &size, sizeof size);
        }
        return value < 0 ? -Int128(bits) : Int128(bits);
    }

    const char* name;
    bool is_default = true;
    Tolerance given{0, 0, 0};
    std::vector<Column> columns;
    Int128 whole_sum = 0;
    long double real_sum = 0;
    double largest_term = 0;
    bool is_whole = true;
    std::size_t failures = 0;
};
