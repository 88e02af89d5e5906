"""These kernels test what one thread computes."""

from .kernel import NARROW, WIDE, Kernel

INTRINSICS = [
    "__popc(A)", "__clz(A)", "__ffs(A)", "__brev(A)", "__mul24(A, B)", "__umul24(A, B)", "__mulhi(A, B)",
    "__umulhi(A, B)", "__sad(A, B, 3)", "__usad(A, B, 3)", "__byte_perm(A, B, A & 0x7777)", "__hadd(int(A), int(B))",
    "__rhadd(A, B)", "__funnelshift_l(A, B, A)", "__funnelshift_rc(A, B, B)", "__popcll(A)", "__clzll(A)",
    "min(int(A), unsigned(B))", "max(int(A), int(B))", "abs(int(A))", "max((long long)(A), (long long)(B))",
]  # fmt: skip


def expression(k: Kernel, names: list[str], depth: int) -> str:
    if depth == 0:
        return k.pick(*names, *names, str(k.number(1, 300)), f"{k.number(1, 9)}u")
    left, right = expression(k, names, depth - 1), expression(k, names, k.number(0, depth - 1))
    return k.pick(
        f"({left} {k.pick('+', '-', '*')} {right})",
        f"({left} {k.pick('&', '|', '^')} {right})",
        f"({left} {k.pick('/', '%')} (({right} & 0x7e) + 1))",
        f"({left} {k.pick('<', '>=', '==')} {right} ? {k.pick(*names)} : {k.pick('-', '~')}{k.pick(*names)})",
        f"(({k.pick(*NARROW, *WIDE)}){left})",
        k.pick(*INTRINSICS).replace("A", k.pick(*names)).replace("B", right),
    )


def arithmetic(k: Kernel) -> None:
    names = [k.integer(k.pick(*NARROW, *WIDE)) for _ in range(4)]
    for _ in range(4):
        names.append(k.variable(k.pick(*NARROW, *WIDE), expression(k, names, 3)))
        k.keep(names[-1])
    real, whole = k.variable("float", k.source("special")), k.pick(*names)
    mixed = k.pick("R + W", "R * 0.5", "W / 4.0f", "fminf(R, W)", "fmaxf(R, 1)", "R < W", "floorf(R)", "rintf(R)",
                   "roundf(R)", "fmodf(R, 3)", "__saturatef(R)", "copysignf(2, R == R ? R : 1)")  # fmt: skip
    k.keep(f"float_bits({mixed.replace('R', real).replace('W', whole)})")


def casts(k: Kernel) -> None:
    for _ in range(2):
        real = k.pick("float", "float", "double")
        to, name = k.pick(*NARROW, *WIDE), k.variable(real, k.source("special" if k.chance(30) else "number"))
        value = k.pick(name, name, f"({name} * 4)", f"floor({name})", f"({name} - 0.5)")
        match k.number(0, 9):
            case 0 | 1:
                k.keep(k.pick(f"({to}){value}", f"static_cast<{to}>({value})"))
            case 2:
                k.keep(k.variable(to, value))
            case 3:
                row = k.name("row")
                k.add(f"__shared__ {to} {row}[128];", f"{row}[tid] = {value};")
                k.keep(f"{row}[tid]")
            case 4:
                k.keep(f"{k.function(to, f'{real} x', 'return x * 2;')}({name})")
            case 5:
                k.keep(f"{k.function('T', f'{real} x', 'return T(x);', 'template <class T> ')}<{to}>({name})")
            case 6:
                k.keep(f"{k.macro('x', f'(({to})(x))')}({value})")
            case 7:
                k.keep(f"make_{k.pick('uchar', 'short', 'int')}2({value}, 1).x")
            case 8:
                total = k.variable(to, "tid")
                k.add(f"{total} += {value};")
                k.keep(total)
            case _:
                best = k.variable(k.pick("int", "unsigned", "long long"), k.pick("INFINITY", "FLT_MAX", "1e30"))
                k.add(f"if ({best} > tid + zero) {best} = tid;")
                k.keep(best)


def shifts(k: Kernel) -> None:
    for _ in range(2):
        of_type = k.pick(*WIDE, "unsigned", "unsigned short")
        width, value = 64 if "long" in of_type or of_type == "size_t" else 32, k.integer(of_type)
        made = k.pick(f"tid % {width + 1}", f"{width} - tid % {width}", "tid", "tid - 3", "tid % 32", "tid / 4 * 8")
        count, sign = k.variable(k.pick("int", "unsigned", "unsigned char"), f"{made} + zero"), k.pick("<<", ">>")
        match k.number(0, 8):
            case 0:
                k.keep(f"{value} {sign} {count}")
            case 1:
                k.add(f"{value} {sign}= {count};")
                k.keep(value)
            case 2:
                k.keep(k.pick(f"(1u << {count}) - 1", f"~0u {sign} {count}", f"(1ull << {count}) - 1"))
            case 3:
                k.keep(f"{k.macro('x, n', f'((x) {sign} (n))')}({value}, {count})")
            case 4:
                k.keep(f"{k.function(of_type, f'{of_type} x, int lane', f'return x {sign} lane;')}({value}, {count})")
            case 5:
                helper = k.function("T", "T x, int n", f"return x {sign} n | 1;", "template <class T> ")
                k.keep(f"{helper}({value}, {count})")
            case 6:
                k.keep(f"{value} >> {count} % {width} | {value} * 3 << ({width} - {count} % {width})")
            case 7:
                k.add(f"for (int bit = zero; bit <= {width}; bit += {k.pick('4', '8', '16')})")
                k.add(f"    keep(digest, {value} {sign} bit);")
            case _:
                k.keep(f"[=](int by) {{ return {value} {sign} by; }}({count})")


def overflow(k: Kernel) -> None:
    of_type = k.pick("int", "int", "long long")
    x, y, step = k.integer(of_type), k.integer("int"), k.number(1, 9)
    forms = [
        f"{x} + {step} > {x}", f"{x} * {2 * step} / {2 * step}", f"abs({y}) < 0", f"-{x} < 0", f"{x} - {y} < 0",
        f"(long long)({y} * 65599 + {step})", f"({x} * 1103515245 + 12345) % 1000", f"{x} * {x} < 0",
        f"({y} + {y}) / 2", f"(size_t)({y} + {step})", f"{y} << 1 >> 1", f"{x} + {step} < {y} + {step}",
    ]  # fmt: skip
    for _ in range(2):
        k.keep(k.pick(*forms))
    if k.chance(40):
        k.add(f"for (int i = 0; i < 9 + zero; i++) {x} = {x} * 31 + {y};")
        k.keep(f"{x} < 0 ? -{x} % 97 : {x} % 97")


def punning(k: Kernel) -> None:
    real, whole, box = k.variable("float", k.source("number")), k.integer("unsigned"), k.name("box")
    other = k.pick("unsigned", "unsigned short", "short", "int")
    match k.number(0, 5):
        case 0:
            k.add(f"union {{ float real; {other} parts[2]; }} {box} = {{}};", f"{box}.real = {real};")
            k.keep(f"{box}.parts[0]")
        case 1:
            k.keep(k.pick(f"*({other} *)&{real}", f"reinterpret_cast<{other} &>({real})"))
        case 2:
            k.add(f"__shared__ float {box}[128];", f"{other} *view = ({other} *)({box} + tid + zero);")
            k.add("*view = 5;", f"{box}[tid] = {real};")
            k.keep("*view")
        case 3:
            k.add(f"__shared__ __align__(16) unsigned short {box}[128 * 8];", "for (int i = 0; i < 3 + zero; i++) {")
            k.add(f"    for (int j = 0; j < 8; j++) {box}[tid * 8 + j + zero] = {whole} + i * j;")
            k.add(f"    keep(digest, (({k.pick('uint4', 'int4')} *){box})[tid].{k.pick(*'xyzw')});", "}")
        case 4:
            helper = k.function(other, f"{other} *view, float *real, float x", "*view = 1; *real = x; return *view;")
            k.keep(f"{helper}(({other} *)(out + tid + zero), (float *)(out + tid), {real})")
        case _:
            k.shared_bytes = 128 * 8
            k.add(f"__shared__ {k.pick('char', 'short', 'int')} {box}[{k.number(1, 3)}];")
            k.add(f"extern __shared__ {k.pick('char', 'unsigned char', 'float')} {box}_rest[];")
            k.add(f"auto *sums = (unsigned long long *){box}_rest;", f"sums[tid] = 0, {box}[zero] = 2;")
            k.add("__syncthreads();", f"atomicAdd(sums + tid % 4, {whole});", "__syncthreads();")
            k.keep(f"sums[tid % 4] + {box}[0] + (size_t)sums % 8")


def unset_values(k: Kernel) -> None:
    of_type, leader, value = k.pick("int", "unsigned", "float", "long long"), k.number(0, 31), k.name("unset")
    k.add("__shared__ unsigned calls;", "calls = 0;", "__syncthreads();")
    made = f"(atomicAdd(&calls, 1), {k.source('word')} % 1000)"
    match k.number(0, 4):
        case 0 | 1:
            shuffle = f"__shfl_sync(0xffffffff, {value}, {leader})"
            k.add(f"{of_type} {value};", f"if (tid % 32 == {leader}) {value} = {made};")
            is_direct = k.chance(50)
            k.keep(
                shuffle if is_direct else f"{k.function(of_type, f'{of_type} {value}', f'return {shuffle};')}({value})"
            )
        case 2:
            body = k.pick("atomicAdd(calls, 1);", "if (x % 3) { atomicAdd(calls, 1); return 1; }")
            k.add(f"{k.function(k.pick(of_type, 'bool'), 'unsigned *calls, int x', body)}(&calls, tid);")
        case 3:
            helper = k.function("int", f"{of_type} x, bool is_set", "return is_set ? x : 7;")
            k.add(f"{of_type} {value};", f"if (tid % 3 == zero) {value} = {made};")
            k.keep(f"{helper}({value}, tid % 3 == 0)")
        case _:
            helper = k.function(
                of_type, "unsigned *calls, int x", f"{of_type} r; if (x & 1) r = atomicAdd(calls, 1) * 0 + x; return r;"
            )
            k.add(f"{of_type} {value} = {helper}(&calls, tid);", f"if ((tid + zero) & 1) keep(digest, {value});")
    k.add("__syncthreads();")
    k.keep("calls")


def choices(k: Kernel) -> None:
    """A branch picks the member to change, which the back end must merge."""
    members, real = "xyzw"[: k.number(2, 4)], k.pick("float", "float", "double", "int")
    record = k.name("Record")
    k.helpers.append(f"struct __align__(16) {record} {{ {real} {', '.join(members)}; }};")
    k.add(f"__shared__ {record} all[128];")
    k.add(
        f"all[tid] = {{{', '.join(f'{real}(' + k.source('word') + ' % 999)' for _ in members)}}};", "__syncthreads();"
    )
    k.add(f"{record} r = all[tid ^ 1];", "__syncthreads();", "for (int round = 0; round < 4 + blockIdx.x; round++) {")
    k.add(f"    int face = {k.pick('round', 'round + blockIdx.x', '(round + tid) % 4', '(round + tid / 64) % 4')};")
    change = k.pick(
        "r.A = -r.A;", "r.A = -r.A;", "r.A = r.B;", "{ auto t = r.A; r.A = r.B; r.B = t; }", "r.A = abs(r.B);"
    )
    for index, member in enumerate(members):
        test = f"if (face == {index}) " if index < len(members) - 1 else ""
        action = change.replace("A", member).replace("B", members[index - 1])
        k.add(f"    {'else ' * (index > 0)}{test}{action}")
    k.add("    all[tid] = r;", "    __syncthreads();")
    k.add(*(f"    keep(digest, float_bits(all[tid ^ 2].{member}));" for member in members), "    __syncthreads();", "}")
