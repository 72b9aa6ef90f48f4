#pragma once

#include "draft/scan.h"

namespace clyde::drafting {

/// The reader behind scanKernel(): statements in draft_scan.cpp, expressions in draft_scan_expressions.cpp.
class Scanner {
public:
    Scanner(const Outline& outline, const Supposition& supposition);
    BodyScan scan(const KernelInfo& kernel);

private:
    using Variables = std::map<std::string, Operand, std::less<>>;

    /// The function being read.
    struct Frame {
        const Words* words = nullptr;
        std::size_t position = 0;
        Variables variables;
        std::optional<Operand> result;
    };

    /// Counts a level of nesting while it lives.
    class Nesting {
    public:
        explicit Nesting(Scanner& scanner);
        ~Nesting() { --m_scanner.m_depth; }

    private:
        Scanner& m_scanner;
    };

    std::string_view peek(std::size_t ahead = 0) const;
    std::string_view take();
    bool accept(std::string_view word);
    void skipBrackets();
    void assume(const std::vector<Fact>& facts);

    /// These return whether control always leaves, as by `return`.
    bool statement();
    bool block();
    bool ifStatement();
    bool branch(const Operand& condition);
    void loop();
    bool forgetLoopVariables(std::size_t end);
    bool startsDeclaration() const;
    void declaration();
    void declarator(bool isLocal, bool isInteger);
    Operand run(const Function& function, const std::vector<Operand>& arguments, Variables variables = {});

    Operand expressions();
    Operand assignment();
    Operand store(const Operand& target, const Operand& value, MemoryUse::Kind kind);
    Operand assuming(const std::vector<Fact>& facts, const std::function<Operand()>& read);
    Operand binary(int leastPrecedence);
    Operand unary();
    Operand increment(const Operand& target, std::string_view op);
    Operand addressOf(const Operand& element);
    bool startsCast() const;
    Operand cast();
    Operand postfix(Operand operand);
    Operand member(const Operand& operand, std::string_view name);
    Operand primary();
    Operand named(const std::string& name);
    std::vector<Operand> arguments();

    Operand dereference(const Operand& pointer, MemoryUse::Kind kind = MemoryUse::Kind::Read);
    Operand call(std::string_view name, std::vector<Operand> arguments);
    std::optional<Operand> workItemCall(std::string_view name, const Operand& axis);
    std::optional<Operand> memoryCall(std::string_view name, const std::vector<Operand>& arguments);
    void touchRun(const Operand& pointer, const Operand& count, MemoryUse::Kind kind);

    const Outline& m_outline;
    const Supposition& m_supposition;
    const Arithmetic m_arithmetic;
    BodyScan m_scan;
    Frame m_frame;
    bool m_isConditional = false;
    int m_depth = 0;
    std::size_t m_work = 0;
};

} // namespace clyde::drafting
