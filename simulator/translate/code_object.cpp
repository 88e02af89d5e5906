#include "code_object.h"

#include "../machine/model.h"
#include "../stop.h"
#include "program.h"

#include <llvm/BinaryFormat/ELF.h>
#include <llvm/Object/ObjectFile.h>
#include <llvm/Object/OffloadBundle.h>

namespace simulator {

namespace {

// A program keeps its code, and so does this.
const char *decompressed(const char *image) {
    static auto &done = *new std::map<uint64_t, std::unique_ptr<llvm::MemoryBuffer>>;
    using Bundle = llvm::object::CompressedOffloadBundle;
    constexpr size_t longest_header = 32;
    auto header = llvm::expectedToOptional(Bundle::CompressedBundleHeader::tryParse({image, longest_header}));
    if (!header || !header->FileSize) unmodelled("this version of a compressed binary");
    auto &whole = done[header->Hash];
    if (!whole)
        whole = llvm::cantFail(
            Bundle::decompress(*llvm::MemoryBuffer::getMemBuffer({image, *header->FileSize}, "", false)));
    return whole->getBufferStart();
}

} // namespace

std::string_view code_object(const char *fat_binary, const Gpu &gpu) {
    auto starts_with = [&](std::string_view start) { return !std::strncmp(fat_binary, start.data(), start.size()); };
    if (starts_with("CCOB")) fat_binary = decompressed(fat_binary);
    if (starts_with(llvm::ELF::ElfMagic)) {
        auto header = take<llvm::ELF::Elf64_Ehdr>(fat_binary);
        bool is_for_gpu =
            header.e_machine == llvm::ELF::EM_AMDGPU && (header.e_flags & llvm::ELF::EF_AMDGPU_MACH) == gpu.elf_machine;
        // The linker writes the table of sections last.
        return {fat_binary - sizeof header, is_for_gpu ? header.e_shoff + header.e_shnum * header.e_shentsize : 0};
    }
    constexpr std::string_view magic = "__CLANG_OFFLOAD_BUNDLE__";
    if (!starts_with(magic)) return {};
    const char *at = fat_binary + magic.size();
    for (auto count = take<uint64_t>(at); count--;) {
        auto [offset, size, length] = take<std::array<uint64_t, 3>>(at);
        std::string_view target(std::exchange(at, at + length), length);
        if (target.substr(0, target.find(':')).ends_with(gpu.arch)) return {fat_binary + offset, size};
    }
    return {};
}

CodeObject::CodeObject(std::string_view elf) {
    using llvm::cantFail;
    auto file = cantFail(llvm::object::ObjectFile::createObjectFile({elf, "code object"}));
    for (auto &section : file->sections()) {
        if (cantFail(section.getName()) != ".llvmbc") continue;
        // The linker put the modules end to end. Each starts with LLVM's magic and its block of identification.
        constexpr std::string_view start("BC\xc0\xde\x35\x14\0\0", 8);
        for (std::string_view rest = cantFail(section.getContents()); !rest.empty();
             rest.remove_prefix(modules.back().size()))
            modules.push_back(rest.substr(0, rest.find(start, 1)));
    }
    if (modules.empty())
        unmodelled("a kernel that wasn't compiled for the simulator, such as a library's or one of an earlier build,");
    for (auto &symbol : file->symbols()) {
        llvm::StringRef name = cantFail(symbol.getName());
        if (!name.consume_back(".kd")) continue;
        auto section = cantFail(symbol.getSection());
        const char *at =
            cantFail(section->getContents()).data() + cantFail(symbol.getAddress()) - section->getAddress();
        auto words = take<std::array<uint32_t, 16>>(at);
        // Its first word of resources counts vector registers in eights.
        kernels[name.str()] = {words[0], words[1], (words[12] % 64 + 1) * 8};
    }
}

} // namespace simulator
