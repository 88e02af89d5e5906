// The steps that turn LLVM's code for an AMD GPU into code for the host.
#pragma once

#include "../machine/model.h"
#include "code_object.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <set>

namespace simulator {

// These are the address spaces of LLVM's target for AMD. The last is none of them, and holds the simulator's own data.
constexpr unsigned generic_space = 0, global_space = 1, shared_space = 3, constant_space = 4, private_space = 5,
                   own_space = 100;

// Puts shared variables where AMD's compiler has laid them out. A kernel's dynamic part starts at its `shared_bytes`.
void place_shared_variables(llvm::Module &module, std::map<std::string, CodeObject::Segments> &kernels);

// Has an atomic stop the run if its address isn't a multiple of its size. In a checked run, each access also tests that
// a kernel may use its address, and keeps its line for the report.
void check_accesses(llvm::Module &module);

// Gives each block its own shared memory, and makes the atomics and fences that other blocks see the host's.
void share_among_cores(llvm::Module &module);

// Replaces the instructions that tell where a thread is.
void read_positions(llvm::Module &module);

// Adds a function with a kernel's parameters, which runs a row of threads with no checks if it can, and says so. The
// result is null unless the kernel is simple.
llvm::Function *add_unchecked_row(llvm::Function &kernel);
constexpr const char *unchecked = "unchecked";
llvm::Value *row_length(llvm::IRBuilder<> &builder);

// Adds the function that a launch calls, with the kernel's code in it.
llvm::Function *add_entry(llvm::Function &kernel, bool meets, llvm::Function *unchecked_row);

// The place of a field of `current`, the value of one that is fixed while a thread runs, and a field of the thread's
// lane.
llvm::Value *current_field(llvm::IRBuilder<> &builder, const void *field);
llvm::Value *read_current(llvm::IRBuilder<> &builder, llvm::Type *type, const void *field);
llvm::Value *lane_field(llvm::IRBuilder<> &builder, size_t offset);

// Adds the switch to the next lane.
void pass_on(llvm::IRBuilder<> &builder);

struct Access {
    llvm::Use *pointer;
    llvm::Value *bytes;
    bool is_write;
    unsigned space() const { return (*pointer)->getType()->getPointerAddressSpace(); }
};

llvm::SmallVector<Access, 2> accesses_of(llvm::Instruction &instruction);

// Gives arithmetic the results that AMD's instructions have where LLVM, or the host, has others.
void compute_as_amd(llvm::Module &module);

// Replaces the assembly that only waits, loads or stores.
void replace_assembly(llvm::Module &module);

// Numbers the places where lanes meet, and returns the functions that can reach one.
std::set<const llvm::Function *> mark_meetings(llvm::Module &module);

// Replaces what the host can't run with calls of its model, or with a stop that names it.
void call_models(llvm::Module &module);

const Model *model_of(const llvm::Value *callee);

// Adds a call of one of the simulator's own models.
llvm::Value *add_call(llvm::IRBuilder<> &builder, const char *model, llvm::ArrayRef<llvm::Value *> arguments = {},
                      llvm::Type *result = nullptr);

// An address in this process.
inline llvm::Constant *address(llvm::PointerType *type, const void *pointer) {
    auto *number = llvm::ConstantInt::get(llvm::Type::getInt64Ty(type->getContext()), uintptr_t(pointer));
    return llvm::ConstantExpr::getIntToPtr(number, type);
}

// A list that stays valid while instructions are replaced.
inline std::vector<llvm::Instruction *> instructions_of(llvm::Function &function) {
    auto all = llvm::make_pointer_range(llvm::instructions(function));
    return {all.begin(), all.end()};
}

} // namespace simulator
