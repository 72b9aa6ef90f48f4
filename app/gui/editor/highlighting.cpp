#include "gui/editor/highlighting.h"

#include "base/files.h"
#include "base/text.h"
#include "gui/theme/colours.h"

#include <algorithm>
#include <cctype>

namespace clyde {
namespace {

/// The numbers of Scintilla's C++ lexer, which TOML shares.
enum SyntaxStyle : char {
    PlainStyle = 0,
    BlockComment = 1,
    LineComment = 2,
    DocComment = 3,
    NumberStyle = 4,
    KeywordStyle = 5,
    StringStyle = 6,
    CharacterStyle = 7,
    DirectiveStyle = 9,
    OpenString = 12,
    DocLineComment = 15,
    BuiltinStyle = 16,
    DocWord = 17,
    BadDocWord = 18,
    TypeStyle = 19,
    DirectiveComment = 23,
    DirectiveDocComment = 24,
};

constexpr const char* openClKeywords =
    "break case const continue default do else enum extern for goto if inline register restrict return sizeof static "
    "struct switch typedef union volatile while true false NULL kernel __kernel global __global local __local constant "
    "__constant private __private generic __generic read_only __read_only write_only __write_only read_write "
    "__read_write pipe vec_step __attribute__ __restrict __inline";

constexpr const char* plainTypes =
    "void bool signed unsigned size_t ptrdiff_t intptr_t uintptr_t image1d_t image1d_array_t image1d_buffer_t "
    "image2d_t image2d_array_t image2d_depth_t image2d_array_depth_t image3d_t sampler_t event_t queue_t clk_event_t "
    "ndrange_t reserve_id_t cl_mem_fence_flags atomic_int atomic_uint atomic_long atomic_ulong atomic_float "
    "atomic_double atomic_flag memory_order memory_scope ";

constexpr const char* plainBuiltins =
    "get_work_dim get_global_size get_global_id get_local_size get_local_id get_num_groups get_group_id "
    "get_global_offset get_global_linear_id get_local_linear_id get_enqueued_local_size get_sub_group_size "
    "get_max_sub_group_size get_num_sub_groups get_sub_group_id get_sub_group_local_id barrier mem_fence "
    "read_mem_fence write_mem_fence async_work_group_copy async_work_group_strided_copy wait_group_events prefetch "
    "printf acos acosh acospi asin asinh asinpi atan atan2 atanh atanpi atan2pi cbrt ceil copysign cos cosh cospi erf "
    "erfc exp exp2 exp10 expm1 fabs fdim floor fma fmax fmin fmod fract frexp hypot ilogb ldexp lgamma lgamma_r log "
    "log2 log10 log1p logb mad maxmag minmag modf nan nextafter pow pown powr remainder remquo rint rootn round rsqrt "
    "sin sincos sinh sinpi sqrt tan tanh tanpi tgamma trunc abs abs_diff add_sat hadd rhadd clamp clz ctz mad_hi "
    "mad_sat max min mul_hi rotate sub_sat upsample popcount mad24 mul24 degrees mix radians step smoothstep sign "
    "cross dot distance length normalize fast_distance fast_length fast_normalize isequal isnotequal isgreater "
    "isgreaterequal isless islessequal islessgreater isfinite isinf isnan isnormal isordered isunordered signbit any "
    "all bitselect select shuffle shuffle2 read_imagef read_imagei read_imageui read_imageh write_imagef write_imagei "
    "write_imageui write_imageh get_image_width get_image_height get_image_depth get_image_dim get_image_array_size "
    "get_image_channel_order get_image_channel_data_type to_global to_local to_private enqueue_kernel read_pipe "
    "write_pipe atomic_init atomic_work_item_fence reqd_work_group_size work_group_size_hint vec_type_hint MAXFLOAT "
    "HUGE_VALF INFINITY NAN CHAR_BIT ";

/// Every word made of one part from each list, each followed by a space.
std::string combinations(std::initializer_list<std::initializer_list<const char*>> lists)
{
    std::string words = " ";
    for (const auto& parts : lists) {
        std::string longer;
        for (const char* part : parts)
            longer += replaceAll(words, " ", part + std::string(" "));
        words = std::move(longer);
    }
    return words;
}

const std::initializer_list<const char*> scalarNames{"char", "uchar", "short", "ushort", "int",   "uint",
                                                     "long", "ulong", "half",  "float",  "double"};
const std::initializer_list<const char*> vectorWidths{"", "2", "3", "4", "8", "16"};
const std::initializer_list<const char*> roundings{"", "_rte", "_rtz", "_rtp", "_rtn"};

std::string builtinNames()
{
    return plainBuiltins + combinations({{"convert_"}, scalarNames, vectorWidths, {"", "_sat"}, roundings}) +
           combinations({{"as_"}, scalarNames, vectorWidths}) +
           combinations({{"vload", "vstore", "vload_half", "vloada_half"}, vectorWidths}) +
           combinations({{"vstore_half", "vstorea_half"}, vectorWidths, roundings}) +
           combinations({{"native_", "half_"},
                         {"cos", "divide", "exp", "exp2", "exp10", "log", "log2", "log10", "powr", "recip", "rsqrt",
                          "sin", "sqrt", "tan"}}) +
           combinations({{"atomic_", "atom_"},
                         {"add", "sub", "xchg", "inc", "dec", "cmpxchg", "min", "max", "and", "or", "xor"}}) +
           combinations({{"atomic_"},
                         {"load", "store", "exchange", "compare_exchange_strong", "compare_exchange_weak", "fetch_add",
                          "fetch_sub", "fetch_or", "fetch_xor", "fetch_and", "fetch_min", "fetch_max"},
                         {"", "_explicit"}}) +
           combinations({{"work_group_", "sub_group_"}, {"barrier", "all", "any", "broadcast"}}) +
           combinations({{"work_group_", "sub_group_"},
                         {"reduce_", "scan_inclusive_", "scan_exclusive_"},
                         {"add", "min", "max"}}) +
           combinations({{"CLK_"}, {"LOCAL", "GLOBAL", "IMAGE"}, {"_MEM_FENCE"}}) +
           combinations({{"CLK_"},
                         {"NORMALIZED_COORDS_TRUE", "NORMALIZED_COORDS_FALSE", "ADDRESS_NONE", "ADDRESS_CLAMP",
                          "ADDRESS_CLAMP_TO_EDGE", "ADDRESS_REPEAT", "ADDRESS_MIRRORED_REPEAT", "FILTER_NEAREST",
                          "FILTER_LINEAR"}}) +
           combinations({{"M_"}, {"E", "PI", "PI_2", "PI_4", "1_PI", "2_PI", "LN2", "LN10", "SQRT2"}, {"", "_F"}}) +
           combinations({{"FLT", "DBL"}, {"_MAX", "_MIN", "_EPSILON"}}) +
           combinations({{"CHAR", "SHRT", "INT", "LONG"}, {"_MAX", "_MIN"}}) +
           combinations({{"UCHAR", "USHRT", "UINT", "ULONG"}, {"_MAX"}});
}

/// What a TOML line leaves open for the next.
struct TomlState {
    char quote = 0; ///< of a multi-line string
    long depth = 0; ///< of arrays and inline tables

    long packed() const { return depth << 8 | quote; }
};

/// The end of the string whose contents start at `at`.
std::size_t endOfString(std::string_view line, std::size_t at, char quote, std::size_t quotes)
{
    for (; at < line.size(); ++at) {
        if (line[at] == '\\' && quote == '"')
            ++at;
        else if (line.substr(at, quotes) == std::string(quotes, quote))
            return at + quotes;
    }
    return std::string_view::npos;
}

std::pair<std::size_t, SyntaxStyle> nextTomlToken(std::string_view line, std::size_t at, TomlState& state)
{
    const char first = line[at];
    if (state.quote != 0) {
        const std::size_t end = endOfString(line, at, state.quote, 3);
        if (end != std::string_view::npos)
            state.quote = 0;
        return {end, StringStyle};
    }
    if (first == '#')
        return {line.size(), LineComment};
    if (first == '"' || first == '\'') {
        if (line.substr(at, 3) != std::string(3, first))
            return {endOfString(line, at + 1, first, 1), StringStyle};
        state.quote = first;
        return {at + 3, StringStyle};
    }
    if (first == '[' && state.depth == 0 && line.find_first_not_of(" \t") == at)
        return {line.find('#'), KeywordStyle};
    if (std::isalnum(static_cast<unsigned char>(first)) != 0 || first == '_' || first == '-' || first == '+') {
        const std::size_t end = line.find_first_of(" \t\r\n=,[]{}#\"'", at);
        const std::size_t next = line.find_first_not_of(" \t", end);
        return {end, next != std::string_view::npos && line[next] == '=' ? BuiltinStyle : NumberStyle};
    }
    state.depth = std::max(0L, state.depth + (first == '[' || first == '{') - (first == ']' || first == '}'));
    return {at + 1, PlainStyle};
}

} // namespace

CodeEditor::Language languageOf(std::string_view path)
{
    const std::string extension = extensionOf(path);
    if (extension == ".toml")
        return CodeEditor::Language::Toml;
    constexpr std::string_view prose[] = {".txt", ".log", ".md", ".csv", ".tsv"};
    return std::ranges::count(prose, extension) > 0 ? CodeEditor::Language::Plain : CodeEditor::Language::OpenCl;
}

void installLexer(CodeEditor& editor)
{
    using Sci = QsciScintillaBase;
    editor.send(Sci::SCI_CLEARDOCUMENTSTYLE);
    if (editor.language() != CodeEditor::Language::OpenCl) {
        editor.send(Sci::SCI_SETLEXER,
                    editor.language() == CodeEditor::Language::Toml ? Sci::SCLEX_CONTAINER : Sci::SCLEX_NULL);
        editor.send(Sci::SCI_STARTSTYLING);
        return;
    }
    static const std::string builtins = builtinNames();
    static const std::string types = plainTypes + combinations({scalarNames, vectorWidths});
    editor.send(Sci::SCI_SETLEXER, Sci::SCLEX_CPP);
    editor.SendScintilla(Sci::SCI_SETKEYWORDS, 0UL, openClKeywords);
    editor.SendScintilla(Sci::SCI_SETKEYWORDS, 1UL, builtins.c_str());
    editor.SendScintilla(Sci::SCI_SETKEYWORDS, 3UL, types.c_str());
    for (const char* on : {"fold", "fold.comment", "fold.preprocessor", "styling.within.preprocessor"})
        editor.SendScintilla(Sci::SCI_SETPROPERTY, on, "1");
    // The lexer does not know the experiment's defines, so it must not guess which branches are active.
    for (const char* off : {"fold.compact", "lexer.cpp.track.preprocessor", "lexer.cpp.update.preprocessor"})
        editor.SendScintilla(Sci::SCI_SETPROPERTY, off, "0");
}

void colourSyntax(CodeEditor& editor)
{
    const auto paint = [&editor](std::initializer_list<SyntaxStyle> styles, Colour name) {
        for (const SyntaxStyle style : styles)
            editor.SendScintilla(QsciScintillaBase::SCI_STYLESETFORE, style, colour(name));
    };
    paint({BlockComment, LineComment, DocComment, DocLineComment, DocWord, BadDocWord, DirectiveComment,
           DirectiveDocComment},
          Colour::SyntaxComment);
    paint({StringStyle, CharacterStyle, OpenString}, Colour::SyntaxString);
    paint({NumberStyle}, Colour::SyntaxNumber);
    paint({KeywordStyle}, Colour::SyntaxKeyword);
    paint({DirectiveStyle}, Colour::SyntaxDirective);
    paint({BuiltinStyle}, Colour::SyntaxBuiltin);
    paint({TypeStyle}, Colour::SyntaxType);
}

void styleToml(CodeEditor& editor, std::size_t end)
{
    using Sci = QsciScintillaBase;
    const int firstLine = editor.lineAt(editor.send(Sci::SCI_GETENDSTYLED));
    const long packed = firstLine > 1 ? editor.send(Sci::SCI_GETLINESTATE, firstLine - 2) : 0;
    TomlState state{static_cast<char>(packed & 0xFF), packed >> 8};
    bool inTable = firstLine > 1 && editor.send(Sci::SCI_GETFOLDLEVEL, firstLine - 2) != Sci::SC_FOLDLEVELBASE;
    for (int line = firstLine; line <= editor.lineAt(end); ++line) {
        const std::size_t start = editor.lineRange(line).start;
        const std::string text = editor.bytes({start, start + editor.send(Sci::SCI_LINELENGTH, line - 1)});
        std::string styles;
        while (styles.size() < text.size()) {
            const auto [tokenEnd, style] = nextTomlToken(text, styles.size(), state);
            styles.resize(std::min(tokenEnd, text.size()), style);
        }
        editor.send(Sci::SCI_STARTSTYLING, start);
        editor.SendScintilla(Sci::SCI_SETSTYLINGEX, styles.size(), styles.c_str());
        editor.send(Sci::SCI_SETLINESTATE, line - 1, state.packed());

        const bool isHeader = styles.find(KeywordStyle) != std::string::npos;
        inTable = inTable || isHeader;
        editor.send(Sci::SCI_SETFOLDLEVEL, line - 1,
                    Sci::SC_FOLDLEVELBASE + (isHeader  ? static_cast<int>(Sci::SC_FOLDLEVELHEADERFLAG)
                                             : inTable ? 1
                                                       : 0));
    }
}

bool isCommentOrStringStyle(int style)
{
    constexpr SyntaxStyle prose[] = {BlockComment, LineComment,      DocComment,         DocLineComment,
                                     DocWord,      BadDocWord,       StringStyle,        CharacterStyle,
                                     OpenString,   DirectiveComment, DirectiveDocComment};
    return std::ranges::count(prose, style) > 0;
}

} // namespace clyde
