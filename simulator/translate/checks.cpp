#include "../machine/current.h"
#include "../machine/faults.h"
#include "translate.h"

#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

using namespace llvm;

namespace simulator {
namespace {

// This finds the innermost line that is the user's, and not one of an SDK's headers or of gpuport's.
const char *line_of(const Instruction &instruction) {
    static auto &lines = *new std::set<std::string>;
    for (const DILocation *at = instruction.getDebugLoc(); at; at = at->getInlinedAt()) {
        StringRef file = at->getFilename();
        auto has = [&](const char *mark) { return file.contains(mark); };
        if (at->getLine() && none_of(std::array{"/include/hip", "/include/roc", "/include/thrust/", "/lib/clang/",
                                                "/include/c++/", "gpuport/"},
                                     has))
            return lines.insert(file.str() + ":" + std::to_string(at->getLine())).first->c_str();
    }
    return nullptr;
}

void note_line(IRBuilder<> &builder, const char *line) {
    builder.CreateStore(address(builder.getPtrTy(), line), current_field(builder, &current.line));
}

// What the builder adds next runs only if the condition holds.
void add_rare_branch(IRBuilder<> &builder, Value *condition, Instruction &before) {
    MDNode *weights = MDBuilder(builder.getContext()).createUnlikelyBranchWeights();
    builder.SetInsertPoint(SplitBlockAndInsertIfThen(condition, &before, false, weights));
}

void check_alignment(Instruction &atomic, Access access) {
    IRBuilder<> builder(&atomic);
    Value *number = builder.CreatePtrToInt(*access.pointer, builder.getInt64Ty());
    Value *rest = builder.CreateAnd(number, builder.CreateSub(access.bytes, builder.getInt64(1)));
    add_rare_branch(builder, builder.CreateIsNotNull(rest), atomic), add_call(builder, "simulator.misaligned");
}

// The last byte decides, since an allocation starts at a granule.
void check_address(Instruction &instruction, Access access) {
    IRBuilder<> builder(&instruction);
    Type *word = builder.getInt64Ty(), *count = builder.getInt16Ty();
    Value *first = builder.CreatePtrToInt(*access.pointer, word), *bytes = builder.CreateZExt(access.bytes, word);
    Value *last = builder.CreateAdd(first, builder.CreateSub(bytes, builder.getInt64(1)));
    Value *index = builder.CreateLShr(builder.CreateAnd(last, (1ul << address_bits) - 1), granule_bits);
    Value *usable =
        builder.CreateLoad(count, builder.CreateGEP(count, address(builder.getPtrTy(), usable_bytes()), index));
    Value *is_refused =
        builder.CreateICmpUGE(builder.CreateAnd(last, (1 << granule_bits) - 1), builder.CreateZExt(usable, word));
    add_rare_branch(builder, is_refused, instruction);
    note_line(builder, line_of(instruction));
    bool is_generic = access.space() == generic_space;
    add_call(builder, "simulator.refused",
             {first, bytes, builder.getInt1(access.is_write), builder.getInt1(is_generic)});
}

} // namespace

void check_accesses(Module &module) {
    for (Function &function : module) {
        if (function.hasFnAttribute(unchecked)) continue;
        for (Instruction *instruction : instructions_of(function)) {
            IRBuilder<> builder(instruction->getContext());
            auto *call = dyn_cast<CallInst>(instruction);
            // A trap, a misaligned atomic and a hang are reported at the last of these lines.
            bool may_stop = instruction->isAtomic() || instruction->isVolatile() ||
                            (call && (call->doesNotReturn() || call->getIntrinsicID() == Intrinsic::trap));
            if (const char *line = may_stop && !isa<FenceInst>(instruction) ? line_of(*instruction) : nullptr)
                builder.SetInsertPoint(instruction), note_line(builder, line);
            for (Access access : accesses_of(*instruction)) {
                if (instruction->isAtomic()) check_alignment(*instruction, access);
                if (is_checked && is_contained({generic_space, global_space}, access.space()))
                    check_address(*instruction, access);
            }
        }
    }
}

} // namespace simulator
