# shellcheck shell=sh disable=SC2034,SC2154 # The scripts that read this one share its variables.
# The stand-in compilers share this script, which reads a command line and takes its files through the phases.
# A compiler defines `own_flag`, `compile` and `link`. flags.sh has the table of flags, and this tree's settings.

# shellcheck source=rocm.sh
. "$toolkit/share/sdk.sh"
# shellcheck source=/dev/null
. "$toolkit/share/flags.sh"

fail() {
    printf '%s (the stand-in from gpuport): error: %s\n' "${0##*/}" "$1" >&2
    exit 1
}

output_folder='' lists_dependencies='' names_target=''

# A list is text for `eval` that names one variable for each word, so no word is ever read as code.
count=0 common='' kernel='' overriding='' host='' linker='' inputs='' linked=''
add() {
    list=$1
    shift
    for word; do
        count=$((count + 1))
        eval "word$count=\$word $list=\"\$$list \\\"\\\$word$count\\\"\""
    done
}

# usage: split SEPARATORS KEPT_QUOTE TEXT COMMAND...
# This runs the command on each part of the text. Quotes and backslashes protect a separator.
split() {
    separators=$1 kept_quote=$2 rest=$3 part='' is_quoted=''
    shift 3
    while [ -n "$rest" ]; do
        plain=${rest%%[\"\\,\ ]*}
        part=$part$plain rest=${rest#"$plain"}
        case $rest in
        \\[\",]*) rest=${rest#?} part=$part${rest%"${rest#?}"} ;;
        \"*) part=$part$kept_quote && if [ "$is_quoted" ]; then is_quoted=''; else is_quoted=1; fi ;;
        [$separators]*) if [ "$is_quoted" ]; then part=$part${rest%"${rest#?}"}; else end_part "$@"; fi ;;
        ?*) part=$part${rest%"${rest#?}"} ;;
        esac
        rest=${rest#?}
    done
    end_part "$@"
}

end_part() {
    [ -z "$part" ] || "$@" "$part"
    part=''
}

add_joined() { add "$1" "$2$3"; }

read_options_file() {
    [ -r "$1" ] || fail "can't read the options file $1"
    # An apostrophe that nothing closes is part of a path.
    lines=$(tr -d '\r' <"$1" | xargs printf '%s\n' 2>/dev/null) ||
        lines=$(tr -d '\r' <"$1" | sed "s/'/\\\\'/g" | xargs printf '%s\n') || fail "$1 has a quote that isn't closed"
    IFS='
'
    # shellcheck disable=SC2086 # One word to a line.
    set -- $lines
    unset IFS
    read_arguments "$@"
}

add_library() {
    if is_unmatched_library "$1"; then
        printf '%s: warning: -l%s is dropped: %s has no such library\n' "${0##*/}" "$1" "$target" >&2
    else
        add inputs flag "-l$1"
    fi
}

phase=link output='' language='' is_verbose='' is_dry='' sources=0
read_arguments() {
    while [ $# -gt 0 ]; do
        argument=$1
        shift
        case $argument in
        @*) read_options_file "${argument#@}" && continue ;;
        -?*) ;;
        *) add_input "$argument" && continue ;;
        esac
        name=${argument#-}
        name=${name#-} value=''
        case $name in *=*) value=${name#*=} name=${name%%=*} ;; esac
        if [ "$argument" = "${argument%%=*}" ] && { takes_own_value "$name" || takes_table_value "$name"; }; then
            [ $# -gt 0 ] || fail "$argument needs a value"
            value=$1
            shift
        fi
        own_flag || table_flag || other_flag "$argument"
    done
}

add_input() {
    kind=$language
    case $1 in *.o | *.a | *.so | *.so.* | *.obj | *.lo) kind=object ;; esac
    [ "$kind" ] || kind_of "$1"
    [ "$kind" = object ] || sources=$((sources + 1))
    add inputs "$kind" "$1"
}

run() {
    [ -z "$is_verbose$is_dry" ] || printf '#$ %s\n' "$*" >&2
    [ "$is_dry" ] || "$@"
}

scratch=''
need_scratch() {
    [ "$scratch" ] || scratch=$(mktemp -d)
    trap 'rm -rf "$scratch"' EXIT
    trap 'exit 1' HUP INT TERM
}

# This compiles each source, and leaves what is to be linked in `linked`, in order.
compile_all() {
    if [ "$output" ] && [ "$sources" -gt 1 ] && [ "$phase" = object ]; then
        fail "-o names one file, and there are $sources sources"
    fi
    while [ $# -gt 0 ]; do
        stem=${2##*/}
        case $1:$phase in
        flag:* | object:*) add linked "$2" ;;
        *:object) compile "$1" "$2" -c -o "${output:-$output_folder${stem%.*}.o}" ;;
        *:image) compile "$1" "$2" -o "${output:-$output_folder${stem%.*}.$image_suffix}" ;;
        *:text)
            target=${lists_dependencies:+${output_folder:+$output_folder${stem%.*}.o}}
            [ -z "$names_target" ] || target=''
            compile "$1" "$2" ${target:+-MT} ${target:+"$target"} ${output:+-o} ${output:+"$output"}
            ;;
        *)
            need_scratch
            object=$scratch/$#-${stem%.*}.o
            compile "$1" "$2" -c -o "$object"
            add linked "$object"
            ;;
        esac
        shift 2
    done
}

drive() {
    [ "$inputs" ] || fail "there are no input files"
    find_sdk
    compiler=$GPUPORT_COMPILER
    [ ! -f "$toolkit/share/compiler" ] || compiler=$toolkit/share/compiler
    gpus=$(printf %s "${GPUPORT_ARCH:-$default_gpus}" | tr ',;' '  ')
    export LIBRARY_PATH="$toolkit/$lib$sdk_libraries${LIBRARY_PATH:+:$LIBRARY_PATH}"
    eval "compile_all $inputs"
    case $phase in object | image | text) ;; *) eval "link $linked" ;; esac
}
