#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace clyde {

/// How a kernel computes its addresses, from clang's code for it with all functions inlined.
struct KernelBody {
    using NodeId = std::uint32_t; ///< into `nodes`; 0 is a value of which nothing is known, or no guard

    /// An integer. Its width and sign are left out.
    struct Node {
        enum class Op {
            Unknown,
            Constant,
            Argument, ///< `value` is the parameter, and the one operand the byte offset within it
            Loaded,   ///< from the buffer of parameter `value`, at the operand
            GlobalId, ///< for these six, `value` is the axis
            LocalId,
            GroupId,
            GlobalSize,
            LocalSize,
            GroupCount,
            SubGroupId,
            SubGroupLane,
            Add,
            Subtract,
            Multiply,
            Divide,
            Remainder,
            PowerOfTwo,
            Least,
            Either,  ///< the operands are pairs: a value, and the guard under which it is taken
            Carried, ///< round loop number `value`: the first value, and the next, which may refer to this node
            Guard,   ///< the first operand is not negative, and the guard that is the second holds too
        };

        Op op = Op::Unknown;
        std::int64_t value = 0;
        std::vector<NodeId> operands;
    };

    struct Access {
        enum class Kind { Read, Write, Update };

        std::size_t parameter = 0;
        Kind kind = Kind::Read;
        NodeId offset = 0; ///< in bytes; for an image, one of its coordinates
        std::uint64_t size = 0;
        NodeId guard = 0;
    };

    /// Into an array that the kernel declares in local memory.
    struct Subscript {
        NodeId index = 0;
        std::uint64_t extent = 0;
        NodeId guard = 0;
    };

    std::string kernel;
    bool isRead = false; ///< or else it has only its name
    std::vector<Node> nodes{Node()};
    std::vector<Access> accesses; ///< in the order of the code
    std::vector<Subscript> localSubscripts;
    std::vector<std::pair<NodeId, NodeId>> comparisons;
    std::vector<NodeId> idsAsked;                  ///< of every call of a work-item function
    std::map<std::size_t, std::string> imageTypes; ///< the "f", "i", "ui" or "h" of the calls on each image
    std::uint32_t subGroupSize = 1;
    bool prints = false;
    bool hasBarrier = false;
};

/// Of each kernel, in the order of the text.
using KernelBodies = std::vector<KernelBody>;

} // namespace clyde
