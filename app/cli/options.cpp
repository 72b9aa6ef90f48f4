// The one file that includes CLI11, which is slow to compile.

#include "cli/options.h"

#include "base/text.h"
#include "cli/commands.h"
#include "plan/draft.h"

#include <CLI/CLI.hpp>

#include <filesystem>

namespace clyde {
namespace {

constexpr double defaultTimeoutSeconds = 30;
constexpr double checkTimeoutSeconds = 300;
constexpr const char* jsonHelp = "Print one JSON object and nothing else, whatever the outcome";

constexpr const char* exitCodesHelp = R"(Exit codes:
  0  all is well
  1  the kernel is wrong: it did not build, failed a check, or has a fault
  2  the request is wrong: options, experiment, data file, launch sizes, no device
  3  the run did not finish: it crashed, timed out, or the driver failed

Example:
  clyde new blur.cl                 # writes blur.clyde.toml
  clyde run blur.cl --print out)";

/// Splits NAME=VALUE. Without '=', the value is `fallback`, or an error if that is null.
Define splitAssignment(const std::string& option, const std::string& text, const char* fallback)
{
    const std::size_t equals = text.find('=');
    if (equals == 0 || (equals == std::string::npos && fallback == nullptr))
        throw CLI::ValidationError(option, fmt::format("'{}' is not of the form NAME=VALUE", text));
    return {std::string(trimmed(text.substr(0, equals))),
            equals == std::string::npos ? fallback : text.substr(equals + 1)};
}

/// Describes the commands and their options to CLI11, which stores what it parses in `options`.
class Grammar {
public:
    explicit Grammar(Options& options) : m_options(options), m_request(options.request)
    {
        m_app.set_version_flag("--version", "clyde " CLYDE_VERSION);
        m_app.require_subcommand(0, 1);
        m_app.fallthrough();
        m_app.add_flag("--json")->description(jsonHelp);
        setTimeout(defaultTimeoutSeconds);

        CLI::App& devices = addCommand("devices", "List platforms and devices; with none, say why", devicesCommand);
        devices.add_flag("-v,--verbose", options.verbose, "Show every property and limit");

        CLI::App& fresh =
            addCommand("new", "Write a first experiment from a kernel's signature; never overwrites", newCommand);
        fresh.add_option("KERNEL.cl", m_request.files, "The source files")->required();
        fresh.add_option("--kernel", m_request.kernel, "The kernel to launch, where there are several")
            ->type_name("NAME");
        addBuildOptions(fresh);

        CLI::App& build = addCommand("build", "Build source files or an experiment's program", buildCommand);
        build.add_option("FILE", m_request.files, "Source files, joined in order, or one experiment")->required();
        build.add_flag("-v,--verbose", options.verbose, "Also print the driver's log as it came");
        addEmitOptions(build);
        addBuildOptions(build);
        addExperimentOptions(build);
        build.add_flag("--all-devices", options.allDevices, "Show which devices accept the program, and why not")
            ->excludes("--device", "--emit");

        CLI::App& explain = addCommand("explain", "Explain a build log from any vendor's driver", explainCommand);
        explain.add_option("LOG", options.log, "The log, or - for standard input")->required();
        addRepeated(explain, "--source", "FILE",
                    "A source that was built, or its experiment, to mark and suggest fixes for",
                    [this](const std::string& path) { m_request.files.push_back(path); });
        addPreprocessorOptions(explain);

        CLI::App& run = addCommand("run", "Run an experiment once and apply its checks", runCommand);
        addRunOptions(run);
        addBuildOptions(run);
        addExperimentOptions(run);

        CLI::App& check =
            addCommand("check", "Find races, bad accesses, divergent barriers and uninitialised reads", checkCommand);
        addRunOptions(check);
        check
            .add_option_function<std::uint64_t>(
                "--groups", [&options](std::uint64_t groups) { options.groups = groups; },
                "Run only this many work-groups of each launch: the first and the last ones")
            ->type_name("COUNT")
            ->check(CLI::Range(1, std::numeric_limits<int>::max()).description(""));
        addBuildOptions(check, checkTimeoutSeconds);
        addExperimentOptions(check);

        CLI::App& trace =
            addCommand("trace", "Show one work-item's history, or where one element's value came from", traceCommand);
        addLaunchOptions(trace);
        addTraceOptions(trace);
        addBuildOptions(trace);
        addExperimentOptions(trace);

        m_app.footer(exitCodesHelp);
    }

    Result<> parse(int argc, char** argv)
    {
        try {
            m_app.parse(argc, argv);
        } catch (const CLI::Success& success) {
            m_options.command = nullptr;
            m_app.exit(success);
            return {};
        } catch (const CLI::ParseError& error) {
            const auto chosen = m_app.get_subcommands();
            return tl::unexpected(usageError(error.what(), chosen.empty() ? "" : chosen.front()->get_name() + ' '));
        }
        if (m_options.command == nullptr)
            return tl::unexpected(Error{.message = "give a command", .help = m_app.help()});
        return {};
    }

private:
    static Error usageError(const std::string& message, const std::string& command)
    {
        return {.message = message, .help = fmt::format("See 'clyde {}--help'.", command)};
    }

    CLI::App& addCommand(const std::string& name, const std::string& description, Command command)
    {
        CLI::App& app = *m_app.add_subcommand(name, description);
        app.add_flag("--json")->description(jsonHelp);
        app.callback([this, command] { m_options.command = command; });
        return app;
    }

    /// An option that takes one value each time, and may be given many times.
    static void addRepeated(CLI::App& app, const std::string& name, const std::string& type,
                            const std::string& description, const std::function<void(const std::string&)>& take)
    {
        const auto takeAll = [take](const std::vector<std::string>& values) { std::ranges::for_each(values, take); };
        app.add_option_function<std::vector<std::string>>(name, takeAll, description)
            ->type_name(type)
            ->allow_extra_args(false);
    }

    void setTimeout(double seconds)
    {
        if (!(seconds >= 0 && seconds < 1e9))
            throw CLI::ValidationError("--timeout", "give a number of seconds, or 0 for no limit");
        m_request.timeout =
            seconds == 0 ? Timeout() : std::chrono::milliseconds(std::llround(std::ceil(seconds * 1000)));
    }

    void addPreprocessorOptions(CLI::App& app)
    {
        Overrides& overrides = m_request.overrides;
        addRepeated(app, "-D", "NAME[=VALUE]", "Define a macro", [&overrides](const std::string& text) {
            overrides.defines.push_back(splitAssignment("-D", text, "1"));
        });
        addRepeated(app, "-I", "FOLDER", "Search this folder for headers", [&overrides](const std::string& folder) {
            overrides.includeFolders.push_back(absolutePath(folder));
        });
    }

    void addBuildOptions(CLI::App& app, double timeoutSeconds = defaultTimeoutSeconds)
    {
        app.preparse_callback([this, timeoutSeconds](std::size_t) { setTimeout(timeoutSeconds); });
        Overrides& overrides = m_request.overrides;
        app.add_option("--device", m_request.device,
                       "An index, P:D, cpu, gpu, accelerator or part of a name (default: a GPU, else the CPU)")
            ->type_name("DEVICE");
        addPreprocessorOptions(app);
        app.add_option("--options", overrides.options, "Further build options, as one string")->type_name("TEXT");
        app.add_option_function<double>(
               "--timeout", [this](double seconds) { setTimeout(seconds); },
               fmt::format("Stop a build or a run after this long; 0 for no limit (default: {})", timeoutSeconds))
            ->type_name("SECONDS");
    }

    void addEmitOptions(CLI::App& app)
    {
        static const std::map<std::string, Product> products{{"preprocessed", Product::Preprocessed},
                                                             {"ir", Product::Ir},
                                                             {"asm", Product::Assembly},
                                                             {"binary", Product::Binary}};
        const auto choose = [this](const std::string& name) {
            if (!products.contains(name))
                throw CLI::ValidationError("--emit", fmt::format("'{}' is not binary, ir, asm or preprocessed", name));
            m_options.emitted = products.at(name);
        };
        CLI::Option* emitted = app.add_option_function<std::string>(
                                      "--emit", choose, "Show what the compiler made, and each kernel's resources")
                                   ->type_name("binary|ir|asm|preprocessed");
        app.add_option("-o,--output", m_options.output, "Write that to a file")->type_name("FILE")->needs(emitted);
    }

    void addExperimentOptions(CLI::App& app)
    {
        Overrides& overrides = m_request.overrides;
        addRepeated(app, "--set", "NAME=VALUE", "Replace a param or a define", [&overrides](const std::string& text) {
            overrides.settings.push_back(splitAssignment("--set", text, nullptr));
        });
        app.add_option("--variant", overrides.variant, "Use this variant of the experiment")->type_name("NAME");
    }

    void addLaunchOptions(CLI::App& app)
    {
        app.add_option("FILE", m_request.files, "An experiment, or a kernel, which gets defaults if it has none")
            ->required();
        app.add_option("--kernel", m_request.kernel, "The kernel to launch, where there is no experiment")
            ->type_name("NAME");
        addRepeated(app, "--print", "BUFFER", "Print this buffer's values",
                    [this](const std::string& name) { m_options.printed.push_back(name); });
        addRepeated(app, "--save", "BUFFER=PATH", "Save a buffer as .npy, .csv, .tsv, .txt, .png or .bin",
                    [this](const std::string& text) {
                        const Define pair = splitAssignment("--save", text, nullptr);
                        m_options.saved.push_back({pair.name, pair.value});
                    });
    }

    void addTraceOptions(CLI::App& app)
    {
        TraceOptions& trace = m_options.trace;
        const CLI::Range counted(std::int64_t(0), INT64_MAX, "");
        const CLI::Range positive(std::int64_t(1), INT64_MAX, "");
        CLI::Option* item = app.add_option("--item", trace.item, "The global id of a work-item")->type_name("X[,Y,Z]");
        CLI::Option* element =
            app.add_option("--element", trace.element, "An element, such as 'y[5]' or 'image[3, 7].x'")
                ->type_name("ELEMENT")
                ->excludes(item);
        CLI::Option* step = app.add_option("--step", trace.step,
                                           "A step's number from 1, or its kernel (default: the first that has the "
                                           "work-item; for an element, the end of the run)")
                                ->type_name("STEP");
        CLI::Option* iteration = app.add_option("--iteration", trace.iteration, "The pass of a repeated step, from 0")
                                     ->type_name("NUMBER")
                                     ->check(counted);
        app.add_option_function<std::uint64_t>(
               "--launch", [&trace](std::uint64_t number) { trace.launch = number - 1; },
               "In place of those two: a launch's number in the whole run, from 1")
            ->type_name("NUMBER")
            ->check(positive)
            ->excludes(step)
            ->excludes(iteration);
        app.add_option("--depth", trace.depth, "Follow an element back through this many writes (default: 2)")
            ->type_name("COUNT")
            ->check(CLI::Range(1, 64, ""))
            ->needs(element);
        app.add_option("--limit", trace.limit, "List at most this many lines or reads; 0 for all (default: 1000)")
            ->type_name("COUNT")
            ->check(counted);
        app.add_flag("--counts", trace.counts,
                     "Also show each line's executions, accesses, coalescing and bank conflicts");
    }

    void addRunOptions(CLI::App& app)
    {
        addLaunchOptions(app);
        app.add_option_function<std::uint64_t>(
               "--stop-after", [this](std::uint64_t launches) { m_request.stopAfter = launches; },
               "Run only this many launches, and apply no checks")
            ->type_name("COUNT");
        app.add_flag("-v,--verbose", m_options.verbose, "Also list when each command was queued, started and ended");
    }

    Options& m_options;
    Request& m_request;
    CLI::App m_app{"Clyde builds, runs and checks OpenCL kernels, with no host code.", "clyde"};
};

} // namespace

Result<> parseCommandLine(int argc, char** argv, Options& options)
{
    options.json = std::any_of(argv + 1, argv + argc, [](std::string_view word) { return word == "--json"; });
    return Grammar(options).parse(argc, argv);
}

Request withExperimentBeside(Request request)
{
    if (request.files.size() != 1 || isExperimentFile(request.files.front()) || !request.kernel.empty())
        return request;
    std::error_code ignored;
    const std::string beside = experimentPathFor(absolutePath(request.files.front()));
    if (std::filesystem::exists(beside, ignored))
        request.files = {beside};
    return request;
}

} // namespace clyde
