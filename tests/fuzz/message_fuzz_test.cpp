#include "core/plan/made_up_program.h"
#include "protocol/bytes_carrier.h"
#include "protocol/language_messages.h"
#include "protocol/runner_messages.h"
#include "support/fuzz.h"
#include "support/test.h"

using namespace clyde;

namespace {

/// What can be decoded must cross once more unchanged.
template <typename Message>
void fuzzMessages(const std::vector<Message>& messages, Result<Message> (*decode)(std::string_view))
{
    // Without a carrier, a damaged message could name the memory of any process.
    const BytesCarrier carrier([](const Bytes&) { return std::nullopt; },
                               [](const BytesKey&) -> Result<Bytes> { return fail("no such bytes"); });
    std::vector<std::string> samples;
    samples.reserve(messages.size());
    for (const Message& message : messages)
        samples.push_back(encode(message));
    test::fuzz(samples, 3000, [decode](const std::string& payload) {
        const Result<Message> decoded = decode(payload);
        if (!decoded) {
            CLYDE_VERIFY_CONTAINS(decoded.error().message, "cannot be read");
            return;
        }
        const std::string again = encode(*decoded);
        QVERIFY(encode(test::valueOf(decode(again))) == again);
    });
}

} // namespace

class MessageFuzzTest : public QObject {
    Q_OBJECT

private slots:
    void requests()
    {
        const Planning planning = test::planOf(R"(
            buffers.x = { type = "float", values = [1, 2], edits = { "1" = 3 } }
            steps = [{ kernel = "scale", global = ["2"], repeat = 2, args = { gain = "iteration", count = 1 } }]
            checks = [{ buffer = "x", sum = 4 }])");
        QVERIFY(planning.plan);
        fuzzMessages<RunnerRequest>({ExecuteRequest{.plan = *planning.plan, .observation = TraceObservation{}},
                                     BuildRequest{.program = planning.plan->program}},
                                    decodeRunnerRequest);
    }

    void answersAndTraces()
    {
        const BuiltProgram program = test::madeUpProgram();
        const GroupTrace trace{.scopes = {{"k"}},
                               .places = {{{"/k.cl", 3}}},
                               .variables = {{"lamp", program.types.at("Lamp")}},
                               .items = {{.stops = {{}, {}}, .frames = {{}}}},
                               .accesses = {{.size = 4}},
                               .data = std::vector<std::byte>(4)};
        fuzzMessages<RunnerMessage>({trace, DeviceAnswer{{"Test"}, {program.device}},
                                     BuildAnswer{{{}}, program.kernels}, FoundFaults{{{}}},
                                     Refusal{Status::Invalid, {"no"}}},
                                    decodeRunnerMessage);
    }

    void questions()
    {
        const ClangProgram program{test::madeUpProgram().plan.source, false, {"-x", "cl"}};
        fuzzMessages<LanguageRequest>({LayoutRequest{program, {"Lamp"}}, DescriptionRequest{program, {"/k.cl", 1, 2}}},
                                      decodeLanguageRequest);
    }

    void anUnknownKindIsAnError()
    {
        std::string payload = encode(RunnerMessage(DeviceAnswer{}));
        payload[1] = 23;
        QVERIFY(!decodeRunnerMessage(payload));
    }
};

CLYDE_TEST(MessageFuzzTest)
#include "message_fuzz_test.moc"
