"""These kernels test what threads do together."""

from .kernel import Kernel

SHAPES = [(7, 5, 3), (33, 1, 1), (48, 2, 1), (16, 3, 2), (5, 13, 1), (100, 1, 1), (32, 3, 1), (1, 1, 50), (20, 4, 1)]


def lane_operation(k: Kernel, mask: str, value: str, is_whole: bool) -> str:
    """Only a whole warp may read lanes by their distance."""
    width, first = k.pick("", ", 16", ", 8", ", 2"), f"__ffs({mask}) - 1"
    by_distance = [f"__shfl_{way}_sync({mask}, {value}, {k.number(0, 17)}{width})" for way in ("up", "down", "xor")] + [
        f"__shfl_sync({mask}, {value}, tid * {k.number(1, 7)} - 9{width})"
    ]
    return k.pick(
        *(by_distance * 2 if is_whole else []),
        f"__shfl_sync({mask}, {value}, {first})",
        f"__ballot_sync({mask}, {value} & 2)",
        f"__{k.pick('any', 'all')}_sync({mask}, {value} % 9 {k.pick('==', '!=')} 0)",
        f"__match_any_sync({mask}, {value} & 3)",
        f"__reduce_{k.pick('add', 'min', 'max', 'xor')}_sync({mask}, unsigned({value}))",
    )


def lanes(k: Kernel) -> None:
    value = k.integer(k.pick("int", "unsigned", "long long", "short"))
    for _ in range(3):
        match k.number(0, 3):
            case 0:
                k.keep(lane_operation(k, "0xffffffff", value, True))
            case 1:
                k.add(f"if (tid / 32 % 2 == zero) keep(digest, {lane_operation(k, '0xffffffff', value, True)});")
            case 2:
                test = f"{value} % {k.number(2, 5)} == 0"
                mask = k.variable("unsigned", f"__ballot_sync(0xffffffff, {test})")
                k.add(f"if ({test}) keep(digest, {lane_operation(k, mask, value, False)});")
            case _:
                k.add(f"for (int i = 0; i <= tid / warpSize; i++) {value} += __shfl_xor_sync(~0u, {value} / 4, i + 1);")
                k.keep(value)


def shapes(k: Kernel) -> None:
    k.block = SHAPES[k.number(0, len(SHAPES) - 1)]
    value = k.integer("unsigned")
    left = k.variable("int", "min(32, int(blockDim.x * blockDim.y * blockDim.z) - tid / 32 * 32)")
    mask = k.variable(
        "unsigned", k.pick(f"(1u << {left}) - 1", f"0xffffffff >> (32 - {left})", "__ballot_sync(~0u, 1)")
    )
    k.keep(lane_operation(k, mask, value, False))
    k.add("__shared__ unsigned all[128];", f"all[tid] = {value};")
    k.keep(k.pick(f"__syncthreads_count({value} % 3)", f"__syncthreads_and({value} % 99) != 0"))
    k.keep(f"all[(tid + {k.number(1, 40)}) % {k.threads}] + threadIdx.y * 3 + threadIdx.z")


def exits(k: Kernel) -> None:
    if k.chance(40):
        k.block = (16, 8, 1)
    limit = k.number(1, 127)
    test = k.pick(
        f"tid >= {limit}", f"tid < {limit}", f"tid % {k.number(2, 7)} == 0", "tid / 32 % 2 == 0", "threadIdx.x > 9"
    )
    k.add("__shared__ unsigned total;", "total = 0;", "__syncthreads();", f"if ({test}) return;")
    for _ in range(2):
        match k.number(0, 2):
            case 0:
                k.keep(f"__syncthreads_count({k.source('word')} % 3)")
            case 1:
                k.keep(f"__syncthreads_{k.pick('or', 'and')}(tid {k.pick('==', '!=')} {k.number(0, 127)}) != 0")
            case _:
                k.add("atomicAdd(&total, tid);", "__syncthreads();")
                k.keep("total")
                k.add("__syncthreads();")


def lock(k: Kernel) -> None:
    take = k.pick("atomicCAS(lock, 0, 1) == 0", "atomicExch(lock, 1) == 0", "!(atomicOr(lock, 1) & 1)")
    give, work = "__threadfence(); atomicExch(lock, 0);", "*total = *total + tid;"
    if k.chance(30):
        take = f"{k.function('bool', 'int *lock', f'return {take};')}(lock)"
    k.add("int *lock = &state[0];", "volatile int *total = &state[1];")
    section = k.pick(
        f"while (!({take})) {{}} {work} {give}",
        f"while (true) {{ if ({take}) break; }} {work} {give}",
        f"bool got; do {{ got = {take}; }} while (!got); {work} {give}",
        f"bool done = false; while (!done) {{ if ({take}) {{ {work} {give} done = true; }} }}",
        f"for (;;) if ({take}) {{ {work} {give} break; }}",
        f"int ticket = atomicAdd(&state[2], 1); while (*(volatile int *)lock != ticket); {work} "
        "__threadfence(); atomicAdd(lock, 1);",
        "",
    )
    if not section:
        acquire = k.function("void", "int *lock", f"while (!({take}));")
        section = f"{acquire}(lock); {work} {k.function('void', 'int *lock', give)}(lock);"
    k.add(f"{k.pick('', 'if (tid % 32 == 0) ', 'if (tid % 5 == 1) ')}{{ {section} }}", "__syncthreads();")
    k.keep("*total")


def flag(k: Kernel) -> None:
    warp, writer = k.variable("int", k.pick("tid / 32", "threadIdx.x >> 5")), k.number(0, 3)
    k.add("volatile int *ready = &state[0], *message = &state[1];")
    wait = k.pick("while (!*ready) {}", "while (atomicAdd(&state[0], 0) == 0) __nanosleep(20);",
                  "int seen; do { seen = *ready; } while (seen == 0);")  # fmt: skip
    send = f"if (tid % 32 == 0) {{ *message = {k.number(1, 99)}; __threadfence(); *ready = 1; }}"
    receive = f"{wait} __threadfence(); keep(digest, *message);"
    k.add(k.pick(f"if ({warp} == {writer}) {{ {send} }} else {{ {receive} }}",
                 f"if ({warp} != {writer}) {{ {receive} }} else {{ {send} }}"))  # fmt: skip


def barriers_in_branches(k: Kernel) -> None:
    test = k.pick("tid < 32", "tid / 32 % 2", "tid >= 96", "(threadIdx.x & 32) == 0")
    if k.chance(35):
        k.block, test = (32, 4, 1), k.pick("threadIdx.y == 1", "threadIdx.y % 2")
    k.add("__shared__ unsigned box[128];", "box[tid] = 0;", "__syncthreads();")
    place = "threadIdx.x + 32 * threadIdx.y"
    first = f"box[{place}] = 7 + threadIdx.x; __syncthreads(); keep(digest, box[({place}) ^ 32]);"
    second = f"atomicAdd(box + {place}, 3); __syncthreads(); digest += box[({place}) ^ 33];"
    if k.chance(50):
        first, second = (
            f"{k.function('void', 'unsigned *box, unsigned &digest', part)}(box, digest);" for part in (first, second)
        )
    k.add(f"if ({test}) {{ {first} }} else {{ {second} }}")


def waits(k: Kernel) -> None:
    k.add("__shared__ int state[3];", "if (tid < 3) state[tid] = 0;", "__syncthreads();")
    (lock, lock, flag, barriers_in_branches)[k.number(0, 3)](k)
