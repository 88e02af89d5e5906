# Reads the names of a library's functions, and writes a weak definition of each, in C++.

function jump(name, target) {
    print "asm(\".text; .weak " name "; .type " name ", @function; " name ": jmp " target "\");"
}

# With `real`, the path of a library that needs no GPU, each is that library's own.
real {
    print "[[gnu::used]] static void *" $1 "_real asm(\"" $1 ".real\") = simulator::real_function(\"" real "\", \"" $1 "\");"
    jump($1, "*" $1 ".real(%rip)")
    next
}

# All work is done at once, so a stream for each thread changes nothing.
/_spt / {
    jump($1, substr($1, 1, length($1) - 4) "@PLT")
    next
}

# ROCm 6 has hipBLAS's newer types under these names.
/^hipblas.*_v2$/ {
    jump($1, substr($1, 1, length($1) - 3) "@PLT")
    next
}

{ print "extern \"C\" [[gnu::weak]] void " $1 "() { simulator::unmodelled(__func__); }" }
