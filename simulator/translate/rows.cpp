// A simple kernel gets a second loop over a row's threads, with no checks, which the host's compiler can vectorise.
// That runs if each access moves by a fixed step from thread to thread, and all that lies between its ends is usable.
#include "translate.h"

#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/IntrinsicsAMDGPU.h>
#include <llvm/Transforms/Utils/Cloning.h>

using namespace llvm;

namespace simulator {
namespace {

constexpr unsigned most_instructions = 400;

Intrinsic::ID intrinsic_of(const Value *value) {
    return isa<IntrinsicInst>(value) ? cast<IntrinsicInst>(value)->getIntrinsicID() : Intrinsic::not_intrinsic;
}

bool is_x(const Value *value) { return intrinsic_of(value) == Intrinsic::amdgcn_workitem_id_x; }

bool is_pure(const CallInst &call) {
    return isa<IntrinsicInst>(call) && call.doesNotAccessMemory() && !call.isConvergent() &&
           !is_contained({Intrinsic::amdgcn_mbcnt_lo, Intrinsic::amdgcn_mbcnt_hi}, call.getIntrinsicID());
}

// An argument or a field of the launch can be read even where the kernel wouldn't have read it.
bool reads_launch(const LoadInst &load) {
    const Value *base = load.getPointerOperand()->stripInBoundsConstantOffsets();
    bool is_argument = isa<Argument>(base) && cast<Argument>(base)->hasByRefAttr();
    if (auto *field = dyn_cast<GetElementPtrInst>(base)) base = field->getPointerOperand();
    return is_argument ||
           is_contained({Intrinsic::amdgcn_implicitarg_ptr, Intrinsic::amdgcn_dispatch_ptr}, intrinsic_of(base));
}

bool keeps_line(const Instruction &operation, unsigned moving_operands) {
    auto *constant = dyn_cast<ConstantInt>(operation.getOperand(operation.getNumOperands() - 1));
    switch (operation.getOpcode()) {
    case Instruction::Mul: return moving_operands == 1;
    case Instruction::Shl: return constant;
    case Instruction::And: return constant && constant->getValue().isMask(32);
    case Instruction::Or: return cast<PossiblyDisjointInst>(operation).isDisjoint();
    case Instruction::Add:
    case Instruction::Sub: return true;
    default: return isa<GetElementPtrInst, SExtInst, ZExtInst, TruncInst, AddrSpaceCastInst, FreezeInst>(operation);
    }
}

enum class Change { none, linear, other };

// This tells how a value changes along a row, if it can be computed ahead.
Change change_of(Value *value, std::map<Value *, Change> &known) {
    auto *instruction = dyn_cast<Instruction>(value);
    if (!instruction || is_x(value)) return instruction ? Change::linear : Change::none;
    auto [entry, is_new] = known.try_emplace(value, Change::other);
    if (!is_new || isa<PHINode>(value) || (isa<LoadInst>(value) && !reads_launch(*cast<LoadInst>(value))))
        return entry->second;
    unsigned moving = 0;
    for (Value *operand : instruction->operands()) {
        Change change = change_of(operand, known);
        if (change == Change::other) return change;
        moving += change == Change::linear;
    }
    return entry->second = !moving ? Change::none : keeps_line(*instruction, moving) ? Change::linear : Change::other;
}

bool is_simple(Function &kernel) {
    std::map<Value *, Change> known;
    auto is_simple = [&](Instruction &instruction) {
        if (instruction.isAtomic() || instruction.isVolatile() || isa<AllocaInst, UnreachableInst>(instruction))
            return false;
        if (auto *call = dyn_cast<CallInst>(&instruction)) return is_pure(*call) || isa<AssumeInst>(call);
        return all_of(accesses_of(instruction), [&](Access access) {
            return access.space() == constant_space ||
                   (access.space() <= global_space && change_of(*access.pointer, known) != Change::other);
        });
    };
    return kernel.getInstructionCount() <= most_instructions && all_of(instructions(kernel), is_simple);
}

Value *value_at(IRBuilder<> &builder, Value *value, Value *x, std::map<Value *, Value *> &copies) {
    auto *instruction = dyn_cast<Instruction>(value);
    if (!instruction || is_x(value)) return instruction ? x : value;
    if (copies.contains(value)) return copies[value];
    Instruction *copy = instruction->clone();
    for (Use &operand : copy->operands()) operand.set(value_at(builder, operand, x, copies));
    return copies[value] = builder.Insert(copy);
}

} // namespace

Function *add_unchecked_row(Function &kernel) {
    if (!is_simple(kernel)) return nullptr;
    ValueToValueMapTy originals;
    LLVMContext &context = kernel.getContext();
    IRBuilder<> builder(context);
    Function *row = Function::Create(FunctionType::get(builder.getInt1Ty(), kernel.getFunctionType()->params(), false),
                                     Function::InternalLinkage, kernel.getName() + ".row", kernel.getParent());
    for (auto [own, copy] : zip(kernel.args(), row->args())) originals[&own] = &copy;
    SmallVector<ReturnInst *> returns;
    CloneFunctionInto(row, &kernel, originals, CloneFunctionChangeType::LocalChangesOnly, returns);
    row->setLinkage(Function::InternalLinkage), row->setCallingConv(CallingConv::C), row->addFnAttr(unchecked);
    auto body = instructions_of(*row);
    BasicBlock *first = &row->front();
    auto block = [&](BasicBlock *before = nullptr) { return BasicBlock::Create(context, "", row, before); };
    BasicBlock *start = block(first), *refused = block(), *next = block(), *end = block();

    builder.SetInsertPoint(start);
    Value *length = row_length(builder), *last = builder.CreateSub(length, builder.getInt32(1)),
          *is_usable = builder.getTrue();
    std::map<Value *, Value *> copies[3];
    for (Instruction *instruction : body)
        for (Access access : accesses_of(*instruction)) {
            if (access.space() == constant_space) continue;
            SmallVector<Value *> arguments{length, access.bytes};
            for (auto [x, known] : zip(std::array<Value *, 3>{builder.getInt32(0), builder.getInt32(1), last}, copies))
                arguments.push_back(
                    builder.CreatePtrToInt(value_at(builder, *access.pointer, x, known), builder.getInt64Ty()));
            is_usable = builder.CreateAnd(is_usable,
                                          add_call(builder, "simulator.is_row_usable", arguments, builder.getInt1Ty()));
        }
    builder.CreateCondBr(is_usable, first, refused);
    builder.SetInsertPoint(refused), builder.CreateRet(builder.getFalse());

    builder.SetInsertPoint(&first->front());
    PHINode *x = builder.CreatePHI(builder.getInt32Ty(), 2);
    for (Instruction *instruction : body)
        if (is_x(instruction)) instruction->replaceAllUsesWith(x), instruction->eraseFromParent();
    for (ReturnInst *old : returns) builder.SetInsertPoint(old), builder.CreateBr(next), old->eraseFromParent();
    builder.SetInsertPoint(next);
    Value *later = builder.CreateAdd(x, builder.getInt32(1));
    x->addIncoming(builder.getInt32(0), start), x->addIncoming(later, next);
    builder.CreateCondBr(builder.CreateICmpULT(later, length), first, end);
    builder.SetInsertPoint(end), builder.CreateRet(builder.getTrue());
    return row;
}

} // namespace simulator
