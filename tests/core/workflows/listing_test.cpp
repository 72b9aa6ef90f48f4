#include "base/text.h"
#include "device/driver_binary.h"
#include "support/paths.h"
#include "support/test.h"
#include "workflows/emit.h"

#include <rapidcheck.h>

using namespace clyde;

namespace {

const ProgramSource twoSources{{{"/p/first.cl", "\n\n"}, {"/p/second.cl", "\n\n\n"}},
                               {{"/p/a/tone.h", ""}, {"/p/b/tone.h", ""}}};

/// "second.cl:1" for the first line of the listing that holds `part`.
std::string originOf(const Listing& listing, std::string_view part)
{
    const SourceLocation& origin = listing.origins.at(LineIndex(listing.text).lineAt(listing.text.find(part)) - 1);
    return fmt::format("{}:{}", origin.file, origin.line);
}

} // namespace

class ListingTest : public QObject {
    Q_OBJECT

private slots:
    void linksPtxToJoinedSourcesAndHeaders()
    {
        const std::string binary =
            std::string(".version 8.0\n.target sm_90a\n.entry k()\n{\n\t.loc\t1 3 5\n\tmov.u32 %r1, 0;\n"
                        "\t.loc\t2 7 1, function_name $L0, inlined_at 1 3 5\n\tadd.f32 %f1;\n}\n"
                        "\t.file\t1 \"<kernel>\"\n\t.file\t2 \"stage/root/p/b/tone.h\"\n") +
            '\0';
        const Listing listing = readAssembly(findPtx(binary), twoSources, true);
        QCOMPARE(listing.language, "PTX");
        QCOMPARE(originOf(listing, "mov.u32"), "/p/second.cl:1");
        QCOMPARE(originOf(listing, "add.f32"), "/p/b/tone.h:7");
        QCOMPARE(originOf(listing, "}"), ":0");
        CLYDE_VERIFY_CONTAINS(listing.text, "// second.cl:1\n\tmov");
        QCOMPARE(listing.text.find('\0'), std::string::npos);
    }

    void readsNvidiaRegistersAndSpills()
    {
        const std::string log =
            test::valueOf(readFile(test::sourcePath("tests/data/emit/nvidia_verbose_resources.log"))) +
            "\nptxas info    : Function properties for other\n"
            "    16 bytes stack frame, 24 bytes spill stores, 40 bytes spill loads\n";
        const auto kernels = readResources({{"other"}, {"gemm"}, {"absent"}}, log);
        QCOMPARE(kernels[1].registers, 56U);
        QCOMPARE(kernels[1].spillStoreBytes, 0U);
        QCOMPARE(kernels[0].spillStoreBytes, 24U);
        QCOMPARE(kernels[0].spillLoadBytes, 40U);
        QVERIFY(!kernels[2].registers);
    }

    void survivesAnyBinaryOrText()
    {
        QVERIFY(rc::check([] {
            std::string bytes;
            for (const std::string& piece : *rc::gen::container<std::vector<std::string>>(
                     rc::gen::oneOf(rc::gen::arbitrary<std::string>(),
                                    rc::gen::element<std::string>("BC\xC0\xDE", "\177ELF\2\1", "\n", " !dbg !1",
                                                                  "!1 = !DILocation(inlinedAt: !1", ".loc 1 2",
                                                                  ".file 1 \"\\", "# 1 \"", "a.cl:3", "\n "))))
                bytes += piece;
            RC_ASSERT(findBitcode(bytes).size() <= bytes.size());
            for (const std::string_view image : findNativeCode(bytes))
                RC_ASSERT(image.starts_with("\177ELF"));
            for (const Listing& listing :
                 {readLlvmIr(bytes, twoSources, true), readAssembly(bytes, twoSources, true),
                  readDisassembly(bytes, twoSources, true), readPreprocessed(bytes, twoSources)})
                RC_ASSERT(std::ssize(listing.origins) == std::ranges::count(listing.text, '\n'));
        }));
    }
};

CLYDE_TEST(ListingTest)
#include "listing_test.moc"
