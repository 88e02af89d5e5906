// Places are numbered in the order in which a wavefront passes them: a branch before where it rejoins, and all of a
// loop before what follows it.
#include "../machine/current.h"
#include "translate.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/PostDominators.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

using namespace llvm;

namespace simulator {
namespace {

bool calls_meeting(const Instruction *instruction) {
    auto *call = dyn_cast_or_null<CallInst>(instruction);
    const Model *model = call ? model_of(call->getCalledOperand()) : nullptr;
    return model && model->meets;
}

constexpr unsigned reads = 1, writes = 2;

// What an access does to memory in which lanes keep step: shared memory, and whatever is volatile.
unsigned effect_of(const Instruction &access) {
    static const bool is_strict = std::getenv("SIMULATOR_LOCKSTEP");
    const Value *pointer = isa<AtomicRMWInst>(access) ? access.getOperand(0) : getLoadStorePointerOperand(&access);
    if (auto *copy = dyn_cast<MemTransferInst>(&access))
        return (copy->getSourceAddressSpace() == shared_space) * reads +
               (copy->getDestAddressSpace() == shared_space) * writes;
    unsigned space = pointer ? pointer->getType()->getPointerAddressSpace() : private_space;
    bool is_seen = space != private_space && space != constant_space && (access.isVolatile() || is_strict);
    return !is_seen && space != shared_space ? 0 : isa<LoadInst>(access) ? reads : writes;
}

// Finds the reads that may follow a write with no meeting between, and the writes that may so follow a read.
void find_hazards(const Function &function, std::set<const Instruction *> &hazards) {
    bool is_kernel = function.getCallingConv() == CallingConv::AMDGPU_KERNEL;
    std::map<const BasicBlock *, unsigned> at_start{{&function.front(), is_kernel ? 0 : reads | writes}};
    for (std::vector pending{&function.front()}; !pending.empty();) {
        const BasicBlock *block = pending.back();
        pending.pop_back();
        unsigned done = at_start[block];
        for (const Instruction &instruction : *block) {
            unsigned effect = effect_of(instruction);
            if ((effect & reads && done & writes) || (effect & writes && done & reads)) hazards.insert(&instruction);
            done = (hazards.contains(&instruction) || calls_meeting(&instruction) ? 0 : done) | effect;
        }
        for (const BasicBlock *next : successors(block)) {
            auto [entry, is_new] = at_start.try_emplace(next, done);
            if (is_new || done & ~entry->second) entry->second |= done, pending.push_back(next);
        }
    }
}

// A barrier's own fences need no meeting.
bool is_lone_fence(const Instruction &fence) {
    return isa<FenceInst>(fence) && !calls_meeting(fence.getPrevNode()) && !calls_meeting(fence.getNextNode());
}

// Whether a loop's end depends on what another thread writes.
bool polls(const Loop &loop) {
    SmallVector<BasicBlock *> exits;
    loop.getExitingBlocks(exits);
    SmallSetVector<const Instruction *, 16> inputs;
    for (BasicBlock *exit : exits) inputs.insert(exit->getTerminator());
    for (size_t at = 0; at < inputs.size(); at++) {
        if (inputs[at]->isAtomic() || inputs[at]->isVolatile()) return true;
        for (const Value *operand : inputs[at]->operands())
            if (auto *input = dyn_cast<Instruction>(operand); input && loop.contains(input)) inputs.insert(input);
    }
    return false;
}

struct Marker {
    std::set<const Function *> meeting;
    std::set<const Instruction *> hazards;
    bool pointers_meet = false;
    uint32_t place = 0;

    bool leads_to_meeting(const Instruction &instruction) const {
        auto *call = dyn_cast<CallInst>(&instruction);
        return call && (call->isIndirectCall() ? pointers_meet
                                               : meeting.contains(dyn_cast<Function>(call->getCalledOperand())));
    }

    bool meets(const Instruction &instruction) const {
        return leads_to_meeting(instruction) || hazards.contains(&instruction) || is_lone_fence(instruction);
    }

    void find_functions(Module &module) {
        for (Function &function : module) {
            const Model *model = model_of(&function);
            if (model && model->meets) meeting.insert(&function);
            if (function.isDeclaration()) continue;
            find_hazards(function, hazards);
            LoopInfo loops{DominatorTree(function)};
            if (any_of(loops.getLoopsInPreorder(), [](Loop *loop) { return polls(*loop); })) meeting.insert(&function);
        }
        for (size_t known = -1; std::exchange(known, meeting.size()) != meeting.size();) {
            pointers_meet = any_of(meeting, [](const Function *function) {
                return function->getCallingConv() != CallingConv::AMDGPU_KERNEL && function->hasAddressTaken();
            });
            for (Function &function : module)
                if (any_of(instructions(function), [&](auto &each) { return meets(each); })) meeting.insert(&function);
        }
    }

    // Whether a wavefront may wait here for others.
    bool may_wait(const Instruction &instruction) const {
        if (!leads_to_meeting(instruction)) return false;
        const Value *callee = cast<CallInst>(instruction).getCalledOperand();
        return !model_of(callee) || callee->getName() == "llvm.amdgcn.s.barrier";
    }

    // A wavefront finishes one branch before it starts another. So while one waits, no lane may run ahead in the
    // others.
    void hold_branches(const Function &function, const DominatorTree &tree, const LoopInfo &loops) {
        std::set<const BasicBlock *> seen;
        for (const BasicBlock &block : function) {
            bool is_polling = loops.isLoopHeader(&block) && polls(*loops.getLoopFor(&block));
            if (!is_polling && none_of(block, [&](auto &each) { return may_wait(each); })) continue;
            for (auto *node = tree.getNode(&block); node && seen.insert(node->getBlock()).second;)
                node = node->getIDom();
        }
        PostDominatorTree after(const_cast<Function &>(function));
        for (const BasicBlock &fork : function) {
            auto waits_apart = [&](const BasicBlock *side) {
                return seen.contains(side) && !after.dominates(side, &fork);
            };
            if (none_of(successors(&fork), waits_apart)) continue;
            for (const BasicBlock *side : successors(&fork)) hazards.insert(&*side->getFirstInsertionPt());
        }
    }

    void set_place(IRBuilder<> &builder) {
        builder.CreateStore(builder.getInt32(place), lane_field(builder, offsetof(Lane, place)));
    }

    void add_meeting(Instruction *before, const char *model) {
        IRBuilder<> builder(before);
        set_place(builder), add_call(builder, model);
    }

    void mark(Instruction &instruction) {
        IRBuilder<> builder(&instruction);
        place++;
        if (!leads_to_meeting(instruction)) {
            add_meeting(&instruction, "simulator.meet");
        } else if (model_of(cast<CallInst>(instruction).getCalledOperand())) {
            set_place(builder);
        } else {
            add_call(builder, "simulator.enter", builder.getInt32(place));
            builder.SetInsertPoint(instruction.getNextNode()), add_call(builder, "simulator.leave");
        }
    }

    // Marks a loop, or with none the whole function. Lanes start a loop's next round together.
    void mark(ArrayRef<BasicBlock *> order, const LoopInfo &loops, const Loop *loop) {
        uint32_t first = place;
        bool is_polling = loop && polls(*loop);
        for (BasicBlock *block : order) {
            const Loop *own = loops.getLoopFor(block);
            if (own == loop) {
                auto chosen = make_filter_range(*block, [&](Instruction &each) { return meets(each); });
                for (Instruction *instruction : to_vector(make_pointer_range(chosen))) mark(*instruction);
            } else if (own && own->getHeader() == block && own->getParentLoop() == loop) {
                mark(order, loops, own);
            }
        }
        if (!loop || (place == first && !is_polling)) return;
        SmallVector<BasicBlock *> latches;
        loop->getLoopLatches(latches);
        place++;
        BasicBlock *latch = SplitBlockPredecessors(loop->getHeader(), latches, "");
        add_meeting(latch->getTerminator(), is_polling ? "simulator.poll" : "simulator.meet");
    }
};

} // namespace

std::set<const Function *> mark_meetings(Module &module) {
    Marker marker;
    marker.find_functions(module);
    for (Function &function : module) {
        if (function.isDeclaration() || !marker.meeting.contains(&function)) continue;
        DominatorTree tree(function);
        LoopInfo loops(tree);
        marker.hold_branches(function, tree, loops);
        marker.mark(to_vector(ReversePostOrderTraversal(&function)), loops, nullptr);
    }
    return marker.meeting;
}

} // namespace simulator
