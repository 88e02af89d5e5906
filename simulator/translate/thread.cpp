// Compiled code reads where it is from the core's `current`, with no call.
#include "../gpu.h"
#include "../machine/current.h"
#include "translate.h"

#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/IntrinsicsAMDGPU.h>
#include <llvm/Transforms/Utils/Cloning.h>

using namespace llvm;

namespace simulator {
namespace {

// On x86-64, addresses of this space count from the thread's pointer.
constexpr unsigned thread_space = 257;

Value *constant_load(IRBuilder<> &builder, Type *type, Value *place) {
    LoadInst *load = builder.CreateLoad(type, place);
    load->setMetadata(LLVMContext::MD_invariant_load, MDNode::get(builder.getContext(), {}));
    return load;
}

Value *position(IRBuilder<> &builder, const CallInst &call) {
    auto of_core = [&](const void *field) { return read_current(builder, call.getType(), field); };
    auto of_thread = [&](int axis) {
        Value *place = lane_field(builder, offsetof(Lane, id) + axis * sizeof(uint32_t));
        return axis ? constant_load(builder, call.getType(), place) : builder.CreateLoad(call.getType(), place);
    };
    auto count_below = [&](int first) {
        Value *index = builder.CreateLoad(builder.getInt32Ty(), lane_field(builder, offsetof(Lane, index)));
        Value *own = builder.CreateShl(builder.getInt64(1), builder.CreateZExt(index, builder.getInt64Ty()));
        Value *below = builder.CreateLShr(builder.CreateSub(own, builder.getInt64(1)), first);
        Value *chosen = builder.CreateAnd(builder.CreateTrunc(below, call.getType()), call.getArgOperand(0));
        return builder.CreateAdd(builder.CreateUnaryIntrinsic(Intrinsic::ctpop, chosen), call.getArgOperand(1));
    };
    switch (call.getIntrinsicID()) {
    case Intrinsic::amdgcn_workitem_id_x: return of_thread(0);
    case Intrinsic::amdgcn_workitem_id_y: return of_thread(1);
    case Intrinsic::amdgcn_workitem_id_z: return of_thread(2);
    case Intrinsic::amdgcn_workgroup_id_x: return of_core(&current.block[0]);
    case Intrinsic::amdgcn_workgroup_id_y: return of_core(&current.block[1]);
    case Intrinsic::amdgcn_workgroup_id_z: return of_core(&current.block[2]);
    case Intrinsic::amdgcn_dispatch_ptr: return of_core(&current.packet);
    case Intrinsic::amdgcn_dispatch_id: return of_core(&current.launch_number);
    case Intrinsic::amdgcn_implicitarg_ptr: return of_core(&current.hidden);
    case Intrinsic::amdgcn_mbcnt_lo: return count_below(0);
    case Intrinsic::amdgcn_mbcnt_hi: return count_below(32);
    default: return nullptr;
    }
}

} // namespace

Value *current_field(IRBuilder<> &builder, const void *field) {
    uintptr_t offset = uintptr_t(field) - uintptr_t(__builtin_thread_pointer());
    return builder.CreateIntToPtr(builder.getInt64(offset), builder.getPtrTy(thread_space));
}

Value *read_current(IRBuilder<> &builder, Type *type, const void *field) {
    return constant_load(builder, type, current_field(builder, field));
}

Value *lane_field(IRBuilder<> &builder, size_t offset) {
    Value *lane = read_current(builder, builder.getPtrTy(own_space), &current.lane);
    return builder.CreateConstGEP1_64(builder.getInt8Ty(), lane, offset);
}

void pass_on(IRBuilder<> &builder) {
    std::string constraints = "={rdx},0,~{memory},~{flags}";
    for (const char *name : {"rax", "rcx", "rsi", "rdi", "r8", "r9", "r10", "r11", "r12", "r13", "r14", "r15"})
        constraints += std::string(",~{") + name + "}";
    for (int index = 0; index < 32; index++) constraints += ",~{xmm" + std::to_string(index) + "}";
    for (int index = 0; index < 8; index++) constraints += ",~{k" + std::to_string(index) + "}";
    Type *pointer = builder.getPtrTy();
    builder.CreateCall(InlineAsm::get(FunctionType::get(pointer, pointer, false), PASS_ON, constraints, true),
                       read_current(builder, pointer, &current.self));
}

void read_positions(Module &module) {
    for (Function &function : module)
        for (Instruction *old : instructions_of(function)) {
            IRBuilder<> builder(old);
            if (Value *found = isa<CallInst>(old) ? position(builder, *cast<CallInst>(old)) : nullptr)
                old->replaceAllUsesWith(found), old->eraseFromParent();
        }
}

Value *row_length(IRBuilder<> &builder) {
    Value *packet = read_current(builder, builder.getPtrTy(own_space), &current.packet);
    Value *place = builder.CreateConstGEP1_64(builder.getInt8Ty(), packet, offsetof(Packet, block));
    return builder.CreateZExt(builder.CreateLoad(builder.getInt16Ty(), place), builder.getInt32Ty());
}

Function *add_entry(Function &kernel, bool meets, Function *unchecked_row) {
    LLVMContext &context = kernel.getContext();
    IRBuilder<> builder(context);
    Type *pointer = builder.getPtrTy(), *word = builder.getInt32Ty();
    auto *entry = Function::Create(FunctionType::get(builder.getVoidTy(), false), Function::ExternalLinkage,
                                   kernel.getName() + ".entry", kernel.getParent());
    entry->addFnAttrs(AttrBuilder(context, kernel.getAttributes().getFnAttrs()));
    builder.SetInsertPoint(BasicBlock::Create(context, "", entry));
    SmallVector<Value *> arguments;
    Value *slots = read_current(builder, pointer, &current.arguments);
    for (Argument &parameter : kernel.args()) {
        Value *slot = builder.CreateConstGEP1_64(pointer, slots, parameter.getArgNo());
        Value *place = builder.CreateLoad(parameter.hasByRefAttr() ? parameter.getType() : pointer, slot);
        arguments.push_back(parameter.hasByRefAttr() ? place : builder.CreateLoad(parameter.getType(), place));
    }
    InlineFunctionInfo inlining;
    if (meets) {
        CallInst *call = builder.CreateCall(&kernel, arguments);
        builder.CreateStore(builder.getInt32(ended), lane_field(builder, offsetof(Lane, place)));
        pass_on(builder), builder.CreateUnreachable();
        return InlineFunction(*call, inlining), entry;
    }

    // The lane's index starts as the number of the row's first thread in its block.
    Value *index = lane_field(builder, offsetof(Lane, index)), *id = lane_field(builder, offsetof(Lane, id));
    Value *first = builder.CreateLoad(word, index), *length = row_length(builder);
    BasicBlock *start = builder.GetInsertBlock(), *loop = BasicBlock::Create(context, "", entry),
               *end = BasicBlock::Create(context, "", entry);
    unchecked_row ? builder.CreateCondBr(builder.CreateCall(unchecked_row, arguments), end, loop)
                  : builder.CreateBr(loop);
    builder.SetInsertPoint(loop);
    PHINode *x = builder.CreatePHI(word, 2);
    builder.CreateStore(builder.CreateAnd(builder.CreateAdd(first, x), gpu->lanes - 1), index);
    builder.CreateStore(x, id);
    CallInst *call = builder.CreateCall(&kernel, arguments);
    Value *next = builder.CreateAdd(x, builder.getInt32(1));
    x->addIncoming(builder.getInt32(0), start), x->addIncoming(next, loop);
    builder.CreateCondBr(builder.CreateICmpULT(next, length), loop, end);
    builder.SetInsertPoint(end), builder.CreateRetVoid();
    return InlineFunction(*call, inlining), entry;
}

} // namespace simulator
