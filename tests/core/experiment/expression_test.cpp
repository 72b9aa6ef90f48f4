#include "base/result.h"
#include "experiment/expression.h"
#include "support/test.h"

#include <rapidcheck.h>

using namespace clyde;

namespace {

/// The value as text, or "error: ...".
std::string outcomeOf(const std::string& text, const Scope& scope = {{"n", 1000}, {"device.compute_units", 4}})
{
    const auto value = Expression::parse(text).and_then([&](const Expression& e) { return e.evaluate(scope); });
    return value ? value->toString() : "error: " + value.error().message;
}

std::string repeated(const std::string& text, int count)
{
    return QString::fromStdString(text).repeated(count).toStdString();
}

rc::Gen<Int128> anyInteger()
{
    const auto widen = [](auto value) { return Int128(value); };
    return rc::gen::oneOf(rc::gen::map(rc::gen::resize(100, rc::gen::arbitrary<std::int64_t>()), widen),
                          rc::gen::map(rc::gen::resize(100, rc::gen::arbitrary<std::uint64_t>()), widen),
                          rc::gen::map(rc::gen::arbitrary<std::int32_t>(), widen));
}

} // namespace

class ExpressionTest : public QObject {
    Q_OBJECT

private slots:
    void evaluates_data()
    {
        QTest::addColumn<QString>("expected");
        const std::pair<const char*, const char*> rows[] = {
            {"1 + 2 * 3 - 4", "3"},
            {"10 - 3 - 2", "5"},
            {"2 * -(1 + 2)", "-6"},
            {"65536 * 65536", "4294967296"},
            {"18446744073709551615 - 1", "18446744073709551614"},
            {"-9223372036854775808", "-9223372036854775808"},
            {"7 / 2", "3.5"},
            {"n / 8", "125"},
            {"1 / 49 * 49", "1"},
            {"6 / -4", "-1.5"},
            {"floor(18446744073709551615 / 2)", "9223372036854775807"},
            {"ceil(9007199254740993 / 2)", "4503599627370497"},
            {"floor(-7 / 2) * 10 + ceil(-7 / 2)", "-43"},
            {"round(-5 / 2) * 10 + trunc(2.7)", "-28"},
            {"-7 % 3", "-1"},
            {"round_up(n, 64)", "1024"},
            {"round_up(n / 3, 16) + round_down(n, 64)", "1296"},
            {"min(3, n, 2) + max(1, 2.5) + clamp(n, 0, 5) + abs(-1)", "10.5"},
            {"log2(1024) + sqrt(n * 10)", "110.0"},
            {"pow(3, 40)", "12157665459056928801"},
            {"1 << 63", "9223372036854775808"},
            {"1 << 2 + 1", "8"},
            {"(n + 63) & ~63", "1024"},
            {"6 ^ 3 | 8 & 12", "13"},
            {"-8 >> 1", "-4"},
            {"1 < 2 == 2 >= 2", "1"},
            {"9007199254740993 > 9007199254740992", "1"},
            {"5 && 7 || 0", "1"},
            {"!n", "0"},
            {"0 && 1 / 0", "0"},
            {"2 || missing", "1"},
            {"n > 5 ? 1 : 1 / 0", "1"},
            {"0 ? 1 : 0 ? 2 : 3", "3"},
            {"0xFFu + 2UL + 1_000", "1257"},
            {"0xE+1", "15"},
            {"1.5f + .5 + 2e-1F * 5", "3.0"},
            {"2 * device.compute_units", "8"},
            {"-inf", "-inf"},
            {"nan != nan", "1"},
            {"INT_MAX + 1", "2147483648"},
        };
        for (const auto& [text, expected] : rows)
            QTest::newRow(text) << expected;
    }

    void evaluates()
    {
        QFETCH(QString, expected);
        QCOMPARE(QString::fromStdString(outcomeOf(QTest::currentDataTag())), expected);
    }

    void refuses_data()
    {
        QTest::addColumn<QString>("part");
        const std::pair<const char*, const char*> rows[] = {
            {"18446744073709551615 + 1", "18446744073709551615 + 1 overflows"},
            {"18446744073709551616", "overflows"},
            {"-9223372036854775808 - 1", "overflows"},
            {"ULONG_MAX * ULONG_MAX", "overflows"},
            {"1 << 64", "overflows"},
            {"pow(2, 64)", "overflows"},
            {"ceil(1e30)", "overflows"},
            {"ULONG_MAX / 2", "not a whole number"},
            {"n / 0", "1000 / 0 divides by zero"},
            {"n % 0", "divides by zero"},
            {"round_up(n, 0)", "divides by zero"},
            {"7 / 2 & 1", "3.5 & 1 needs whole numbers"},
            {"sqrt(-1)", "sqrt(-1) has no finite value"},
            {"1e308 * 10", "no finite value"},
            {"device.compute_unit", "did you mean 'device.compute_units'"},
            {"roundup(n, 2)", "did you mean 'round_up'"},
            {"sqrt(1, 2)", "takes 1 argument, not 2"},
            {"iteration", "only in the sizes and arguments"},
            {"2 ** 3", "pow("},
            {"010", "octal"},
            {"1x", "not a number"},
            {"(1 + 2", "expected ')' at the end"},
            {"1 2", "expected an operator before '2'"},
            {"1 ? 2", "expected ':'"},
            {" ", "expected a number or a name"},
        };
        for (const auto& [text, part] : rows)
            QTest::newRow(text) << part;
    }

    void refuses()
    {
        QFETCH(QString, part);
        const std::string outcome = outcomeOf(QTest::currentDataTag());
        QVERIFY2(outcome.starts_with("error"), outcome.c_str());
        CLYDE_VERIFY_CONTAINS(outcome, part.toStdString());
    }

    void limitsNestingButNotChains()
    {
        QCOMPARE(outcomeOf(repeated("(", 150) + "1" + repeated(")", 150)), "1");
        QCOMPARE(outcomeOf("0" + repeated("+1", 30'000)), "30000");
        for (const char* opening : {"(", "-", "abs(", "0?1:"})
            CLYDE_VERIFY_CONTAINS(outcomeOf(repeated(opening, 10'000) + "1"), "nested more than");
    }

    void knowsItsNames()
    {
        const Expression expression = test::valueOf(Expression::parse("n * iteration + max(n, 2)"));
        QCOMPARE(expression.names(), (std::vector<std::string>{"n", "iteration"}));
        const Counters counters{3};
        QCOMPARE(test::valueOf(expression.evaluate({{"n", 10}}, &counters)), Number(40));
    }

    void integersAreExactOrRefused()
    {
        QVERIFY(rc::check([] {
            const Int128 a = *anyInteger(), b = *anyInteger();
            const auto agrees = [&](const char* text, bool fits, Int128 exact) {
                const std::string outcome = outcomeOf(text, {{"a", a}, {"b", b}});
                return fits && exact >= INT64_MIN && exact <= UINT64_MAX ? outcome == Number(exact).toString()
                                                                         : outcome.starts_with("error");
            };
            Int128 product = 0;
            const bool productFits = !__builtin_mul_overflow(a, b, &product);
            RC_ASSERT(agrees("a + b", true, a + b));
            RC_ASSERT(agrees("a - b", true, a - b));
            RC_ASSERT(agrees("a * b", productFits, product));
            RC_ASSERT(agrees("a % b", b != 0, b != 0 ? a % b : 0));
            RC_ASSERT(agrees("trunc(a / b)", b != 0, b != 0 ? a / b : 0));
        }));
    }

    void constantsSurviveTheirText()
    {
        QVERIFY(rc::check([](double real) {
            for (const Number& number : {Number(real), Number(*anyInteger())})
                RC_ASSERT(outcomeOf(Expression(number).text()) == number.toString());
        }));
    }

    void anyTextGivesAValueOrAnError()
    {
        QVERIFY(rc::check([] {
            const auto pieces = *rc::gen::container<std::vector<std::string>>(rc::gen::element<std::string>(
                "1", "0", "n", ".", "e", "-", "+", "/", "(", ")", "?", ":", "&&", "<<", ",", "min(", " ", "\xF6"));
            RC_ASSERT(!outcomeOf(fmt::format("{}", fmt::join(pieces, ""))).empty());
        }));
    }
};

CLYDE_TEST(ExpressionTest)
#include "expression_test.moc"
