#include "translate.h"

#include <llvm/IR/InlineAsm.h>

using namespace llvm;

namespace simulator {
namespace {

// Returns false for what it doesn't know. rocPRIM writes its atomic accesses of 128 bits this way.
bool replace(CallInst &call, StringRef text) {
    SmallVector<StringRef> lines;
    text.split(lines, '\n');
    erase_if(lines, [](StringRef line) {
        return line.trim().empty() || line.trim().starts_with("s_waitcnt") || line.trim().starts_with("s_nop");
    });
    IRBuilder<> builder(&call);
    auto is_access = [&](const std::string &way) {
        return lines.size() == 1 && any_of(std::array{"global_", "flat_"}, [&](const char *space) {
                   return lines[0].trim().starts_with(space + way + "_dwordx4 $0, $1");
               });
    };
    if (is_access("load")) {
        LoadInst *load = builder.CreateAlignedLoad(builder.getInt128Ty(), call.getArgOperand(0), Align(16), true);
        load->setAtomic(AtomicOrdering::Monotonic);
        call.replaceAllUsesWith(builder.CreateBitCast(load, call.getType()));
    } else if (is_access("store")) {
        Value *bits = builder.CreateBitCast(call.getArgOperand(1), builder.getInt128Ty());
        builder.CreateAlignedStore(bits, call.getArgOperand(0), Align(16), true)->setAtomic(AtomicOrdering::Monotonic);
    } else if (lines.empty() && call.arg_size() == 1 && call.getArgOperand(0)->getType() == call.getType()) {
        call.replaceAllUsesWith(call.getArgOperand(0));
    } else {
        return lines.empty() && call.use_empty();
    }
    return true;
}

} // namespace

void replace_assembly(Module &module) {
    for (Function &function : module)
        for (Instruction *instruction : instructions_of(function))
            if (auto *call = dyn_cast<CallInst>(instruction); call && call->isInlineAsm())
                if (replace(*call, cast<InlineAsm>(call->getCalledOperand())->getAsmString())) call->eraseFromParent();
}

} // namespace simulator
